package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"sync"

	"github.com/spf13/cobra"

	"coinsweep/coordinator"
	"coinsweep/jobs"
	"coinsweep/jobs/input"
	"coinsweep/jobs/queue"
	"coinsweep/jobs/spec"
	"coinsweep/model"
	"coinsweep/worker"
)

type runner struct {
	catalog    model.Catalog
	dir        string
	workers    int
	ignoreDisk bool
	server     access
	observer
	// simulated is the number of people to simulate from each label, and noun what is counted: points or fits.
	simulated int64
	noun      string
	// Results go to out, progress to log, and the queue's news to events.
	out, log printer
	events   *slog.Logger

	// These are nil until there is a server.
	queue *queue.Queue
	offer *queue.Offer
}

func runCommand(catalog model.Catalog) *cobra.Command {
	return (&runner{catalog: catalog}).command("run SPEC --out DIR", "Compute what a results folder lacks of a sweep or a fit, and print the best of it")
}

func (r *runner) command(use, short string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r.out, r.log, r.events = printer{cmd.OutOrStdout()}, printer{cmd.ErrOrStderr()}, r.logger(cmd)
			if r.json {
				r.log.Writer = &recordWriter{log: r.events}
			}
			if !r.remote() && !cmd.Flags().Changed("workers") {
				r.workers = runtime.GOMAXPROCS(0)
			}
			return r.run(cmd.Context(), args[0])
		},
	}
	cmd.Flags().StringVar(&r.dir, "out", "", "the results folder")
	cmd.Flags().IntVar(&r.workers, "workers", 0, "jobs to work on here at a time; by default one for each core, or none with --server")
	cmd.Flags().BoolVar(&r.ignoreDisk, "ignore-disk", false, "start even if the results seem too large for the disk")
	r.server.addFlags(cmd)
	r.addFlags(cmd)
	return cmd
}

func (r *runner) remote() bool { return r.server.URL != "" }

func (r *runner) run(ctx context.Context, path string) (err error) {
	if r.dir == "" {
		return badUsage("the results need a folder; add --out DIR")
	}
	if r.workers < 0 || r.workers > queue.MaxSlots || r.workers == 0 && !r.remote() {
		return badUsage("--workers cannot be %d; give a number from 1 to %d, or 0 with --server", r.workers, queue.MaxSlots)
	}
	request, err := r.load(path)
	if err != nil {
		return err
	}
	defer r.disconnect()
	if r.remote() {
		// Workers that see the sweep announced do not count as idle while its folder is checked.
		if r.queue, err = r.server.connect(ctx, r.events, 3*queue.Timing.Patience); err != nil {
			return err
		} else if ctx, err = r.announce(ctx, request.Name); err != nil {
			return err
		}
	}
	c, err := coordinator.Open(r.dir, request, r.catalog, version())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	r.introduce(request, c)

	var stopped error
	if !c.Progress().Finished() {
		if stopped, err = r.compute(ctx, request.Name, c); err != nil {
			return keptWork(err)
		}
	}
	outcome, err := c.Finish()
	if err != nil {
		return keptWork(err)
	}
	if p := c.Progress(); !p.Finished() {
		done := fmt.Sprintf("%s of %s done", comma(p.Computed), counted(p.Missing, r.noun))
		if p.Computed == p.Missing {
			done += fmt.Sprintf(", and %s of %s", comma(p.Rescored), counted(p.Rescorings, "final score"))
		}
		return fmt.Errorf("%s; %w; run the same command to go on from here", done, stopped)
	}
	return r.summarise(outcome)
}

func (r *runner) load(path string) (*jobs.Request, error) {
	request, err := spec.Load(path, r.catalog)
	if err != nil {
		return nil, err
	}
	if r.noun, request.Simulated, request.IgnoreDisk = "point", r.simulated, r.ignoreDisk; request.Fit != nil {
		r.noun = "fit"
	} else if r.simulated > 0 {
		return nil, input.Place{File: path}.Errorf("recovery simulates people from a fit, and this spec has none; add fit: {}")
	}
	return request, nil
}

func (r *runner) introduce(request *jobs.Request, c *coordinator.Coordinator) {
	if request.Data != nil {
		r.log.table(describeData(request))
	}
	for _, problem := range c.Repaired {
		r.log.line("%s; its rows will be computed again", problem)
	}
	p := c.Progress()
	work := comma(p.Missing) + " to compute"
	if p.Rescorings > 0 {
		work += ", then " + counted(p.Rescorings, "final score")
	}
	r.log.line("%s: %s, %s", request.Name, counted(p.Asked, r.noun), work)
}

func keptWork(err error) error {
	return fmt.Errorf("%w\nWhat was finished is kept; remove the cause and run the same command again", err)
}

func (r *runner) announce(ctx context.Context, name string) (_ context.Context, err error) {
	_ = r.queue.Prune(ctx) // what an earlier attempt left does no harm
	r.offer, ctx, err = r.queue.Announce(ctx, name)
	return ctx, err
}

func (r *runner) disconnect() {
	if r.offer != nil {
		r.offer.Close()
		_ = r.queue.Prune(context.Background()) // the streams that were out of reach when they were given up
	}
	if r.queue != nil {
		r.queue.Close()
	}
	r.queue, r.offer = nil, nil
}

// compute has the missing jobs done. It returns why it was stopped, if it was, apart from what went wrong.
func (r *runner) compute(ctx context.Context, name string, c *coordinator.Coordinator) (stopped, err error) {
	if !r.remote() {
		defer r.disconnect()
		if r.queue, err = queue.Embed(c.Scratch(), r.events); err != nil {
			return nil, err
		} else if ctx, err = r.announce(ctx, name); err != nil {
			return nil, err
		}
	}
	m := &meter{log: r.log, offer: r.offer, noun: r.noun, remote: r.remote()}
	if r.json {
		m.records = r.events
	}
	m.start(c.Progress())
	defer m.stop()
	stop, err := r.serve(r.events, m.metrics()...)
	if err != nil {
		return nil, err
	}
	defer stop()
	if r.workers > 0 {
		defer r.work(ctx)()
	}

	err = c.Collect(ctx, r.offer, r.events, m.update)
	switch cause := context.Cause(ctx); {
	case cause == nil:
		return nil, err
	case errors.Is(cause, queue.ErrCancelled):
		return cause, nil
	case r.queue.Alive().Err() != nil:
		return r.server.explain(cause), nil
	}
	return errStopped, nil
}

// work starts a worker in this process, and returns the function that ends it.
func (r *runner) work(ctx context.Context) (dismiss func()) {
	w := &worker.Worker{Queue: r.queue, Catalog: r.catalog, Log: slog.New(slog.DiscardHandler), Slots: r.workers, Only: r.offer.ID()}
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() { _ = w.Run(ctx) }) // it ends by itself only with the connection, which ends the coordinator too
	return func() {
		cancel()
		working.Wait()
	}
}
