package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// Embed starts a JetStream server inside this process and connects to it. The
// server opens no port. It may use dir, which nothing else may share.
func Embed(ctx context.Context, dir string) (*Queue, error) {
	s, err := server.NewServer(&server.Options{DontListen: true, NoSigs: true, NoLog: true, JetStream: true, StoreDir: dir})
	if err != nil {
		return nil, fmt.Errorf("starting NATS: %w", err)
	}
	s.Start()
	stop := func() {
		s.Shutdown()
		s.WaitForShutdown()
	}
	if !s.ReadyForConnections(time.Minute) {
		stop()
		return nil, errors.New("the embedded NATS server did not start")
	}
	q, err := connect(ctx, "", nats.InProcessServer(s))
	if err != nil {
		stop()
		return nil, fmt.Errorf("setting up NATS: %w", err)
	}
	q.stopServer = stop
	return q, nil
}
