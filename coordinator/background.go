package coordinator

import "coinsweep/jobs"

// A background is a checkpoint that goes on while the workers are fed. The results that come meanwhile are held.
type background struct {
	done   chan struct{}
	finish func() error
	err    error

	held  []func() error
	bytes int
}

func (b *background) hold(o outstanding, result *jobs.Result) {
	b.held, b.bytes = append(b.held, func() error { return o.accept(result) }), b.bytes+1024+len(result.Tallies)
	for _, file := range result.Files {
		b.bytes += len(file)
	}
}

// tendCheckpoint starts one that is due, and ends one that is done or has too much waiting for it.
func (c *collector) tendCheckpoint() error {
	const heldPerSlot = 256 << 10
	switch b := c.background; {
	case b != nil && b.bytes > heldPerSlot*c.offer.Staff().Slots:
		return c.awaitCheckpoint()
	case b != nil:
		select {
		case <-b.done:
			return c.awaitCheckpoint()
		default:
		}
	case !c.folder.Due():
	case c.fitting:
		return c.checkpoint() // a fit cannot go on without the folder
	default:
		c.grown = true
		b = &background{done: make(chan struct{})}
		status, points := c.status, c.points(c.folder.Finished())
		go func() {
			defer close(b.done)
			b.finish, b.err = c.folder.Prepare(status, c.layout, points)
		}()
		c.background = b
	}
	return nil
}

func (c *collector) awaitCheckpoint() error {
	b := c.background
	if b == nil {
		return nil
	}
	<-b.done
	c.background = nil
	err := b.err
	for _, next := range append([]func() error{b.finish}, b.held...) {
		if err == nil {
			err = next()
		}
	}
	return err
}
