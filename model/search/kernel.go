package search

import (
	"slices"

	"coinsweep/model/fmath"
)

// A Kernel says how alike the scores of two points are expected to be. Their covariance is
//
//	signal² / (1 + r²)², with r² = |A·(x − y)|² + (the difference in roughness / 4)²,
//
// which is the rational quadratic kernel (Rasmussen & Williams 2006, equation 4.19).
// The matrix A is triangular, so that it can follow a ridge along which parameters trade off.
type Kernel struct {
	// LogLengths has a length for each coordinate. A's diagonal is 1/(2·length).
	LogLengths []float64
	// Shears has the entries below A's diagonal, row by row, each relative to the diagonal.
	Shears []float64
	// LogNoise is for a score of usualRuns runs.
	LogSignal, LogNoise float64
}

const usualRuns = 12

// The kernel starts near these values, and weak priors hold it there until the scores say otherwise.
const usualLength, usualSignal, usualNoise = 0.3, 8, 2

func newKernel(dimensions int) Kernel {
	return Kernel{
		LogLengths: slices.Repeat([]float64{fmath.Log(usualLength)}, dimensions),
		Shears:     make([]float64, dimensions*(dimensions-1)/2),
		LogSignal:  fmath.Log(usualSignal),
		LogNoise:   fmath.Log(usualNoise),
	}
}

func (k Kernel) clone() Kernel {
	k.LogLengths = slices.Clone(k.LogLengths)
	k.Shears = slices.Clone(k.Shears)
	return k
}

// settings lists the kernel's numbers, so that they can be tuned together.
func (k *Kernel) settings() []*float64 {
	list := []*float64{&k.LogSignal, &k.LogNoise}
	for _, numbers := range [][]float64{k.LogLengths, k.Shears} {
		for i := range numbers {
			list = append(list, &numbers[i])
		}
	}
	return list
}

func shearAt(row, column int) int { return row*(row-1)/2 + column }

// shearUnit is the entry of A that a shear of 1 stands for. It lets no shear shorten the length of a flat coordinate by much.
func (k Kernel) shearUnit(row, column int) float64 {
	return fmath.Exp(-max(k.LogLengths[row], k.LogLengths[column])) / 2
}

// width is a coordinate's length, within the cube.
func (k Kernel) width(d int) float64 { return min(fmath.Exp(k.LogLengths[d]), 1) }

// A metric is a kernel's matrix A.
type metric triangle

func (k Kernel) metric() metric {
	m := newTriangle(len(k.LogLengths))
	for row := range m {
		m[row][row] = fmath.Exp(-k.LogLengths[row]) / 2
		for column := range row {
			m[row][column] = k.Shears[shearAt(row, column)] * k.shearUnit(row, column)
		}
	}
	return metric(m)
}

// place returns A·x, and then the scaled roughness. A distance of ½ there is one length.
func (m metric) place(x Point, roughness float64) []float64 {
	placed := make([]float64, len(m)+1)
	for row := range m {
		placed[row] = dot(m[row], x)
	}
	placed[len(m)] = roughness / 4
	return placed
}

// lengthsApart returns the square of the number of lengths between two points.
func (m metric) lengthsApart(x, y Point) float64 {
	return 4 * squaredDistance(m.place(x, 0), m.place(y, 0))
}

func squaredDistance(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for d := range a {
		gap := a[d] - b[d]
		sum = fmath.MulAdd(gap, gap, sum)
	}
	return sum
}

// closeness returns 1/(1 + r²) for two placed points. Its square is their correlation.
func closeness(a, b []float64) float64 { return 1 / (1 + squaredDistance(a, b)) }
