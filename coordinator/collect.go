package coordinator

import (
	"context"

	"coinsweep/jobs"
	"coinsweep/jobs/queue"
	"coinsweep/results"
	"coinsweep/results/span"
)

// A collector keeps a bounded window of jobs in the queue.
type collector struct {
	*Coordinator
	offer  *queue.Offer
	window int
	report func(Progress)
	lastID uint64
	out    map[uint64]outstanding
}

type outstanding struct {
	job  jobs.Job
	cost jobs.Cost
	// assembly is nil unless the job is a part.
	assembly *assembly
}

// Collect has the queue's workers compute all that is missing. It keeps enough
// jobs waiting for some slots, and reports after each result.
func (c *Coordinator) Collect(ctx context.Context, q *queue.Queue, slots int, report func(Progress)) error {
	offer, err := q.Offer(ctx, c.sweep)
	if err != nil {
		return err
	}
	co := collector{Coordinator: c, offer: offer, window: 8*slots + 16, report: report, out: map[uint64]outstanding{}}
	size := c.jobSize()
	for _, w := range c.missing {
		for batch := range c.grids[w.design].Batches(w.points, size) {
			job := jobs.Job{Design: w.design, Points: batch.Points, Tables: w.tables}
			if batch.Parts == nil {
				err = co.submit(ctx, outstanding{job: job, cost: batch.Cost})
			} else {
				err = co.submitParts(ctx, job, batch.Parts)
			}
			if err != nil {
				return err
			}
		}
	}
	return co.drain(ctx, 0)
}

// jobSize depends on the folder's designs and not on what is missing, so that a resumed point is cut into the same parts.
func (c *Coordinator) jobSize() jobs.Cost {
	var total jobs.Cost
	for _, grid := range c.grids {
		if grid.Task != nil {
			total = total.Plus(1, grid.CostOf(span.Below(grid.Len())))
		}
	}
	return jobs.JobSize(total)
}

func (c *collector) submit(ctx context.Context, o outstanding) error {
	if err := c.drain(ctx, c.window-1); err != nil {
		return err
	}
	c.lastID++
	o.job.ID = c.lastID
	c.out[o.job.ID] = o
	return c.offer.Submit(ctx, o.job)
}

// drain takes results until few enough jobs are outstanding.
func (c *collector) drain(ctx context.Context, most int) error {
	for len(c.out) > most {
		result, err := c.offer.Receive(ctx)
		if err != nil {
			return err
		}
		o, awaited := c.out[result.Job]
		if !awaited {
			continue // a second answer, from a worker that lost its lease
		}
		delete(c.out, result.Job)
		c.progress.Done = c.progress.Done.Plus(1, o.cost)
		if o.assembly == nil {
			err = c.acceptPoints(o.job, result, nil)
		} else {
			err = c.acceptPart(o, result)
		}
		if err == nil && c.folder.Due() {
			err = c.checkpoint()
		}
		if err != nil {
			return err
		}
		c.report(c.progress)
	}
	return nil
}

// acceptPoints keeps the points that did not fail. If parts made the one point, they are named.
func (c *collector) acceptPoints(job jobs.Job, result *jobs.Result, parts []jobs.Part) error {
	var failed span.Set
	for _, failure := range result.Failures {
		failed = failed.Append(failure.Point)
		c.fail(job.Design, failure)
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

func (c *collector) fail(design int, failure jobs.Failure) {
	const mostListed = 1000
	c.progress.Failed++
	c.status.Failed++
	if len(c.status.Failures) < mostListed {
		p := c.point(design, failure.Point)
		c.status.Failures = append(c.status.Failures,
			results.Failure{PointID: p.ID, Label: p.Label, Task: p.Task, Params: append([]string{}, p.Values.Changed()...), Reason: failure.Reason})
	}
}
