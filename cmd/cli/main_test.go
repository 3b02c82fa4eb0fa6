//go:build unix

package cli

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"coinsweep/jobs/queue"
	"coinsweep/model"
	"coinsweep/model/all"
	"coinsweep/model/coin"
	"coinsweep/model/random"
	"coinsweep/worker"
)

// The tests run this binary again as the program, with a few more models.
const (
	asProgram = "COINSWEEP_TEST_PROGRAM"
	// tripwire is "N SIGNAL": COIN's Nth run sends the signal to its own process. Signal 0 only stalls the run.
	tripwire = "COINSWEEP_TEST_TRIPWIRE"
	// hurry shortens leases and heartbeats. newer raises the version of recall, and changes all that it can of drifter.
	hurry, newer = "COINSWEEP_TEST_HURRY", "COINSWEEP_TEST_NEWER"
	// without names a model that the program lacks.
	without = "COINSWEEP_TEST_WITHOUT"
	// runLog names a file that gains a byte for each of COIN's runs, and for each learner that starts in an ensemble.
	runLog = "runs.log"
	// leaked is the exit code of a command that leaves a goroutine behind.
	leaked = 99
)

func TestMain(m *testing.M) {
	if os.Getenv(asNATS) != "" {
		serveNATS()
	}
	if os.Getenv(asProgram) != "" {
		if os.Getenv(hurry) != "" {
			queue.Timing.Lease, queue.Timing.Beat, queue.Timing.Patience = 2*time.Second, 250*time.Millisecond, 2*time.Second
		}
		if os.Getenv(newer) != "" {
			recallInfo.Version++
			drifter.About = model.Info{Name: "drifter", Version: 2, Measures: recallInfo.Measures}
		}
		models := append(all.Models(), recall{}, drifter)
		models[0] = &watched{log: must(os.OpenFile(runLog, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666))}
		code := execute(slices.DeleteFunc(models, func(m model.Model) bool { return m.Info().Name == os.Getenv(without) }))
		// On a busy machine, goroutines that were told to end can take longer than Find waits.
		for began := time.Now(); goleak.Find() != nil; {
			if time.Since(began) > 10*time.Second {
				fmt.Println(goleak.Find())
				os.Exit(leaked)
			}
		}
		os.Exit(code)
	}
	os.Exit(m.Run())
}

type runFunc func(context.Context, random.Seed) ([]model.Series, error)

func (f runFunc) Run(ctx context.Context, seed random.Seed) ([]model.Series, error) {
	return f(ctx, seed)
}

// watched is COIN, with its runs counted.
type watched struct {
	coin.Model
	log  *os.File
	runs atomic.Int64
}

// Estimate is high and the same on every processor, so that short tests have many jobs.
func (w *watched) Estimate(setup model.Setup) model.Estimate {
	return model.Estimate{Time: time.Duration(setup.Values.Get("particles")) * 40 * time.Microsecond, Cells: len(setup.Task.Schedule)}
}

func (w *watched) Prepare(setup model.Setup) (model.Simulation, error) {
	simulation, err := w.Model.Prepare(setup)
	if err != nil {
		return nil, err
	}
	return &watchedLearner{simulation.(model.Learner), w}, nil
}

func (w *watched) count(ctx context.Context) {
	var trip int64
	var signal syscall.Signal
	_, _ = fmt.Sscan(os.Getenv(tripwire), &trip, &signal)
	must(w.log.WriteString("."))
	if w.runs.Add(1) == trip {
		fmt.Println("tripped")
		if _ = syscall.Kill(os.Getpid(), signal); signal != syscall.SIGSTOP {
			<-ctx.Done()
		}
	}
}

type watchedLearner struct {
	model.Learner
	watcher *watched
}

func (l *watchedLearner) Run(ctx context.Context, seed random.Seed) ([]model.Series, error) {
	l.watcher.count(ctx)
	return l.Learner.(model.Simulation).Run(ctx, seed)
}

func (l *watchedLearner) Reset(ctx context.Context, seed random.Seed) error {
	l.watcher.count(ctx)
	return l.Learner.Reset(ctx, seed)
}

func (l *watchedLearner) CopyFrom(source model.Learner) {
	l.Learner.CopyFrom(source.(*watchedLearner).Learner)
}

// drifter is a lab's random model, which cannot be stepped. It learns from errors, and its state wanders.
var drifter = &model.Plain{
	About: model.Info{
		Name: "drifter", Version: 1, Citation: "A test", Reads: model.Adaptation, Noise: "sigma_motor_noise",
		Params: []model.Param{
			model.Number("learning_rate", 0.1, 0, 1, "").Free(model.Fit{Low: 0.01, High: 0.9, Scale: model.Log}),
			model.Number("wandering", 0.05, 0, 1, ""), model.Number("unused", 0, 0, 1, ""), model.Number("sigma_motor_noise", 0.1, 0.001, 1, ""),
		},
		Measures: []model.Measure{{Name: "motor_output"}, {Name: "state", Index: "side", Sparse: true}},
	},
	Cost: func(setup model.Setup) model.Estimate {
		return model.Estimate{Time: time.Millisecond, Cells: len(setup.Task.Schedule)}
	},
	Simulate: func(_ context.Context, setup model.Setup, seed random.Seed, record *model.Record) error {
		rate, wandering := setup.Values.Get("learning_rate"), setup.Values.Get("wandering")
		state, stream := 0.0, seed.Stream()
		for t, trial := range setup.Task.Schedule {
			record.Add("motor_output", t+1, 0, state)
			record.Add("state", t+1, 1, math.Sqrt(state)) // which has no value below zero
			if trial.Kind == model.Perturbed {
				state += rate * (trial.Size - state)
			}
			state += wandering * stream.Normal()
		}
		return nil
	},
}

// recall is a model with a task and kinds of measure of its own, which can be made to fail.
type recall struct{}

var recallInfo = model.Info{
	Name: "recall", Version: 1,
	Params:   []model.Param{{Name: "fault", Kind: model.Choice, Choices: []string{"none", "panic", "nan", "error", "rare", "fatal", "massacre", "slow"}}, model.Number("words", 1, 1, 1000, "")},
	Measures: []model.Measure{{Name: "recalled"}},
	Tasks:    []model.Task{{Name: "word-list"}},
}

func (recall) Info() *model.Info { return &recallInfo }

func (recall) Estimate(model.Setup) model.Estimate {
	return model.Estimate{Time: time.Millisecond, Cells: 2}
}

func (recall) Prepare(setup model.Setup) (model.Simulation, error) {
	return runFunc(func(_ context.Context, seed random.Seed) ([]model.Series, error) {
		values := []float64{float64(seed[0]), 1}
		switch fault := setup.Values.Text("fault"); {
		case fault == "panic", fault == "rare" && seed[0] < 8:
			panic("out of words")
		case fault == "slow":
			time.Sleep(2 * queue.Timing.Lease)
		case (fault == "fatal" || fault == "massacre") && setup.Values.Get("words") == 13:
			if fault == "massacre" && os.Args[1] == worker.IsolatedCommand {
				_ = syscall.Kill(os.Getppid(), syscall.SIGKILL)
			}
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		case fault == "nan":
			values[1] = math.NaN()
		case fault == "error":
			return nil, os.ErrInvalid
		}
		return []model.Series{{Cells: []model.Cell{{Index: 1}, {Index: 2}}, Values: values}}, nil
	}), nil
}
