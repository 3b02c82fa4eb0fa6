package conditioning

import (
	"context"

	"coinsweep/model"
	"coinsweep/model/random"
)

// A latentLearner is latent-cause on one schedule. It is a model.Simulation and a model.Learner.
type latentLearner struct {
	responder
	filter *filter
	stream *random.Stream
	// done counts the trials so far, and expected is the probability of the outcome on the coming trial.
	done     int
	expected float64
}

func (l *latentLearner) Run(ctx context.Context, seed random.Seed) ([]model.Series, error) {
	const trialsBetweenReports = 64
	if err := l.Reset(ctx, seed); err != nil {
		return nil, err
	}
	for l.done < len(l.schedule) {
		if err := l.Advance(0); err != nil {
			return nil, err
		}
		if l.done%trialsBetweenReports == 0 {
			if err := model.Progress(ctx, float64(l.done)/float64(len(l.schedule))); err != nil {
				return nil, err
			}
		}
	}
	return l.Series(), nil
}

func (l *latentLearner) Reset(_ context.Context, seed random.Seed) error {
	l.Restart()
	l.Reseed(seed)
	l.filter.reset()
	l.done, l.probes = 0, 0
	l.expected = l.filter.predict(l.schedule[0])
	return nil
}

func (l *latentLearner) Output() float64 { return l.responseTo(l.expected) }

// TakesNoise is false because the learner sees each outcome exactly.
func (l *latentLearner) TakesNoise() bool { return false }

func (l *latentLearner) Advance(float64) error {
	trial := l.schedule[l.done]
	l.respond(l.done, l.expected)
	if trial.Kind == model.Outcome {
		l.filter.update(trial, l.stream.Uniform())
	}
	if l.Wants("causes") {
		l.Add("causes", l.done+1, 0, l.filter.meanCauses())
	}

	l.done++
	if l.done == len(l.schedule) {
		return l.Finish()
	}
	l.expected = l.filter.predict(l.schedule[l.done])
	return nil
}

func (l *latentLearner) CopyFrom(source model.Learner) {
	other := source.(*latentLearner)
	l.filter.copyFrom(other.filter)
	l.done = other.done
	l.expected = other.expected
}

func (l *latentLearner) Reseed(seed random.Seed) { l.stream = seed.Stream() }

// Release does nothing, because a learner is small.
func (l *latentLearner) Release() {}
