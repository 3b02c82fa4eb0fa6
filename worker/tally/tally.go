// Package tally owns the statistics of a point's runs, and the rows that they become.
//
// Statistics are merged over one binary tree of the run numbers, so they have
// the same bits however the runs were shared out.
package tally

import (
	"slices"

	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/model/score"
)

// A Tally describes consecutive runs of one cohort at one point.
type Tally struct {
	Runs int64
	// Measures follows the design's record, and Scores the cohort's members.
	Measures []Moments
	Scores   []score.Summary
}

// Moments holds each cell's mean, and its sum of squared distances from that mean.
type Moments struct {
	Cells         []model.Cell
	Mean, Squares []float64
}

// merge adds the runs that follow t's (Chan, Golub & LeVeque 1983).
func (t *Tally) merge(next *Tally) {
	share := float64(next.Runs) / float64(t.Runs+next.Runs)
	weight := float64(t.Runs) * share
	for k, m := range t.Measures {
		other := next.Measures[k]
		for cell, mean := range m.Mean {
			gap := other.Mean[cell] - mean
			m.Mean[cell] = fmath.MulAdd(gap, share, mean)
			m.Squares[cell] = fmath.MulAdd(gap*gap, weight, m.Squares[cell]+other.Squares[cell])
		}
	}
	for k := range t.Scores {
		t.Scores[k] = t.Scores[k].Merge(next.Scores[k])
	}
	t.Runs += next.Runs
}

// A Fold merges runs, or tallies of them, that it is given in order. The zero Fold is ready for use.
type Fold struct {
	// stack holds whole subtrees, each smaller than the last. spare holds merged ones for reuse.
	stack, spare []*Tally
}

// AddRun adds one run's recorded series and its log-likelihood for each member.
func (f *Fold) AddRun(series []model.Series, logLikelihoods []float64) {
	var t *Tally
	if last := len(f.spare) - 1; last >= 0 {
		t, f.spare = f.spare[last], f.spare[:last]
	} else {
		t = &Tally{Scores: make([]score.Summary, len(logLikelihoods))}
		for _, s := range series {
			t.Measures = append(t.Measures, Moments{slices.Clone(s.Cells), make([]float64, len(s.Cells)), make([]float64, len(s.Cells))})
		}
	}
	t.Runs = 1
	for k, s := range series {
		copy(t.Measures[k].Mean, s.Values)
		clear(t.Measures[k].Squares)
	}
	for k, logLikelihood := range logLikelihoods {
		t.Scores[k] = score.Of(logLikelihood)
	}
	f.spare = append(f.spare, f.Add(t)...)
}

// Add takes over a tally. All but the last must have the same power of two of
// runs. It returns the tallies that were merged away, valid until the next call.
func (f *Fold) Add(t *Tally) []*Tally {
	f.stack = append(f.stack, t)
	all := f.stack
	for n := len(f.stack); n > 1 && f.stack[n-2].Runs == f.stack[n-1].Runs; n-- {
		f.stack[n-2].merge(f.stack[n-1])
		f.stack = f.stack[:n-1]
	}
	return all[len(f.stack):]
}

// Total ends the fold and returns the tally of all its runs.
func (f *Fold) Total() *Tally {
	for n := len(f.stack); n > 1; n-- {
		f.stack[n-2].merge(f.stack[n-1])
	}
	return f.stack[0]
}
