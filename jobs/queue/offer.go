package queue

import (
	"context"
	"crypto/rand"

	"github.com/nats-io/nats.go/jetstream"

	"coinsweep/jobs"
)

// An Offer is the coordinator's end of one sweep in the queue. One goroutine uses it at a time.
type Offer struct {
	queue   *Queue
	id      string
	results jetstream.Consumer
	// partial holds the chunks so far of each delivery, and seen is the last chunk's place in the stream.
	partial map[string][]byte
	seen    uint64
}

// Offer makes a sweep known to the workers.
func (q *Queue) Offer(ctx context.Context, sweep *jobs.Sweep) (*Offer, error) {
	o := &Offer{queue: q, id: rand.Text(), partial: map[string][]byte{}}
	packed, err := encode(sweep)
	if err != nil {
		return nil, err
	}
	if _, err = q.sweeps.PutBytes(ctx, o.id, packed); err != nil {
		return nil, err
	}
	// With one chunk pending at a time, a chunk that is sent again keeps its place in the order.
	o.results, err = q.js.CreateConsumer(ctx, resultStream, jetstream.ConsumerConfig{Durable: o.id, FilterSubject: resultSubject + o.id, MaxAckPending: 1})
	return o, err
}

// Submit queues a job.
func (o *Offer) Submit(ctx context.Context, job jobs.Job) error {
	packed, err := encode(&ticket{o.id, job})
	if err == nil {
		_, err = o.queue.js.Publish(ctx, jobSubject, packed)
	}
	return err
}

// Receive waits for a result. A job whose lease lapsed may give more than one.
func (o *Offer) Receive(ctx context.Context) (*jobs.Result, error) {
	for {
		chunk, err := next(ctx, o.results)
		if err != nil {
			return nil, err
		}
		place, err := chunk.Metadata()
		if err != nil {
			return nil, err
		}
		if err := chunk.Ack(); err != nil {
			return nil, err
		}
		if place.Sequence.Stream <= o.seen {
			continue // sent again, because its acknowledgement was late
		}
		o.seen = place.Sequence.Stream
		delivery := chunk.Headers().Get(deliveryHeader)
		o.partial[delivery] = append(o.partial[delivery], chunk.Data()...)
		if packed := o.partial[delivery]; chunk.Headers().Get(restHeader) == "0" {
			delete(o.partial, delivery)
			return decode[jobs.Result](packed)
		}
	}
}
