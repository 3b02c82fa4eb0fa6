package random

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"coinsweep/model/vec"
)

type restaurants struct {
	weight, stickiness float64
	// stays is the customers of the sticky restaurant, and arrivals those of the others.
	stays    int
	arrivals []int
}

// exact returns the chance of each total, seating one customer at a time.
func (r restaurants) exact() []float64 {
	chances := []float64{1}
	seat := func(base float64, customers int) {
		for k := range customers {
			p := r.weight / (base + float64(k))
			chances = append(chances, 0)
			for n := len(chances) - 1; n > 0; n-- {
				chances[n] += p * (chances[n-1] - chances[n])
			}
			chances[0] *= 1 - p
		}
	}
	seat(r.weight+r.stickiness, r.stays)
	for _, customers := range r.arrivals {
		seat(r.weight, customers)
	}
	return chances
}

func (r restaurants) drawn(length int) []float64 {
	var tables Tables
	weight := float32(r.weight)
	tables.AddSticky(weight, float32(r.stickiness), float32(r.stays))
	for _, customers := range r.arrivals {
		tables.Add(weight, float32(customers))
	}
	shares := make([]float64, length)
	for _, total := range sample(func(s *Streams, i vec.Lane, normal float32) float32 { return s.Tables(i, &tables, weight, normal) }) {
		shares[int(total)] += 1.0 / draws
	}
	return shares
}

// docs/coin.md states these bounds.
func TestTablesAreCloseToExact(t *testing.T) {
	var worstDistance, worstMean, worstSpread float64
	for _, weight := range []float64{1e-6, 0.01, 0.1, 0.3, 1, 3, 10, 100, 1e4, 1e7} {
		for _, r := range []restaurants{
			{weight, 0, 0, []int{1, 0, 1}}, {weight, 0, 2, nil}, {weight, 3, 1, []int{2}}, {weight, 3, 5, []int{1}}, {weight, 3, 50, nil},
			{weight, 20, 125, []int{1, 3}}, {weight, 0.01, 2000, nil}, {weight, 1e4, 300, []int{1}}, {weight, 1, 40, []int{40, 40, 7}},
		} {
			exact := r.exact()
			drawn, totals := r.drawn(len(exact)), make([]float64, len(exact))
			var distance, gap float64
			for n := range exact {
				gap += drawn[n] - exact[n]
				totals[n], distance = float64(n), max(distance, math.Abs(gap))
			}
			mean, sd := stat.PopMeanStdDev(totals, drawn)
			wantMean, wantSD := stat.PopMeanStdDev(totals, exact)
			meanError, spreadError := math.Abs(mean-wantMean)/max(wantSD, 1), math.Abs(sd-wantSD)/max(wantSD, 1)
			if !(distance < 0.025 && meanError < 0.025 && spreadError < 0.04) {
				t.Errorf("%v: off by %.3f in the distribution, %.3f in the mean and %.3f in the spread", r, distance, meanError, spreadError)
			}
			worstDistance, worstMean, worstSpread = max(worstDistance, distance), max(worstMean, meanError), max(worstSpread, spreadError)
		}
	}
	t.Logf("at worst off by %.3f in the distribution, %.3f in the mean and %.3f in the spread", worstDistance, worstMean, worstSpread)
}
