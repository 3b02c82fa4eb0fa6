package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/model/likelihood"
	"coinsweep/model/random"
	"coinsweep/model/search"
	"coinsweep/results/span"
	"coinsweep/worker/tally"
)

// An inquiry is a query with what it refers to.
type inquiry struct {
	*jobs.Query
	grid      *jobs.Grid
	subject   *jobs.Subject
	predictor *jobs.Predictor
}

// answer does one query. A query that goes wrong is a failure in the result, not an error.
func answer(ctx context.Context, grids []*jobs.Grid, job jobs.Job) (jobs.Result, error) {
	result, q := jobs.Result{Job: job.ID}, inquiry{Query: job.Query, grid: grids[job.Design]}
	var found tally.Answer
	err := jobs.Contained(panicked, func() (err error) {
		if q.subject, err = q.Who.Resolve(ctx, grids); err != nil {
			return err
		}
		q.predictor = q.grid.Predictor(q.subject)
		switch q.Step {
		case jobs.Minimise:
			found.Ends, err = q.minimise(ctx)
		case jobs.Advise:
			for _, n := range q.Neighbourhoods {
				found.Advice = append(found.Advice, n.Advise())
			}
		case jobs.Judge:
			found.Scores, err = q.judge(ctx)
		case jobs.Probe:
			found.Idle = q.probe(ctx)
		default:
			found.Tally, err = q.tally(ctx)
			err = failedAt(q.values(0), err)
		}
		return err
	})
	if ctx.Err() != nil {
		return result, ctx.Err()
	} else if err != nil {
		result.Failures = []jobs.Failure{{Reason: err.Error()}}
	}
	result.Answer, err = tally.Encode(found)
	return result, err
}

func failedAt(values model.Values, err error) error {
	if err != nil {
		return fmt.Errorf("at %v: %w", values.Changed(), err)
	}
	return nil
}

func (q *inquiry) values(point int) model.Values {
	return model.Values{Info: q.grid.Model.Info(), List: q.Points[point]}
}

func (q *inquiry) batch(values model.Values, seeds jobs.Seeds, runs span.Range) *batch {
	return &batch{prepare: q.predictor.Prepare, values: values, seeds: seeds, runs: runs, responses: []likelihood.Responses{q.subject.Responses()}}
}

// output returns the main output of one run.
func (q *inquiry) output(ctx context.Context, values model.Values, seed random.Seed) ([]float64, error) {
	simulation, err := q.predictor.Prepare(values, q.grid.MainOutput())
	if err != nil {
		return nil, err
	}
	series, err := simulation.Run(ctx, seed)
	if err != nil {
		return nil, err
	}
	return series[0].Values, nil
}

func (q *inquiry) minimise(ctx context.Context) (ends []search.End, err error) {
	problem, generator := q.grid.Problem(q.subject), rand.New(q.grid.ProposingSeed(q.subject).Source())
	ends = search.LeastSquares(len(problem.Dimensions), q.subject.Scored(), q.grid.Fit.Effort, generator, func(x search.Point, into []float64) {
		var outputs []float64
		if err = cmp.Or(err, ctx.Err()); err == nil {
			outputs, err = q.output(ctx, problem.Values(x), random.Seed{})
		}
		if err != nil {
			into[0] = math.NaN() // so that the search runs out quickly
			return
		}
		q.subject.Residuals(into[:0], outputs)
	}, q.subject.FromSquares())
	return ends, err
}

// judge gives NaN to a point that diverges.
func (q *inquiry) judge(ctx context.Context) ([]float64, error) {
	scores := make([]float64, len(q.Points))
	for k := range scores {
		values := q.values(k)
		seeds := jobs.Seeds(q.grid.SearchSeeds(q.subject).Run(q.Runs.From + int64(k)))
		b := q.batch(values, seeds, span.Range{To: q.Ensemble})
		var total *tally.Tally
		var err error
		if q.grid.Stepped {
			total, err = b.scoreEnsembles(ctx, likelihood.LargestEnsemble(q.Ensemble, q.predictor.LearnerBytes(values)), nil)
		} else {
			total, err = b.independentRuns(ctx, q.grid.MainOutput(), 0, nil)
		}
		switch {
		case errors.Is(err, likelihood.ErrDiverges):
			scores[k] = math.NaN()
		case err != nil:
			return nil, failedAt(values, err)
		default:
			scores[k] = total.Scores[0].LogLikelihood()
		}
	}
	return scores, nil
}

// tally does the runs of a query at one point.
func (q *inquiry) tally(ctx context.Context) (*tally.Tally, error) {
	grid, values := q.grid, q.values(0)
	measures, weighted := grid.MainOutput(), []string(nil)
	if q.Record {
		measures, weighted = grid.Measures, grid.Weighted
	}
	independent := q.batch(values, grid.RescoringSeeds(values, q.subject), q.Runs)
	switch {
	case q.Step == jobs.Forecast:
		return q.batch(values, grid.ForecastSeeds(q.subject), q.Runs).forecastEnsembles(ctx, q.Ensemble)
	case q.Step == jobs.Score && grid.Stepped:
		return q.batch(values, grid.ScoringSeeds(q.subject), q.Runs).scoreEnsembles(ctx, q.Ensemble, weighted)
	case q.Step == jobs.Score:
		return independent.independentRuns(ctx, measures, 0, weighted)
	case grid.Stepped:
		independent.responses = nil
	default:
		independent.forecasts = true
	}
	return independent.independentRuns(ctx, measures, len(measures), weighted)
}
