package reducer

import (
	"slices"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/model/likelihood"
	"coinsweep/results"
	"coinsweep/results/span"
	"coinsweep/worker/tally"
)

// An Evaluation is what runs on fresh seeds say of a subject's best values.
type Evaluation struct {
	// Tally has the plain measures, the refined score with any weighted measures, and the forecast.
	*tally.Tally
	// output is the main output's position among the plain measures.
	output int
}

// Score returns the refined estimate.
func (e *Evaluation) Score() likelihood.Estimate { return e.Scores[0] }

// MeanOutput returns the main output's mean over independent runs.
func (e *Evaluation) MeanOutput() []float64 { return e.Measures[e.output].Mean }

// A series is some runs of one step at one point, which may take several queries.
type series struct {
	step     jobs.Step
	runs     span.Range
	ensemble int64
}

// Evaluate scores some values, refines the score, and predicts the responses. Only the fit of a real subject records its design's measures.
func (f *Fitter) Evaluate(values model.Values) (*Evaluation, error) {
	grid, predictor := f.Grid, f.Grid.Predictor(f.Subject)
	record := grid.Fit != nil && f.Who.Values == nil
	wanted := []series{{jobs.Simulate, span.Range{To: grid.PlainRuns(record)}, 1}}
	if grid.Stepped {
		wanted = append(wanted,
			series{jobs.Score, span.Range{To: grid.Runs}, predictor.EnsembleSize(values, grid.Runs)},
			series{jobs.Forecast, span.Range{To: grid.ForecastRuns()}, likelihood.ForecastSize(predictor.LearnerBytes(values))})
	}
	tallies, err := f.tally(values, record, wanted...)
	if err != nil {
		return nil, err
	}

	evaluation, scoring := &Evaluation{Tally: tallies[0]}, tallies[0]
	if record {
		evaluation.output = grid.Output()
	}
	if grid.Stepped {
		scoring, evaluation.Forecast = tallies[1], tallies[2].Forecast
	}
	refined := &tally.Tally{Scores: scoring.Scores, Weighted: scoring.Weighted}
	err = f.refine(values, record, refined)
	evaluation.Scores, evaluation.Weighted = refined.Scores, refined.Weighted
	return evaluation, err
}

// refine adds runs to a tally of a score, until the score is precise enough or its budget is spent.
func (f *Fitter) refine(values model.Values, record bool, total *tally.Tally) error {
	for !f.Grid.Exact {
		done, more := total.Scores[0].Runs, f.Grid.Refine.MoreRuns(total.Scores[0])
		if more == 0 {
			break
		}
		next := series{jobs.Score, span.Range{From: done, To: done + more}, f.Grid.Predictor(f.Subject).EnsembleSize(values, more)}
		tallies, err := f.tally(values, record, next)
		if err != nil {
			return err
		}
		total.Merge(tallies[0])
	}
	return nil
}

// NeedsRefining reports whether a stored fit's score is less precise than a grid asks, and can have more runs.
func NeedsRefining(grid *jobs.Grid, fit *results.Fit) bool {
	return fit.Estimate != nil && grid.Refine.MoreRuns(*fit.Estimate) > 0
}

// Refine returns a stored fit with as many more runs as the grid asks.
func (f *Fitter) Refine(fit results.Fit, values model.Values) (*results.Fit, error) {
	if fit.Estimate == nil {
		return &fit, nil
	}
	total := &tally.Tally{Scores: []likelihood.Estimate{*fit.Estimate}}
	err := f.refine(values, false, total)
	f.setScore(&fit, total.Scores[0])
	return &fit, err
}

// setScore gives a fit its score, and the warnings that go with the score in place of any earlier ones.
func (f *Fitter) setScore(fit *results.Fit, score likelihood.Estimate) {
	fit.LogLikelihood = score.LogLikelihood()
	fit.StandardError = results.Optional(f.Grid.StandardError(score))
	fit.EffectiveRuns = results.Optional(score.EffectiveRuns())
	fit.Runs = score.Runs
	if f.Grid.Exact {
		return
	}
	fit.Estimate = &score
	fit.Warnings = slices.DeleteFunc(slices.Clone(fit.Warnings), func(warning string) bool { return warning == Imprecise || warning == FewRuns })
	if !(score.StandardError() <= f.Grid.Refine.StandardError) {
		fit.Warnings = append(fit.Warnings, Imprecise)
	}
	if !f.Grid.Stepped && score.EffectiveRuns() < likelihood.FewEffectiveRuns {
		fit.Warnings = append(fit.Warnings, FewRuns)
	}
}

// tally asks for several series at once, and returns a tally of each.
func (f *Fitter) tally(values model.Values, record bool, wanted ...series) ([]*tally.Tally, error) {
	const mostJobs = 64 // for a series, because all their tallies are held at once
	perRun := f.Grid.Predictor(f.Subject).Cost(values)
	var requests []Request
	var seriesOf []int
	for k, s := range wanted {
		blockRuns := max(float64(s.ensemble), float64(s.runs.Len()/mostJobs), f.JobSeconds/perRun.Seconds)
		for _, runs := range jobs.RunBlocks(s.runs, blockRuns) {
			query := jobs.Query{Who: f.Who, Step: s.step, Points: [][]float64{values.List}, Runs: runs, Ensemble: s.ensemble, Record: record}
			requests = append(requests, Request{query, jobs.Cost{}.Plus(float64(runs.Len()), perRun)})
			seriesOf = append(seriesOf, k)
		}
	}
	answers, err := f.Ask(requests)
	if err != nil {
		return nil, err
	}

	folds, tallies := make([]tally.Fold, len(wanted)), make([]*tally.Tally, len(wanted))
	for k, answer := range answers {
		folds[seriesOf[k]].Add(answer.Tally)
	}
	for k := range folds {
		tallies[k] = folds[k].Total()
	}
	return tallies, nil
}
