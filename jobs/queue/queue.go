// Package queue owns the way of sweeps, jobs and results through NATS JetStream.
//
// The queue is only a means of transport. It holds a bounded window of jobs, in
// memory, and the results folder alone says what is done.
package queue

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"coinsweep/jobs"
)

const (
	jobStream     = "coinsweep-jobs"
	jobSubject    = "coinsweep.jobs"
	resultStream  = "coinsweep-results"
	resultSubject = "coinsweep.results." // then the sweep's ID
	sweepBucket   = "coinsweep-sweeps"

	// A lease lapses after this long without a heartbeat.
	leaseTime = 30 * time.Second
	// patience bounds one request to the server, which may share a busy processor with the workers.
	patience = 2 * time.Minute
)

// A Queue is a connection to the server. It is safe for concurrent use.
type Queue struct {
	conn   *nats.Conn
	js     jetstream.JetStream
	jobs   jetstream.Consumer
	sweeps jetstream.ObjectStore
	// heartbeat is the time between a worker's signs of life.
	heartbeat  time.Duration
	stopServer func()
}

// A ticket is a job with the sweep that it belongs to.
type ticket struct {
	SweepID string
	Job     jobs.Job
}

func connect(ctx context.Context, url string, options ...nats.Option) (*Queue, error) {
	conn, err := nats.Connect(url, options...)
	if err != nil {
		return nil, err
	}
	q := &Queue{conn: conn, heartbeat: leaseTime / 6}
	if err := q.declare(ctx, leaseTime); err != nil {
		conn.Close()
		return nil, err
	}
	return q, nil
}

func (q *Queue) declare(ctx context.Context, lease time.Duration) (err error) {
	if q.js, err = jetstream.New(q.conn, jetstream.WithDefaultTimeout(patience)); err != nil {
		return err
	}
	for name, subject := range map[string]string{jobStream: jobSubject, resultStream: resultSubject + "*"} {
		// The default discard policy would drop the oldest messages in silence.
		if _, err = q.js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
			Name: name, Subjects: []string{subject},
			Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew, Storage: jetstream.MemoryStorage,
		}); err != nil {
			return err
		}
	}
	// All workers share the limits on waiting and on unacknowledged jobs.
	if q.jobs, err = q.js.CreateOrUpdateConsumer(ctx, jobStream, jetstream.ConsumerConfig{
		Durable: "workers", AckWait: lease, MaxAckPending: -1, MaxWaiting: 1 << 20,
	}); err != nil {
		return err
	}
	q.sweeps, err = q.js.CreateOrUpdateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: sweepBucket, Storage: jetstream.MemoryStorage})
	return err
}

// Close ends the connection, and the server if it is embedded.
func (q *Queue) Close() {
	q.conn.Close()
	q.stopServer()
}

// next waits for one message. Fetching more would keep jobs from idle workers.
func next(ctx context.Context, consumer jetstream.Consumer) (jetstream.Msg, error) {
	for {
		message, err := consumer.Next(jetstream.FetchContext(ctx))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// A process that was suspended, or short of processor time, misses heartbeats.
		if !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, jetstream.ErrNoHeartbeat) {
			return message, err
		}
	}
}

type payload interface {
	ticket | jobs.Sweep | jobs.Result
}

func encode[T payload](value *T) ([]byte, error) {
	var packed bytes.Buffer
	err := gob.NewEncoder(&packed).Encode(value)
	return packed.Bytes(), err
}

func decode[T payload](packed []byte) (*T, error) {
	value := new(T)
	return value, gob.NewDecoder(bytes.NewReader(packed)).Decode(value)
}
