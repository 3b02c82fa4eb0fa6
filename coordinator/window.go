package coordinator

import (
	"cmp"
	"context"
	"log/slog"

	"coinsweep/jobs"
	"coinsweep/jobs/queue"
	"coinsweep/results/span"
)

// A collector keeps a bounded window of jobs in the queue.
type collector struct {
	*Coordinator
	offer  *queue.Offer
	log    *slog.Logger
	report func(Progress)
	lastID uint64
	out    map[uint64]outstanding
	// waiting holds the jobs that the window has no room for yet.
	waiting    []outstanding
	jobSeconds float64
	// fitting is set once the jobs are queries.
	fitting bool
	// background is nil unless a checkpoint is under way.
	background *background
}

type outstanding struct {
	job    jobs.Job
	cost   jobs.Cost
	accept func(*jobs.Result) error
}

// full leaves each slot a few jobs, in case the coordinator is held up.
func (c *collector) full() bool { return len(c.out) >= 4*c.offer.Staff().Slots+16 }

func (c *collector) submit(ctx context.Context, o outstanding) error {
	c.waiting = append(c.waiting, o)
	return c.makeRoom(ctx)
}

// makeRoom takes results until no job waits, and the window has room for another.
func (c *collector) makeRoom(ctx context.Context) (err error) {
	for err == nil && (c.full() || len(c.waiting) > 0) {
		err = c.step(ctx)
	}
	return cmp.Or(err, context.Cause(ctx))
}

// drain takes results until every job has one.
func (c *collector) drain(ctx context.Context) (err error) {
	for err == nil && len(c.out)+len(c.waiting) > 0 {
		err = c.step(ctx)
	}
	return err
}

// step sends a job if it can, and otherwise waits a little for a result.
func (c *collector) step(ctx context.Context) error {
	if len(c.waiting) > 0 && !c.full() {
		o := c.waiting[0]
		c.lastID++
		o.job.ID, c.waiting = c.lastID, c.waiting[1:]
		c.out[o.job.ID] = o
		return c.offer.Submit(o.job)
	}
	result, err := c.offer.Receive(ctx)
	if result != nil {
		err = c.take(result)
	}
	if err == nil {
		err = c.tendCheckpoint()
	}
	c.progress.Underway = c.underway()
	c.report(c.progress)
	return err
}

// underway leaves out the jobs of several runs, which are short.
func (c *collector) underway() (cost jobs.Cost) {
	for job, share := range c.offer.Staff().Underway {
		if o := c.out[job]; o.cost.Runs == 1 {
			cost = cost.Plus(max(0, min(float64(share), 1)), o.cost)
		}
	}
	return cost
}

func (c *collector) take(result *jobs.Result) error {
	o := c.out[result.Job]
	delete(c.out, result.Job)
	if result.Fatal {
		c.offer.Update(func(n *queue.Notice) { n.Dangerous = true })
	}
	if err := result.Check(&o.job); err != nil {
		c.log.Warn("a worker's result is not valid; its job will be done again", "cause", err)
		c.waiting = append(c.waiting, o)
		return nil
	}
	if result.Lost != "" {
		if o.job.Points.Len() > 1 {
			c.narrow(o)
			return nil
		}
		result.Failures = []jobs.Failure{{Reason: result.Lost}}
		for point := range o.job.Points.All() {
			result.Failures[0].Point = point
		}
	}
	c.progress.Done, c.progress.Jobs = c.progress.Done.Plus(1, o.cost), c.progress.Jobs+1
	if c.background != nil {
		c.background.hold(o, result)
		return nil
	}
	return o.accept(result)
}

// narrow cuts a job that was lost as a whole into pieces, so that only the guilty point fails.
func (c *collector) narrow(o outstanding) {
	const pieces = 32
	total := o.job.Points.Len()
	for piece := range int64(pieces) {
		if from, to := piece*total/pieces, (piece+1)*total/pieces; from < to {
			job, inside := o.job, span.Of(span.Range{From: o.job.Points.At(from), To: o.job.Points.At(to-1) + 1})
			job.Points = inside.Minus(inside.Minus(job.Points))
			c.waiting = append(c.waiting, c.wholePoints(job, jobs.Cost{}.Plus(float64(to-from)/float64(total), o.cost)))
		}
	}
}
