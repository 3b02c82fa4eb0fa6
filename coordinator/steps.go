package coordinator

import (
	"context"
	"errors"
	"iter"

	"coinsweep/coordinator/reducer"
	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/results"
	"coinsweep/worker/tally"
)

// A fitting is one fit to do. Its work runs as a coroutine, which gives way whenever it asks for answers.
type fitting struct {
	key    results.FitKey
	design int
	cost   jobs.Cost
	// rescoring is set if the fit counts among the progress's rescorings, and not among its points.
	rescoring bool
	work      func(reducer.Ask) (*results.Shard, error)

	next    func() ([]reducer.Request, bool)
	stop    func()
	answers []tally.Answer
	awaited int
	// failure is the first that a query met. Shard and err are what work returned.
	failure, err error
	shard        *results.Shard
	spent        jobs.Cost
}

var errStopped = errors.New("the fit was stopped")

func (f *fitting) begin() {
	f.next, f.stop = iter.Pull(func(yield func([]reducer.Request) bool) {
		ask := func(requests []reducer.Request) ([]tally.Answer, error) {
			if !yield(requests) {
				return nil, errStopped
			} else if f.failure != nil {
				return nil, f.failure
			}
			return f.answers, nil
		}
		f.err = jobs.Contained(malformed, func() (err error) {
			f.shard, err = f.work(ask)
			return err
		})
	})
}

// runFits starts a fit whenever the queue has room, so that none waits for another while a worker is idle.
func (c *collector) runFits(ctx context.Context, fittings []*fitting) error {
	c.fitting = true
	started := 0
	defer func() {
		for _, f := range fittings[:started] {
			f.stop()
		}
	}()
	for _, f := range fittings {
		if err := c.makeRoom(ctx); err != nil {
			return err
		}
		f.begin()
		started++
		if err := c.advance(f); err != nil {
			return err
		}
	}
	return c.drain(ctx)
}

// advance lets a fit go on until it asks what the folder cannot recall, or ends.
func (c *collector) advance(f *fitting) error {
	for f.awaited == 0 {
		requests, more := f.next()
		if !more {
			return c.finishFit(f)
		}
		f.answers = make([]tally.Answer, len(requests))
		for k := range requests {
			if err := c.ask(f, &requests[k], &f.answers[k]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *collector) ask(f *fitting, request *reducer.Request, answer *tally.Answer) error {
	memo := results.Memo{Fit: f.key, Query: request.Digest()}
	f.spent = f.spent.Plus(1, request.Cost)
	packed, err := c.folder.Recall(memo.Fit, memo.Query)
	if packed != nil {
		c.reuse(request.Cost)
		*answer, err = tally.Decode[tally.Answer](packed)
	}
	if packed != nil || err != nil {
		return err
	}
	f.awaited++
	accept := func(result *jobs.Result) (err error) {
		if len(result.Failures) > 0 {
			f.failure = errors.New(result.Failures[0].Reason)
		} else if *answer, err = tally.Decode[tally.Answer](result.Answer); err == nil {
			memo.Answer = result.Answer
			err = c.folder.Add(&results.Shard{Memo: &memo})
		}
		if f.awaited--; err != nil {
			return err
		}
		return c.advance(f)
	}
	c.waiting = append(c.waiting, outstanding{jobs.Job{Design: f.design, Query: &request.Query}, request.Cost, accept})
	return nil
}

func (c *collector) finishFit(f *fitting) error {
	c.reuse(f.cost.Plus(-1, f.spent))
	f.answers = nil
	shard := f.shard
	if f.rescoring {
		c.progress.Rescored++
	}
	if shard == nil {
		c.fail(results.Failure{Label: f.key.Label, Task: model.DataTask, Params: []string{}, Reason: f.err.Error()})
		return nil
	}
	if err := c.folder.Add(shard); err != nil {
		return err
	}
	if !f.rescoring {
		c.progress.Computed++
	}
	f.shard = nil
	return c.remember(*shard.Fit)
}
