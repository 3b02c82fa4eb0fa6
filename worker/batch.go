package worker

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/model/likelihood"
	"coinsweep/model/random"
	"coinsweep/results/span"
	"coinsweep/worker/tally"
)

// A batch is some runs at one set of values. Sweeps and queries do all their runs through it.
type batch struct {
	prepare likelihood.Prepare
	values  model.Values
	seeds   jobs.Seeds
	runs    span.Range
	// responses has those of each person who is scored on these runs. Ensembles and forecasts are for the first person.
	responses []likelihood.Responses

	// These are for independent runs. keep, unless it is nil, is shown every run.
	forecasts bool
	keep      func(run int64, series []model.Series)
}

// independentRuns computes some measures, and tallies the first few of them plainly. If anyone is scored, the
// measures include the main output and the weighted measures.
func (b *batch) independentRuns(ctx context.Context, measures []string, plain int, weighted []string) (*tally.Tally, error) {
	simulation, err := b.prepare(b.values, measures)
	if err != nil {
		return nil, err
	}
	if len(b.responses) == 0 {
		weighted = nil
	}
	info := b.values.Info
	fold := tally.NewFold(tally.Selection{Info: info, Measures: measures, Plain: plain, Weighted: weighted})
	noise, output := likelihood.NoiseOf(b.values), slices.Index(measures, info.Measures[0].Name)
	scores := make([]float64, len(b.responses))
	for run := b.runs.From; run < b.runs.To; run++ {
		series, err := simulation.Run(ctx, b.seeds.Run(run))
		if err == nil {
			err = cmp.Or(ctx.Err(), checkFinite(info, measures, series))
		}
		for m := 0; m < len(scores) && err == nil; m++ {
			scores[m] = b.responses[m].LogLikelihood(noise, series[output].Values)
			if tally.NotFinite(scores[m]) {
				err = likelihood.ErrDiverges
			}
		}
		if err != nil {
			return nil, fmt.Errorf("run %d: %w", run+1, err)
		}

		var forecast likelihood.Forecast
		if b.forecasts {
			forecast = b.responses[0].Forecast(noise, series[output].Values)
		}
		fold.AddRun(series, scores, forecast)
		if b.keep != nil {
			b.keep(run, series)
		}
	}
	return fold.Total(), nil
}

// scoreEnsembles spends the runs in ensembles of some size, and tallies the score and some weighted measures.
func (b *batch) scoreEnsembles(ctx context.Context, size int64, weighted []string) (*tally.Tally, error) {
	sampler := likelihood.NewSampler(b.prepare, b.values, weighted)
	defer sampler.Close()
	return b.eachEnsemble(size, func(seed random.Seed, runs int) (*tally.Tally, error) {
		var traces tally.Traces
		var record likelihood.Recorder
		if len(weighted) > 0 {
			record = func(series []model.Series, share float64) error {
				traces.Add(series, share*float64(runs))
				return checkFinite(b.values.Info, weighted, series)
			}
		}
		score, err := sampler.Score(ctx, b.responses[0], seed, runs, record)
		return traces.Tally(score), err
	})
}

// forecastEnsembles spends the runs in ensembles of some size, and tallies their forecast.
func (b *batch) forecastEnsembles(ctx context.Context, size int64) (*tally.Tally, error) {
	sampler := likelihood.NewSampler(b.prepare, b.values, nil)
	defer sampler.Close()
	return b.eachEnsemble(size, func(seed random.Seed, runs int) (*tally.Tally, error) {
		forecast, err := sampler.Forecast(ctx, b.responses[0], seed, runs)
		return &tally.Tally{Runs: int64(runs), Forecast: forecast}, err
	})
}

// eachEnsemble gives an ensemble the seed of its first run, and folds the ensembles' tallies.
func (b *batch) eachEnsemble(size int64, do func(seed random.Seed, runs int) (*tally.Tally, error)) (*tally.Tally, error) {
	var fold tally.Fold
	for _, runs := range b.runs.Cut(size) {
		ensemble, err := do(b.seeds.Run(runs.From), int(runs.Len()))
		if err != nil {
			return nil, fmt.Errorf("runs %d to %d: %w", runs.From+1, runs.To, err)
		}
		fold.Add(ensemble)
	}
	return fold.Total(), nil
}

// A divergence is the error of a run that gave NaN or infinity.
type divergence struct{ error }

func (divergence) Is(target error) bool { return target == likelihood.ErrDiverges }

func checkFinite(info *model.Info, measures []string, series []model.Series) error {
	for k, measure := range measures {
		sparse := info.Measure(measure).Sparse
		if len(series[k].Values) != len(series[k].Cells) {
			return fmt.Errorf("%s has %d values for %d cells", measure, len(series[k].Values), len(series[k].Cells))
		}
		for cell, value := range series[k].Values {
			if tally.NotFinite(value) && (!sparse || !math.IsNaN(value)) {
				return divergence{fmt.Errorf("%s is %v on trial %d", measure, value, series[k].Cells[cell].Trial)}
			}
		}
	}
	return nil
}
