package tally

import (
	"coinsweep/model"
	"coinsweep/model/likelihood"
)

// Traces gathers the weighted measures of one ensemble, from the runs that it traces. The zero Traces is ready for use.
type Traces struct {
	total, latest []Moments
}

// Add takes the series of one run, which stands for some of the ensemble's runs.
func (t *Traces) Add(series []model.Series, runs float64) {
	for k, s := range series {
		if k == len(t.total) {
			t.total = append(t.total, newMoments(s.Cells, true))
			t.latest = append(t.latest, newMoments(s.Cells, true))
		}
		t.latest[k].set(s.Values)
		t.total[k].mergeWeighted(t.latest[k], 1, runs)
	}
}

// Tally returns the ensemble's tally.
func (t *Traces) Tally(score likelihood.Estimate) *Tally {
	whole := &Tally{Runs: score.Runs, Scores: []likelihood.Estimate{score}}
	if t.total != nil {
		whole.Weighted = [][]Moments{t.total}
	}
	return whole
}
