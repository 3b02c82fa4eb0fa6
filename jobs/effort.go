package jobs

import (
	"coinsweep/model"
	"coinsweep/model/likelihood"
	"coinsweep/model/search"
)

// This file says how many runs go into a row of the fits table, and what they cost.

// JudgedRuns returns the runs behind one of a search's scores. Independent runs say less than an ensemble's, so they are more.
func (g *Grid) JudgedRuns(asked int) int64 {
	const independentFactor = 4
	if g.Stepped {
		return int64(asked)
	}
	return independentFactor * int64(asked)
}

// PlainRuns returns the number of independent runs at a subject's best values. If they only give the mean prediction, few are enough.
func (g *Grid) PlainRuns(recorded bool) int64 {
	const enough = 128
	if g.Stepped && !recorded {
		return min(g.Runs, enough)
	}
	return g.Runs
}

// ForecastRuns returns the number of runs that a stepped grid spends on a forecast.
// It does not depend on the responses, so that later responses have no say in a forecast.
func (g *Grid) ForecastRuns() int64 {
	const enough = 512
	return min(g.Runs, enough)
}

// ScoringCost estimates what a subject's score and predictions cost at some values. How far the score must be refined is a guess.
func (g *Grid) ScoringCost(values model.Values, s *Subject) Cost {
	const usualRefinement, bytesInRow = 3000, 40
	runs := float64(g.PlainRuns(g.Fit != nil))
	refinement := float64(max(0, min(g.Refine.MaxRuns-g.Runs, usualRefinement)))
	switch {
	case g.Stepped:
		runs += float64(ensembleOverhead * (float64(g.Runs+g.ForecastRuns()) + refinement))
	case !g.Exact:
		runs += refinement
	}
	cost := Cost{}.Plus(runs, g.Predictor(s).Cost(values))
	cost.Rows = float64(len(s.Adaptation))
	if g.Fit != nil {
		cost.Rows *= float64(1 + len(g.Stored()))
	}
	cost.Bytes = bytesInRow * cost.Rows
	return cost
}

// BestPointsCost estimates the scoring of a sweep's best point for every subject.
func (g *Grid) BestPointsCost() (cost Cost) {
	if g.Fit == nil {
		for _, s := range g.Subjects {
			cost = cost.Plus(1, g.ScoringCost(g.Values(0), s))
		}
	}
	return cost
}

// JudgingCost estimates one of a search's scores.
func (p *Predictor) JudgingCost(values model.Values, runs int64) Cost {
	cost := Cost{}.Plus(float64(runs), p.Cost(values))
	if p.grid.Stepped {
		cost = cost.Plus(float64(likelihood.PilotSize(int(runs))), p.Cost(values.Draft()))
		cost.Seconds *= ensembleOverhead
	}
	return cost
}

// SearchCost estimates the search for a subject's values.
func (g *Grid) SearchCost(s *Subject) (cost Cost) {
	predictor, values, dimensions := g.Predictor(s), g.Values(0), len(g.Problem(s).Dimensions)
	if dimensions == 0 {
		return cost
	}
	if g.Exact {
		return cost.Plus(float64(search.LeastSquaresRuns(dimensions, g.Fit.Effort)), predictor.Cost(values))
	}
	for _, load := range search.ClimbLoads(dimensions, g.Fit.Effort) {
		judged := values
		if load.Draft {
			judged = values.Draft()
		}
		cost = cost.Plus(float64(load.Points), predictor.JudgingCost(judged, g.JudgedRuns(load.Runs)))
	}
	return cost
}

// FitCost estimates the search for a subject's values, and their scoring.
func (g *Grid) FitCost(s *Subject) Cost {
	return g.SearchCost(s).Plus(1, g.ScoringCost(g.Values(0), s))
}
