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
	"coinsweep/results"
	"coinsweep/results/span"
	"coinsweep/worker/tally"
)

const panicked = "the model panicked"

// execute does one job. A point that goes wrong is a failure in the result, not an error.
func execute(ctx context.Context, grid *jobs.Grid, job jobs.Job, begin func(point int64)) (jobs.Result, error) {
	result, rows := jobs.Result{Job: job.ID}, results.NewRows(job.Tables)
	for number := range job.Points.All() {
		begin(number)
		p := point{grid: grid, values: grid.Values(number), cohorts: grid.Cohorts(number), keepRuns: slices.Contains(job.Tables, results.Runs)}
		id, part := grid.PointID(p.values, grid.Owner(number)), cmp.Or(job.Part, new(grid.Whole(number)))
		err := jobs.Contained(panicked, func() error { return p.simulate(ctx, *part) })
		switch {
		case ctx.Err() != nil:
			return result, ctx.Err()
		case err == nil && part.Runs.Len() < grid.Runs:
			result.Tallies, err = tally.Encode(p.tallies)
		case err == nil:
			err = tally.AddRows(rows, grid, id, p.cohorts[part.Cohorts.From:part.Cohorts.To], p.tallies)
		}
		if err != nil {
			result.Failures = append(result.Failures, jobs.Failure{Point: number, Reason: err.Error()})
			continue
		}
		p.addRuns(rows, id)
	}
	var err error
	result.Files, err = rows.Encode()
	return result, err
}

// A point holds its results until all its runs have succeeded.
type point struct {
	grid     *jobs.Grid
	values   model.Values
	cohorts  []jobs.Cohort
	keepRuns bool

	tallies []*tally.Tally
	kept    []keptSeries
}

type keptSeries struct {
	cohort  *jobs.Cohort
	run     int64
	measure string
	model.Series
}

func (p *point) simulate(ctx context.Context, part jobs.Part) error {
	for c := part.Cohorts.From; c < part.Cohorts.To; c++ {
		cohort := &p.cohorts[c]
		total, err := p.simulateCohort(ctx, cohort, part.Runs)
		if err != nil && cohort.Members[0].ID != "" {
			return fmt.Errorf("participant %q: %w", cohort.Members[0].ID, err)
		} else if err != nil {
			return err
		}
		p.tallies = append(p.tallies, total)
	}
	return nil
}

func (p *point) simulateCohort(ctx context.Context, cohort *jobs.Cohort, runs span.Range) (*tally.Tally, error) {
	grid := p.grid
	b := batch{values: p.values, seeds: grid.Seeds(p.values, cohort), runs: runs}
	b.prepare = func(values model.Values, measures []string) (model.Simulation, error) {
		setup := grid.Setup(values, cohort)
		setup.Measures = measures
		return grid.Model.Prepare(setup)
	}
	if grid.Scores(cohort) {
		for _, member := range cohort.Members {
			b.responses = append(b.responses, likelihood.Responses{Values: member.Adaptation})
		}
	}
	if cohort.Ensembles {
		return b.scoreEnsembles(ctx, grid.EnsembleSize(p.values, cohort), grid.Weighted)
	}
	if p.keepRuns {
		b.keep = func(run int64, series []model.Series) {
			for k, measure := range grid.Record {
				p.kept = append(p.kept, keptSeries{cohort, run + 1, measure, withValues(series[k])})
			}
		}
	}
	return b.independentRuns(ctx, grid.Measures, len(grid.Record), grid.Weighted)
}

// withValues copies the cells that have a value.
func withValues(series model.Series) (copied model.Series) {
	for k, value := range series.Values {
		if !math.IsNaN(value) {
			copied.Cells, copied.Values = append(copied.Cells, series.Cells[k]), append(copied.Values, value)
		}
	}
	return copied
}

func (p *point) addRuns(rows *results.Rows, pointID string) {
	for _, kept := range p.kept {
		for _, member := range kept.cohort.Members {
			rows.AddRun(results.Key{PointID: pointID, Participant: member.ID, Group: member.Group}, kept.measure, kept.Series, kept.run)
		}
	}
}
