package coordinator

import (
	"context"
	"errors"
	"log/slog"

	"coinsweep/jobs"
	"coinsweep/jobs/queue"
	"coinsweep/results"
	"coinsweep/results/span"
)

// Collect has the queue's workers compute all that is missing, and reports as it goes.
func (c *Coordinator) Collect(ctx context.Context, offer *queue.Offer, log *slog.Logger, report func(Progress)) (err error) {
	co := collector{Coordinator: c, offer: offer, log: log, report: report, out: map[uint64]outstanding{}}
	defer func() {
		offer.Withdraw()
		err = errors.Join(err, co.awaitCheckpoint())
		report(c.progress)
	}()
	if err := offer.Open(ctx, c.sweep, jobs.Marks(c.grids)); err != nil {
		return err
	}
	co.jobSeconds = c.querySeconds()
	compute := co.sweepAll
	if c.sweep.Fit != nil {
		compute = co.fitAll
	}
	if err := compute(ctx); err != nil {
		return err
	}
	return co.rescoreAll(ctx)
}

// sweepAll computes the missing points.
func (c *collector) sweepAll(ctx context.Context) (err error) {
	size := jobs.JobSize(c.wholeCost())
	for _, w := range c.missing {
		for batch := range c.grids[w.design].Batches(w.points, size) {
			job := jobs.Job{Design: w.design, Points: batch.Points, Tables: w.tables}
			if batch.Parts == nil {
				err = c.submit(ctx, c.wholePoints(job, batch.Cost))
			} else {
				err = c.submitParts(ctx, job, batch.Parts)
			}
			if err != nil {
				return err
			}
		}
	}
	return c.drain(ctx)
}

// wholeCost sizes the jobs. It depends on the folder's designs and not on what is
// missing, so that a resumed point is cut into the same parts, and a resumed fit into the same queries.
func (c *Coordinator) wholeCost() jobs.Cost {
	var total jobs.Cost
	for _, grid := range c.grids {
		if grid.Task != nil {
			total = total.Plus(1, grid.CostOf(span.Below(grid.Len())))
		}
	}
	return total
}

func (c *collector) wholePoints(job jobs.Job, cost jobs.Cost) outstanding {
	return outstanding{job, cost, func(result *jobs.Result) error { return c.acceptPoints(job, result, nil) }}
}

// acceptPoints keeps the points that did not fail. If parts made the one point, they are named.
func (c *collector) acceptPoints(job jobs.Job, result *jobs.Result, parts []jobs.Part) error {
	var failed span.Set
	for _, failure := range result.Failures {
		failed = failed.Append(failure.Point)
		c.failPoint(job.Design, failure)
	}
	shard := &results.Shard{Design: job.Design, Points: job.Points.Minus(failed), Tables: job.Tables, Files: result.Files, Parts: parts}
	if len(shard.Points) == 0 {
		return nil
	}
	err := c.folder.Add(shard)
	if err == nil {
		c.progress.Computed += shard.Points.Len()
	}
	return err
}

func (c *collector) failPoint(design int, failure jobs.Failure) {
	p := c.point(design, failure.Point)
	c.fail(results.Failure{PointID: p.ID, Label: p.Label, Task: c.grids[design].Design.Task, Params: append([]string{}, p.Values.Changed()...), Reason: failure.Reason})
}

func (c *collector) fail(failure results.Failure) {
	const mostListed = 1000
	c.progress.Failed++
	c.status.Failed++
	if len(c.status.Failures) < mostListed {
		c.status.Failures = append(c.status.Failures, failure)
	}
}

// reuse counts work as done that took no time.
func (c *collector) reuse(cost jobs.Cost) {
	c.progress.Done, c.progress.Reused = c.progress.Done.Plus(1, cost), c.progress.Reused.Plus(1, cost)
}
