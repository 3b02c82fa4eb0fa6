package tally

import (
	"cmp"
	"fmt"
	"math"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/model/likelihood"
	"coinsweep/results"
)

// AddRows adds some cohorts' trials and scores at a point, from a tally of all the runs of each.
// If it returns an error, it has added nothing.
func AddRows(rows *results.Rows, grid *jobs.Grid, pointID string, cohorts []jobs.Cohort, tallies []*Tally) error {
	if len(tallies) != len(cohorts) {
		return fmt.Errorf("there are %d tallies for %d cohorts", len(tallies), len(cohorts))
	}
	for _, t := range tallies {
		for k, m := range t.Measures {
			if !m.finite() {
				return fmt.Errorf("%s is too large to average", grid.Measures[k])
			}
		}
	}
	for c, t := range tallies {
		t.addRows(rows, grid, pointID, &cohorts[c])
	}
	return nil
}

func (t *Tally) addRows(rows *results.Rows, grid *jobs.Grid, pointID string, cohort *jobs.Cohort) {
	var plain []results.Statistics
	for k := 0; k < len(grid.Record) && !cohort.Ensembles; k++ {
		plain = append(plain, t.Statistics(k, grid.Exact))
	}
	for m, member := range cohort.Members {
		key := results.Key{PointID: pointID, Participant: member.ID, Group: member.Group}
		for k, statistics := range plain {
			rows.AddTrials(key, grid.Record[k], statistics)
		}
		if len(t.Scores) == 0 {
			continue
		}
		estimate := t.Scores[m]
		for k, name := range grid.Weighted {
			rows.AddTrials(key, jobs.WeightedPrefix+name, t.Weighted[m][k].weightedStatistics(estimate))
		}
		rows.AddScore(results.Score{
			Key: key, LogLikelihood: estimate.LogLikelihood(), StandardError: grid.StandardError(estimate), N: member.Scored(), Runs: estimate.Runs,
		})
	}
}

// NotFinite reports whether x is NaN or infinite.
func NotFinite(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }

// Statistics returns those of a plain measure, for the cells that have a value. One run of a random model has no spread.
func (t *Tally) Statistics(measure int, exact bool) results.Statistics {
	return t.Measures[measure].statistics(func(squares, runs float64) (float64, int32) {
		if runs = cmp.Or(runs, float64(t.Runs)); exact {
			return 0, int32(runs)
		}
		return math.Sqrt(squares / (runs - 1)), int32(runs)
	})
}

// weightedStatistics gives each cell its share of the whole weight, as that share of the runs.
func (m Moments) weightedStatistics(whole likelihood.Estimate) results.Statistics {
	return m.statistics(func(squares, weight float64) (float64, int32) {
		return math.Sqrt(squares / weight), int32(max(1, math.Round(weight/whole.Sum*float64(whole.Runs))))
	})
}

// statistics asks for each cell's spread and runs, given its squares and its weight, which is 0 if it has none of its own.
func (m Moments) statistics(describe func(squares, weight float64) (float64, int32)) results.Statistics {
	n := len(m.Cells)
	s := results.Statistics{Cells: make([]model.Cell, 0, n), Means: make([]float64, 0, n), Spreads: make([]float64, 0, n), Runs: make([]int32, 0, n)}
	for k, cell := range m.Cells {
		var weight float64
		if m.Weights != nil {
			if weight = m.Weights[k]; weight == 0 {
				continue
			}
		}
		spread, runs := describe(m.Squares[k], weight)
		s.Cells, s.Means, s.Spreads, s.Runs = append(s.Cells, cell), append(s.Means, m.Mean[k]), append(s.Spreads, spread), append(s.Runs, runs)
	}
	return s
}
