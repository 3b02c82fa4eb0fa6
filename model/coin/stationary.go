package coin

import (
	"coinsweep/model/fmath"
	"coinsweep/model/vec"
)

// setStationaryPriors gives each context its share of the time in the long run,
// under each particle's own transition probabilities.
func (p *population) setStationaryPriors(s *shared) {
	room := int(s.maxContexts)
	matrix, shares := make([]float64, room*room), make([]float64, room)
	for k := range p.size {
		b, i := p.locate(k)
		known := int(b.contexts[i])
		slots := min(known+1, room)
		b.transitionMatrix(i, s, matrix, slots)
		stationaryDistribution(matrix, shares[:slots])
		b.novel.prior[i] = 0
		for j, share := range shares[:slots] {
			b.slot(i, j).prior[i] = float32(share)
		}
	}
}

// slot returns a known context or, just past them, the novel one.
func (b *block) slot(i vec.Lane, j int) *context {
	if j < int(b.contexts[i]) {
		return &b.context[j]
	}
	return &b.novel
}

// transitionMatrix fills matrix, row by row, with the chance of each move between slots.
func (b *block) transitionMatrix(i vec.Lane, s *shared, matrix []float64, slots int) {
	for from := range slots {
		row, total := matrix[from*slots:][:slots], 0.0
		for to := range row {
			c := b.slot(i, to)
			row[to] = float64(b.contextScale[i] * c.globalWeight[i])
			if to == from {
				row[to] += float64(s.stickiness) + float64(c.stays[i])
			} else if c != &b.novel {
				row[to] += float64(c.arrivals[from][i])
			}
			total += row[to]
		}
		for to := range row {
			row[to] /= total
		}
	}
}

// stationaryDistribution overwrites matrix. It removes one state at a time
// (Grassmann, Taksar & Heyman 1985), which needs no subtraction and so stays
// accurate when the chain almost never moves.
func stationaryDistribution(matrix, shares []float64) {
	n := len(shares)
	for last := n - 1; last > 0; last-- {
		exits, leaving := matrix[last*n:][:last], 0.0
		for _, chance := range exits {
			leaving += chance
		}
		for from := range last {
			row := matrix[from*n:]
			row[last] /= leaving
			for to, chance := range exits {
				row[to] = fmath.MulAdd(row[last], chance, row[to])
			}
		}
	}
	shares[0] = 1
	total := 1.0
	for to := 1; to < n; to++ {
		shares[to] = 0
		for from := range to {
			shares[to] = fmath.MulAdd(shares[from], matrix[from*n+to], shares[to])
		}
		total += shares[to]
	}
	for j := range shares {
		shares[j] /= total
	}
}
