package coordinator

import (
	"slices"

	"coinsweep/coordinator/reducer"
	"coinsweep/jobs"
	"coinsweep/results"
	"coinsweep/worker/tally"
)

// This file is about the scores in folders of formats 1 and 2, which averaged independent runs for every random model.

// outdated reports whether the folder's scores are by that method. Its best points were not scored again either.
func (c *Coordinator) outdated() bool {
	return c.sweep.Scored() && c.sweep.Scoring != jobs.CurrentScoring
}

// keepScoring lets an older folder take the current method, unless it has a model whose scores the method would change.
func (c *Coordinator) keepScoring(stored *jobs.Settings) {
	if slices.ContainsFunc(c.grids[:len(stored.Designs)], func(g *jobs.Grid) bool { return g.Stepped }) {
		c.sweep.Scoring = stored.Scoring
	}
}

// refuseMixedScores refuses work that would put scores by the current method beside outdated ones.
func (c *Coordinator) refuseMixedScores() error {
	scores := func(w work) bool {
		grid := c.grids[w.design]
		return grid.Stepped && (grid.Fit != nil || len(grid.Weighted) > 0 || slices.Contains(w.tables, results.Scores))
	}
	simulated := func(r recovery) bool { return c.grids[r.design].Stepped }
	if !c.outdated() || !slices.ContainsFunc(c.missing, scores) && !slices.ContainsFunc(c.recoveries, simulated) {
		return nil
	}
	return &results.Refusal{Dir: c.folder.Dir(), Reason: "has scores from an earlier coinsweep, which are too low and cannot be mixed with new ones; " +
		"run this spec into a new folder"}
}

// outdatedBestPoints returns each participant's best points with the scores that ranked them, as formats 1 and 2 had them.
func (c *Coordinator) outdatedBestPoints(ranking Ranking) ([]results.FitRow, error) {
	type whose struct{ label, participant string }
	fits, places := make([]results.FitRow, len(ranking.byLabel)), map[whose]int{}
	for k, best := range ranking.byLabel {
		fit := results.Fit{
			FitKey: results.FitKey{Label: best.Label}, Participant: best.Participant, Group: best.group, N: best.n, Runs: best.runs,
			LogLikelihood: best.LogLikelihood, StandardError: results.Optional(best.StandardError), EffectiveRuns: results.Unknown,
		}
		c.families()[best.Label].Describe(&fit, best.Values, nil)
		if !c.grids[best.Design].Exact && best.among > 1 {
			fit.Warnings = append(fit.Warnings, reducer.NotRescored)
		}
		fits[k] = results.FitRow{Fit: fit, PointID: best.ID, Values: best.Values}
		places[whose{best.Label, best.Participant}] = k
	}
	if c.storedIDs == nil {
		return fits, nil
	}
	// A model that is gone cannot say which parameter is its noise, so only the stored table knows k. It lacks the parameters' names.
	err := c.folder.EachStoredFit(func(label, participant string, k int, warnings []string) {
		if place, known := places[whose{label, participant}]; known {
			fits[place].Free, fits[place].Warnings = make([]string, k), warnings
		}
	})
	return fits, err
}

// warnOfOutdatedScores marks the fits of the models whose scores the current method would change.
func (c *Coordinator) warnOfOutdatedScores(fits []results.FitRow) {
	for k := range fits {
		if fit := &fits[k]; c.grids[c.design(fit.Label)].Stepped && !slices.Contains(fit.Warnings, reducer.OldScore) {
			fit.Warnings = append(slices.Clone(fit.Warnings), reducer.OldScore)
		}
	}
}

// completeEstimates fills in what the scores of a part lack if it waits in an older journal. Each of its runs is an ensemble of one.
func completeEstimates(tallies []*tally.Tally) {
	for _, t := range tallies {
		for k := range t.Scores {
			if e := &t.Scores[k]; e.Ensembles == 0 {
				e.Ensembles, e.SizeSquares, e.Products = e.Runs, float64(e.Runs), e.Sum
			}
		}
	}
}
