package coordinator

import (
	"context"
	"fmt"

	"coinsweep/coordinator/reducer"
	"coinsweep/jobs"
	"coinsweep/results"
	"coinsweep/results/span"
	"coinsweep/worker/tally"
)

// fitAll does the missing fits to the data, and then those to people simulated from them.
func (c *collector) fitAll(ctx context.Context) error {
	var fittings []*fitting
	for _, w := range c.missing {
		for subject := range w.points.All() {
			fittings = append(fittings, c.fitSubject(w.design, subject, w.tables))
		}
	}
	if err := c.runFits(ctx, fittings); err != nil {
		return err
	}
	fittings = nil
	for _, r := range c.recoveries {
		fittings = append(fittings, c.fitSimulated(ctx, r))
	}
	return c.runFits(ctx, fittings)
}

// querySeconds is small for a few fits, so that the cores can share each.
func (c *Coordinator) querySeconds() float64 { return min(max(c.wholeCost().Seconds/4096, 0.03), 0.25) }

func (c *collector) fitter(design int, subject int64, ask reducer.Ask) *reducer.Fitter {
	grid := c.grids[design]
	return &reducer.Fitter{Grid: grid, Who: jobs.Who{Subject: int(subject)}, Subject: grid.Subjects[subject], Ask: ask, JobSeconds: c.jobSeconds}
}

func (c *collector) fitSubject(design int, number int64, tables []results.Table) *fitting {
	grid := c.grids[design]
	subject, key := grid.Subjects[number], results.FitKey{Label: grid.Label, Number: number}
	return &fitting{key: key, design: design, cost: grid.FitCost(subject), work: func(ask reducer.Ask) (*results.Shard, error) {
		fitter := c.fitter(design, number, ask)
		shard := &results.Shard{Design: design, Points: span.Set{}.Append(number), Tables: tables}
		var evaluation *reducer.Evaluation
		var err error
		if known, ok := c.fits[key]; ok {
			// Only its rows were lost.
			shard.Fit = &known.Fit
			evaluation, err = fitter.Evaluate(known.Values)
		} else {
			shard.Fit, evaluation, err = fitter.Fit(key)
		}
		if err == nil {
			err = c.fillShard(shard, subject, evaluation)
		}
		if err != nil {
			return nil, fmt.Errorf("fitting %q: %w", subject.ID, err)
		}
		return shard, nil
	}}
}

func (c *collector) fillShard(shard *results.Shard, subject *jobs.Subject, evaluation *reducer.Evaluation) error {
	grid, rows := c.grids[shard.Design], results.NewRows(shard.Tables)
	fit, err := c.fitRow(*shard.Fit)
	if err == nil {
		err = tally.AddRows(rows, grid, fit.PointID, subject.Cohorts(), []*tally.Tally{evaluation.Tally})
	}
	if err == nil {
		shard.Files, err = rows.Encode()
	}
	if err == nil {
		err = c.addPredictions(shard, subject, evaluation)
	}
	return err
}

func (c *collector) addPredictions(shard *results.Shard, subject *jobs.Subject, evaluation *reducer.Evaluation) (err error) {
	rows := reducer.Predictions(c.grids[shard.Design], subject, evaluation, c.people, c.sweep.Data.Scale)
	shard.Files[results.Predictions], err = c.layout.EncodePredictions(rows)
	return err
}

// A recovery is a design's fit to a person simulated from one of the source design's fits.
type recovery struct {
	key            results.FitKey
	design, source int
	subject        int
	cost           jobs.Cost
}

// findRecoveries lets the simulated people take the subjects' schedules and fitted values in turn.
func (c *Coordinator) findRecoveries(asked []int, people int64) {
	for _, design := range asked {
		grid := c.grids[design]
		for person := range people {
			subject := int(person % grid.Len())
			cost := grid.FitCost(grid.Subjects[subject])
			for _, source := range asked {
				r := recovery{results.FitKey{Label: grid.Label, Source: c.grids[source].Label, Number: person}, design, source, subject, cost}
				c.progress.Asked++
				if _, done := c.fits[r.key]; !done {
					c.recoveries, c.progress.Missing, c.progress.Total = append(c.recoveries, r), c.progress.Missing+1, c.progress.Total.Plus(1, r.cost)
				}
			}
		}
	}
}

func (c *collector) fitSimulated(ctx context.Context, r recovery) *fitting {
	fit := func(ask reducer.Ask) (*results.Fit, error) {
		truth, ok := c.fits[results.FitKey{Label: r.key.Source, Number: int64(r.subject)}]
		if !ok {
			return nil, fmt.Errorf("the fit to %q is missing", c.grids[r.source].Subjects[r.subject].ID)
		}
		who := jobs.Who{Subject: r.subject, Values: truth.Values.List, Source: r.source, Person: r.key.Number}
		subject, err := who.Resolve(ctx, c.grids)
		if err != nil {
			return nil, err
		}
		fitter := reducer.Fitter{Grid: c.grids[r.design], Who: who, Subject: subject, Ask: ask, JobSeconds: c.jobSeconds}
		fit, _, err := fitter.Fit(r.key)
		if err != nil || r.design != r.source {
			return fit, err
		}
		evaluation, err := fitter.Evaluate(truth.Values)
		if err == nil {
			fit.Truth = results.Optional(evaluation.Score().LogLikelihood())
		}
		return fit, err
	}
	return &fitting{key: r.key, design: r.design, cost: r.cost, work: func(ask reducer.Ask) (*results.Shard, error) {
		found, err := fit(ask)
		if err != nil {
			return nil, fmt.Errorf("fitting person %d simulated from %s: %w", r.key.Number+1, r.key.Source, err)
		}
		return &results.Shard{Fit: found}, nil
	}}
}
