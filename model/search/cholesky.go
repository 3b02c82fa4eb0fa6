package search

import (
	"math"

	"coinsweep/model/fmath"
)

// The algebra in this file rounds every product, so that each worker of a mixed cluster proposes the same points.

// A triangle holds the lower half of a square matrix: row i has i + 1 entries.
type triangle [][]float64

func newTriangle(n int) triangle {
	rows := make(triangle, n)
	entries := make([]float64, n*(n+1)/2)
	for i := range rows {
		rows[i] = entries[i*(i+1)/2:][:i+1]
	}
	return rows
}

// dot takes as many entries of b as a has. It keeps four sums, which the processor can work on at once.
func dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	b = b[:len(a)]
	for len(a) >= 4 && len(b) >= 4 {
		s0 = fmath.MulAdd(a[0], b[0], s0)
		s1 = fmath.MulAdd(a[1], b[1], s1)
		s2 = fmath.MulAdd(a[2], b[2], s2)
		s3 = fmath.MulAdd(a[3], b[3], s3)
		a, b = a[4:], b[4:]
	}
	for k := range a {
		s0 = fmath.MulAdd(a[k], b[k], s0)
	}
	return (s0 + s1) + (s2 + s3)
}

// factorise replaces a positive definite matrix K by its Cholesky factor L, for which K = L·Lᵀ.
func (t triangle) factorise() {
	for i, row := range t {
		t.solve(row[:i])
		row[i] = math.Sqrt(row[i] - dot(row[:i], row))
	}
}

// solve replaces b by L⁻¹·b, using as many rows of the factor L as b has entries.
func (t triangle) solve(b []float64) {
	for i := range b {
		b[i] = (b[i] - dot(b[:i], t[i])) / t[i][i]
	}
}

// solveTransposed replaces b by L⁻ᵀ·b.
func (t triangle) solveTransposed(b []float64) {
	for i := len(b) - 1; i >= 0; i-- {
		b[i] /= t[i][i]
		for j, entry := range t[i][:i] {
			b[j] = fmath.MulAdd(-entry, b[i], b[j])
		}
	}
}

// inverse returns K⁻¹ = L⁻ᵀ·L⁻¹, given the factor L.
func (t triangle) inverse() triangle {
	n := len(t)
	// columns[j] is column j of L⁻¹, from the diagonal down.
	columns := make([][]float64, n)
	for j := range columns {
		column := make([]float64, n-j)
		column[0] = 1 / t[j][j]
		for i := j + 1; i < n; i++ {
			column[i-j] = -dot(t[i][j:i], column) / t[i][i]
		}
		columns[j] = column
	}
	inverse := newTriangle(n)
	for i, row := range inverse {
		for j := range row {
			row[j] = dot(columns[i], columns[j][i-j:])
		}
	}
	return inverse
}
