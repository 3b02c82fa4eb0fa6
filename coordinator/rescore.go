package coordinator

import (
	"context"
	"fmt"

	"coinsweep/coordinator/reducer"
	"coinsweep/jobs"
	"coinsweep/results"
)

// A rescoring is a row of the fits table that needs runs but no search: a sweep's best point, or a fit whose score is not precise enough.
type rescoring struct {
	key    results.FitKey
	design int
	// best is nil unless the folder holds a sweep.
	best *results.BestPoint
	cost jobs.Cost
}

// planRescorings works out what the fits table needs, apart from searches.
// A sweep's best points are not known until its last point is done, so until then they are only counted.
func (c *Coordinator) planRescorings() error {
	if !c.sweep.Scored() || c.outdated() {
		return nil
	}
	if c.sweep.Fit != nil || c.progress.Missing == 0 && c.folder.Current() {
		return c.findRescorings()
	}
	counted := map[string]bool{}
	for _, grid := range c.grids {
		if !counted[grid.Label] {
			counted[grid.Label] = true
			c.progress.Rescorings += int64(len(grid.Subjects))
			c.rescoringCost = c.rescoringCost.Plus(1, grid.BestPointsCost())
		}
	}
	c.progress.Total = c.progress.Total.Plus(1, c.rescoringCost)
	c.unranked = true
	return nil
}

// findRescorings lists them, and puts their number and cost in place of any guess.
func (c *Coordinator) findRescorings() error {
	if c.sweep.Fit != nil {
		for _, fit := range c.folder.Fits() {
			if design := c.design(fit.Label); fit.Source == "" && reducer.NeedsRefining(c.grids[design], &fit) {
				c.wantRescoring(rescoring{key: fit.FitKey, design: design})
			}
		}
	} else if err := c.findBestPoints(); err != nil {
		return err
	}

	c.progress.Total = c.progress.Total.Plus(-1, c.rescoringCost)
	for _, r := range c.rescorings {
		c.progress.Total = c.progress.Total.Plus(1, r.cost)
	}
	c.progress.Rescorings, c.unranked = int64(len(c.rescorings)), false
	return nil
}

func (c *Coordinator) findBestPoints() error {
	ranking, err := c.rank()
	if err != nil {
		return err
	}
	subjects := map[string]int64{}
	for k, subject := range c.grids[0].Subjects {
		subjects[subject.ID] = int64(k)
	}
	for _, best := range ranking.byLabel {
		key := results.FitKey{Label: best.Label, Number: subjects[best.Participant]}
		known, scored := c.fits[key]
		if !scored || known.Best == nil || known.Best.Among != best.among || reducer.NeedsRefining(c.grids[best.Design], &known.Fit) {
			c.wantRescoring(rescoring{key: key, design: best.Design, best: &results.BestPoint{Design: best.Design, Number: best.Number, Among: best.among}})
		}
	}
	return nil
}

func (c *Coordinator) wantRescoring(r rescoring) {
	grid := c.grids[r.design]
	r.cost = grid.ScoringCost(grid.Values(0), grid.Subjects[r.key.Number])
	c.rescorings = append(c.rescorings, r)
}

// rescoreAll comes after a sweep's points or a fit's searches.
func (c *collector) rescoreAll(ctx context.Context) error {
	if c.unranked {
		if err := c.awaitCheckpoint(); err != nil {
			return err
		} else if err := c.checkpoint(); err != nil {
			return err
		} else if err := c.findRescorings(); err != nil {
			return err
		}
	}
	var fittings []*fitting
	for _, r := range c.rescorings {
		fittings = append(fittings, c.rescore(r))
	}
	return c.runFits(ctx, fittings)
}

func (c *collector) rescore(r rescoring) *fitting {
	work := func(ask reducer.Ask) (*results.Shard, error) {
		fitter, shard := c.fitter(r.design, r.key.Number, ask), &results.Shard{Design: r.design}
		known, scored := c.fits[r.key]
		var evaluation *reducer.Evaluation
		var err error
		switch {
		case r.best == nil:
			shard.Fit, err = fitter.Refine(known.Fit, known.Values)
		case scored:
			shard.Fit, evaluation, err = fitter.ScoreBest(r.key, c.families()[r.key.Label], *r.best, &known.Fit)
		default:
			shard.Fit, evaluation, err = fitter.ScoreBest(r.key, c.families()[r.key.Label], *r.best, nil)
		}
		if err == nil && evaluation != nil {
			shard.Tables, shard.Files = []results.Table{results.Predictions}, results.Files{}
			err = c.addPredictions(shard, fitter.Subject, evaluation)
		}
		if err != nil {
			return nil, fmt.Errorf("scoring the best values for %q: %w", fitter.Subject.ID, err)
		}
		return shard, nil
	}
	return &fitting{key: r.key, design: r.design, cost: r.cost, rescoring: true, work: work}
}
