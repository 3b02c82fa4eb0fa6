package coordinator

import (
	"cmp"
	"context"
	"slices"

	"coinsweep/jobs"
	"coinsweep/results"
	"coinsweep/worker/tally"
)

// An assembly is a point that is too large for one job. Its parts wait in the folder's journal.
type assembly struct {
	job   jobs.Job
	parts []jobs.Part
	// awaited counts the parts that are not done.
	awaited int
	failed  bool
}

func (a *assembly) point() int64 { return a.job.Points[0].From }

func (c *collector) submitParts(ctx context.Context, job jobs.Job, parts []jobs.Part) error {
	a := &assembly{job: job, parts: slices.Clone(parts), awaited: len(parts)}
	for k, part := range parts {
		cost := c.grids[job.Design].Cost(a.point(), part)
		var err error
		if a.failed || c.folder.HasPart(job.Design, a.point(), part, job.Tables) {
			c.reuse(cost)
			err = c.partDone(a)
		} else {
			job.Part = &parts[k]
			err = c.submit(ctx, outstanding{job, cost, func(result *jobs.Result) error { return c.acceptPart(a, &parts[k], result) }})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) acceptPart(a *assembly, part *jobs.Part, result *jobs.Result) error {
	switch job := a.job; {
	case a.failed:
	case len(result.Failures) > 0:
		a.failed = true
		c.failPoint(job.Design, result.Failures[0])
	default:
		shard := results.Shard{Design: job.Design, Points: job.Points, Tables: job.Tables, Files: result.Files, Part: part, Tallies: result.Tallies}
		if err := c.folder.Add(&shard); err != nil {
			return err
		}
	}
	return c.partDone(a)
}

const malformed = "the workers' results do not go together"

// partDone makes the point's rows once its last part is done.
func (c *collector) partDone(a *assembly) error {
	if a.awaited--; a.awaited > 0 || a.failed {
		return nil
	}
	if err := c.awaitCheckpoint(); err != nil {
		return err
	}
	var result jobs.Result
	var runs tally.Fold
	for _, part := range a.parts { // as they are before any is added
		failure, err := c.fold(a, part, &runs)
		if err != nil {
			return err
		} else if failure != nil {
			result.Failures = []jobs.Failure{{Point: a.point(), Reason: failure.Error()}}
			break
		}
	}
	// The rows are then in the order of the cohorts, however the runs were cut.
	slices.SortStableFunc(a.parts, func(p, q jobs.Part) int { return cmp.Compare(p.Cohorts.From, q.Cohorts.From) })
	return c.acceptPoints(a.job, &result, a.parts)
}

// fold adds a part's tallies, if it has any, to the runs before it. After a cohort's last, it
// stores that cohort's rows as one more part, without runs. A failure is the point's.
func (c *collector) fold(a *assembly, part jobs.Part, runs *tally.Fold) (failure, err error) {
	job, grid, rows := a.job, c.grids[a.job.Design], results.NewRows(a.job.Tables)
	packed, err := c.folder.Tallies(job.Design, a.point(), part)
	if packed == nil {
		return nil, err
	}
	failure = jobs.Contained(malformed, func() error {
		tallies, err := tally.Decode[[]*tally.Tally](packed)
		if err != nil {
			return err
		}
		completeEstimates(tallies)
		if part.Runs.Len() < grid.Runs {
			if runs.Add(tallies[0]); part.Runs.To < grid.Runs {
				return nil
			}
			tallies, *runs = []*tally.Tally{runs.Total()}, tally.Fold{}
		}
		return tally.AddRows(rows, grid, c.point(job.Design, a.point()).ID, grid.Cohorts(a.point())[part.Cohorts.From:part.Cohorts.To], tallies)
	})
	if failure != nil || part.Runs.To < grid.Runs {
		return failure, nil
	}
	shard := results.Shard{Design: job.Design, Points: job.Points, Tables: job.Tables, Part: &jobs.Part{Cohorts: part.Cohorts}}
	if shard.Files, err = rows.Encode(); err != nil {
		return nil, err
	}
	a.parts = append(a.parts, *shard.Part)
	return nil, c.folder.Add(&shard)
}
