package coin

import (
	gocontext "context"
	"slices"

	"coinsweep/model"
	"coinsweep/model/random"
)

// A learner is the filter at one point, on one schedule. It is a model.Simulation and a model.Learner.
type learner struct {
	population
	recorder
	resampler
	setup    model.Setup
	shared   shared
	schedule model.Schedule
	// world supplies the draws that all particles share, from its first lane.
	world random.Streams

	// done counts the trials so far, and output is the motor output on the coming trial.
	done   int
	output float64
}

func newLearner(setup model.Setup) *learner {
	l := &learner{setup: setup, shared: newShared(setup.Values), schedule: asPerceived(setup)}
	l.population = takePopulation(shape{setup.Values.Int("particles"), int(l.shared.maxContexts), l.schedule.Cues()})
	l.resampler = newResampler(l.size)
	l.recorder = newRecorder(setup, l.schedule)
	if l.wantsAny(predictedProbability, localCue) {
		l.labeller = newLabeller(l.size, int(l.shared.maxContexts))
	}
	return l
}

// asPerceived returns the schedule after the variants that change what the learner notices.
func asPerceived(setup model.Setup) model.Schedule {
	zeroIsChannel := setup.Values.Text("zero_clamp") == "channel"
	ignoresCues := setup.Values.Text("cues") == "ignored"
	schedule, cloned := setup.Task.Schedule, false
	for t, trial := range schedule {
		if zeroIsChannel && trial.Kind == model.Clamp && trial.Size == 0 {
			trial.Kind = model.Channel
		}
		if ignoresCues {
			trial.Cue = 0
		}
		if trial == schedule[t] {
			continue
		}
		if !cloned {
			schedule, cloned = slices.Clone(schedule), true // most learners can share the setup's schedule
		}
		schedule[t] = trial
	}
	return schedule
}

// learnerBytes counts a learner's columns and allows for a copy of the schedule. The sizes are
// written out because scores depend on the result, and must not change with the layout of a struct.
func learnerBytes(setup model.Setup) int {
	const columnBytes, trialBytes = 64, 32
	const columnsInBlock, columnsInContext = 56, 26
	contexts := setup.Values.Int(model.MostContexts)
	columns := columnsInBlock + contexts*(columnsInContext+contexts+setup.Task.Schedule.Cues())
	return blocksFor(setup.Values.Int("particles"))*columns*columnBytes + len(setup.Task.Schedule)*trialBytes
}

// Run implements model.Simulation.
func (l *learner) Run(ctx gocontext.Context, seed random.Seed) ([]model.Series, error) {
	if err := l.Reset(ctx, seed); err != nil {
		return nil, err
	}
	return l.series, l.finish(ctx)
}

// finish does the remaining trials, with feedback noise from the learner's own stream.
func (l *learner) finish(ctx gocontext.Context) error {
	for l.done < len(l.schedule) {
		if err := ctx.Err(); err != nil {
			return err
		}
		noise, _ := l.world.Normals(0)
		if err := l.Advance(float64(noise)); err != nil {
			return err
		}
	}
	return nil
}

// Reset implements model.Learner.
func (l *learner) Reset(ctx gocontext.Context, seed random.Seed) error {
	if l.labeller != nil && l.labeller.typical == nil {
		if err := l.labeller.findTypical(ctx, l.setup); err != nil {
			return err
		}
	}
	l.restart(seed)
	return nil
}

func (l *learner) restart(seed random.Seed) {
	l.done, l.feedbacks, l.shared.cuesSeen = 0, 0, 0
	l.Reseed(seed)
	l.reset(&l.shared)
	if l.labeller != nil {
		clear(l.labeller.known)
	}
	l.makeOutput()
}

// Reseed implements model.Learner.
func (l *learner) Reseed(seed random.Seed) {
	source := seed.Source()
	l.world.Start(source)
	for k := range l.blocks {
		l.blocks[k].streams.Start(source)
	}
}

// Output implements model.Learner.
func (l *learner) Output() float64 { return l.output }

// TakesNoise implements model.Learner.
func (l *learner) TakesNoise() bool { return l.shared.hasFeedback }

// CopyFrom implements model.Learner.
func (l *learner) CopyFrom(source model.Learner) {
	other := source.(*learner)
	l.copyFrom(&other.population)
	l.shared = other.shared
	l.done = other.done
	l.output = other.output
}

// Series implements model.Learner.
func (l *learner) Series() []model.Series { return l.series }

// Release implements model.Learner.
func (l *learner) Release() {
	l.release()
	l.population = population{}
}
