package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"coinsweep/jobs"
)

// A result travels in chunks, because a message has a size limit. Each says
// which delivery it belongs to, and how many bytes follow it.
const (
	deliveryHeader = "Coinsweep-Delivery"
	restHeader     = "Coinsweep-Rest"
	chunkSize      = 512 << 10
)

// A Handler does a job of the sweep with some ID.
type Handler func(ctx context.Context, sweepID string, job jobs.Job) (jobs.Result, error)

// Lease waits for one job, holds it while the handler works, and delivers the
// result. After an error the job goes back to the queue.
func (q *Queue) Lease(ctx context.Context, handle Handler) error {
	message, err := next(ctx, q.jobs)
	if err != nil {
		return err
	}
	working, stop := context.WithCancel(ctx)
	defer stop()
	go q.hold(working, message)
	if err := q.work(ctx, message.Data(), handle); err != nil {
		return errors.Join(err, message.Nak())
	}
	return message.Ack()
}

func (q *Queue) hold(ctx context.Context, message jetstream.Msg) {
	for beat := time.Tick(q.heartbeat); ; {
		select {
		case <-ctx.Done():
			return
		case <-beat:
			_ = message.InProgress() // at worst the job is done twice, which is harmless
		}
	}
}

func (q *Queue) work(ctx context.Context, packed []byte, handle Handler) error {
	t, err := decode[ticket](packed)
	if err != nil {
		return err
	}
	result, err := handle(ctx, t.SweepID, t.Job)
	if err != nil {
		return err
	}
	rest, err := encode(&result)
	for delivery := rand.Text(); len(rest) > 0 && err == nil; {
		chunk := nats.NewMsg(resultSubject + t.SweepID)
		size := min(len(rest), chunkSize)
		chunk.Data, rest = rest[:size], rest[size:]
		chunk.Header.Set(deliveryHeader, delivery)
		chunk.Header.Set(restHeader, strconv.Itoa(len(rest)))
		_, err = q.js.PublishMsg(ctx, chunk)
	}
	return err
}

// Sweep fetches the sweep that a job belongs to.
func (q *Queue) Sweep(ctx context.Context, id string) (*jobs.Sweep, error) {
	packed, err := q.sweeps.GetBytes(ctx, id)
	if err != nil {
		return nil, err
	}
	return decode[jobs.Sweep](packed)
}
