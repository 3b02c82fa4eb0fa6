package queue

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"coinsweep/jobs"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func offered(t *testing.T, ids ...uint64) (*Queue, *Offer) {
	t.Helper()
	q, err := Embed(t.Context(), t.TempDir())
	check(t, err)
	t.Cleanup(q.Close)
	offer, err := q.Offer(t.Context(), &jobs.Sweep{Settings: jobs.Settings{Name: "a.b > *"}})
	check(t, err)
	for _, id := range ids {
		check(t, offer.Submit(t.Context(), jobs.Job{ID: id}))
	}
	return q, offer
}

func large(id uint64) []byte {
	contents := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{byte(id)}).Read(contents)
	return contents
}

func TestResultsLargerThanAMessageArriveWhole(t *testing.T) {
	q, offer := offered(t, 1, 2, 3, 4)
	var workers errgroup.Group
	for range 4 {
		workers.Go(func() error {
			return q.Lease(t.Context(), func(ctx context.Context, sweepID string, job jobs.Job) (jobs.Result, error) {
				sweep, err := q.Sweep(ctx, sweepID)
				if err == nil && sweep.Name != "a.b > *" {
					t.Errorf("the sweep is called %q", sweep.Name)
				}
				return jobs.Result{Job: job.ID, Tallies: large(job.ID)}, err
			})
		})
	}
	check(t, workers.Wait())
	seen := map[uint64]bool{}
	for range 4 {
		result, err := offer.Receive(t.Context())
		check(t, err)
		if seen[result.Job] || !bytes.Equal(result.Tallies, large(result.Job)) {
			t.Errorf("job %d came twice, or changed", result.Job)
		}
		seen[result.Job] = true
	}
}

func answer(_ context.Context, _ string, job jobs.Job) (jobs.Result, error) {
	return jobs.Result{Job: job.ID}, nil
}

func TestAJobThatIsGivenUpGoesToAnotherWorker(t *testing.T) {
	q, offer := offered(t, 7)
	check(t, q.declare(t.Context(), 50*time.Millisecond))
	refusal := errors.New("not now")
	if err := q.Lease(t.Context(), func(context.Context, string, jobs.Job) (jobs.Result, error) { return jobs.Result{}, refusal }); !errors.Is(err, refusal) {
		t.Fatal(err)
	}
	// This worker goes silent, and its lease lapses.
	_, err := next(t.Context(), q.jobs)
	check(t, err)
	check(t, q.Lease(t.Context(), answer))
	if result, err := offer.Receive(t.Context()); err != nil || result.Job != 7 {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAWorkerSendsHeartbeats(t *testing.T) {
	q, _ := offered(t, 7)
	q.heartbeat = time.Millisecond
	acknowledgements, err := q.conn.SubscribeSync("$JS.ACK.>")
	check(t, err)
	check(t, q.Lease(t.Context(), func(ctx context.Context, id string, job jobs.Job) (jobs.Result, error) {
		if beat, err := acknowledgements.NextMsg(time.Minute); err != nil || string(beat.Data) != "+WPI" {
			t.Errorf("got %v, %v; want a sign of work in progress", beat, err)
		}
		return answer(ctx, id, job)
	}))
}
