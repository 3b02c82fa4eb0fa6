// Package reducer owns fitting and comparing. It proposes points and is handed
// a function that has them scored, so it knows nothing of the queue or the folder.
//
// A fit asks the same queries whenever it gets the same answers. That is how it
// resumes, and why the number of workers changes no bit.
package reducer

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/model/search"
	"coinsweep/results"
	"coinsweep/worker/tally"
)

// A Request is a query and what it should cost.
type Request struct {
	jobs.Query
	Cost jobs.Cost
}

// Ask has some queries answered, all at once.
type Ask func([]Request) ([]tally.Answer, error)

// A Fitter makes one row of the fits table: one design's best values for one subject, and their score.
type Fitter struct {
	Grid    *jobs.Grid
	Who     jobs.Who
	Subject *jobs.Subject
	Ask     Ask
	// JobSeconds is about what one query should cost.
	JobSeconds float64
}

// Fit searches for the best values, and scores them on fresh seeds. It returns their evaluation too.
func (f *Fitter) Fit(key results.FitKey) (*results.Fit, *Evaluation, error) {
	problem := f.Grid.Problem(f.Subject)
	ends, err := f.search(problem)
	if err != nil {
		return nil, nil, err
	}
	values := problem.Values(ends[0].Point)
	evaluation, err := f.Evaluate(values)
	if err == nil && problem.Noise != nil {
		residuals := f.Subject.Residuals(nil, evaluation.MeanOutput())
		best := floats.Norm(residuals, 2) / math.Sqrt(float64(len(residuals)))
		values.List[problem.Noise.Param] = max(problem.Noise.Low, min(best, problem.Noise.High))
		evaluation, err = f.Evaluate(values)
	}
	if err != nil {
		return nil, nil, err
	}

	fit := f.newFit(key, values)
	for _, d := range problem.Free() {
		fit.Free = append(fit.Free, values.Info.Params[d.Param].Name)
	}
	fit.LogLikelihood = evaluation.Score().LogLikelihood() // one of the warnings needs it
	fit.Warnings = f.warnings(fit, problem, values, ends, evaluation.MeanOutput())
	f.setScore(fit, evaluation.Score())
	return fit, evaluation, nil
}

func (f *Fitter) newFit(key results.FitKey, values model.Values) *results.Fit {
	return &results.Fit{
		FitKey: key, Participant: f.Subject.ID, Group: f.Subject.Group, Params: values.Changed(),
		Truth: results.Unknown, N: f.Subject.Scored(),
	}
}

// search returns where the best few starts ended, scored by about their log-likelihoods.
func (f *Fitter) search(problem jobs.Problem) (ends []search.End, err error) {
	switch {
	case len(problem.Dimensions) == 0:
		return []search.End{{}}, nil
	case f.Grid.Exact:
		ends, err = f.minimise()
	default:
		ends, err = search.Climb(problem.Guess, f.Grid.Fit.Effort, f.Grid.ProposingSeed(f.Subject), climbWorkers{f, problem})
	}
	if err == nil && tally.NotFinite(ends[0].Score) {
		err = errors.New("the output diverges everywhere within the bounds")
	}
	return ends, err
}

func (f *Fitter) minimise() ([]search.End, error) {
	answers, err := f.Ask([]Request{{jobs.Query{Who: f.Who, Step: jobs.Minimise}, f.Grid.SearchCost(f.Subject)}})
	if err != nil {
		return nil, err
	}
	return answers[0].Ends, nil
}
