// Package tally owns the statistics of a point's runs, and the rows that they become.
//
// Statistics are merged over one binary tree of the run numbers, so they have
// the same bits however the runs were shared out.
package tally

import (
	"slices"

	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/model/likelihood"
)

// A Tally describes consecutive runs of one cohort at one point.
type Tally struct {
	Runs int64
	// Measures follows the design's record, and Scores the cohort's members.
	Measures []Moments
	Scores   []likelihood.Estimate
	// Weighted has the design's weighted measures for each member. An ensemble's weight is its runs times its likelihood over the largest.
	Weighted [][]Moments
	// Forecast is nil except for the subject of a query.
	Forecast likelihood.Forecast
}

// Merge adds the runs that follow t's.
func (t *Tally) Merge(next *Tally) {
	share := float64(next.Runs) / float64(t.Runs+next.Runs)
	for k, m := range t.Measures {
		if m.mustHave(len(next.Measures[k].Mean)); m.Weights == nil {
			m.merge(next.Measures[k], share, float64(t.Runs)*share)
		} else {
			m.mergeWeighted(next.Measures[k], 1, 1)
		}
	}
	for member, measures := range t.Weighted {
		top, nextTop := t.Scores[member].Top[0], next.Scores[member].Top[0]
		for k, m := range measures {
			m.mergeWeighted(next.Weighted[member][k], fmath.Exp(top-max(top, nextTop)), fmath.Exp(nextTop-max(top, nextTop)))
		}
	}
	for k := range t.Scores {
		t.Scores[k] = t.Scores[k].Merge(next.Scores[k])
	}
	t.Forecast.Merge(next.Forecast)
	t.Runs += next.Runs
}

// A Fold merges runs, or tallies of them, that it is given in order. The zero Fold is ready for tallies.
type Fold struct {
	// Sparse has an entry for each of a run's first series, which are the ones to tally plainly.
	Sparse []bool
	// Weighted has the positions of the series to weight.
	Weighted []int
	// stack holds whole subtrees, each smaller than the last. spare holds merged ones for reuse.
	stack, spare []*Tally
}

// A Selection says what runs compute, and which of that is tallied.
type Selection struct {
	Info *model.Info
	// Measures are a run's. The first Plain of them are tallied plainly.
	Measures []string
	Plain    int
	// Weighted names the measures to tally given each member's responses.
	Weighted []string
}

// NewFold returns a fold of runs that compute a selection.
func NewFold(s Selection) (f Fold) {
	for _, name := range s.Measures[:s.Plain] {
		f.Sparse = append(f.Sparse, s.Info.Measure(name).Sparse)
	}
	for _, name := range s.Weighted {
		f.Weighted = append(f.Weighted, slices.Index(s.Measures, name))
	}
	return f
}

func (f *Fold) newTally(series []model.Series, members int) *Tally {
	t := &Tally{Scores: make([]likelihood.Estimate, members)}
	for k, sparse := range f.Sparse {
		t.Measures = append(t.Measures, newMoments(series[k].Cells, sparse))
	}
	for member := 0; member < members && len(f.Weighted) > 0; member++ {
		t.Weighted = append(t.Weighted, nil)
		for _, k := range f.Weighted {
			t.Weighted[member] = append(t.Weighted[member], newMoments(series[k].Cells, true))
		}
	}
	return t
}

// AddRun adds one independent run's series, its log-likelihood for each member, and its forecast if it has one.
func (f *Fold) AddRun(series []model.Series, logLikelihoods []float64, forecast likelihood.Forecast) {
	var t *Tally
	if last := len(f.spare) - 1; last >= 0 {
		t, f.spare = f.spare[last], f.spare[:last]
	} else {
		t = f.newTally(series, len(logLikelihoods))
	}
	t.Runs, t.Forecast = 1, forecast
	for k, m := range t.Measures {
		m.set(series[k].Values)
	}
	for _, measures := range t.Weighted {
		for k, m := range measures {
			m.set(series[f.Weighted[k]].Values)
		}
	}
	for k, logLikelihood := range logLikelihoods {
		t.Scores[k] = likelihood.EstimateOf(logLikelihood, 1)
	}
	f.spare = append(f.spare, f.Add(t)...)
}

// Add takes over a tally. All but the last must have the same power of two of
// runs. It returns the tallies that were merged away, valid until the next call.
func (f *Fold) Add(t *Tally) []*Tally {
	f.stack = append(f.stack, t)
	all := f.stack
	for n := len(f.stack); n > 1 && f.stack[n-2].Runs == f.stack[n-1].Runs; n-- {
		f.stack[n-2].Merge(f.stack[n-1])
		f.stack = f.stack[:n-1]
	}
	return all[len(f.stack):]
}

// Total ends the fold and returns the tally of all its runs.
func (f *Fold) Total() *Tally {
	for n := len(f.stack); n > 1; n-- {
		f.stack[n-2].Merge(f.stack[n-1])
	}
	return f.stack[0]
}
