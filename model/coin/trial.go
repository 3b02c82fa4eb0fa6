package coin

import (
	"fmt"

	"coinsweep/model"
	"coinsweep/model/vec"
)

// Advance implements model.Learner. It takes the coming trial through steps 4 to 8, and the next trial through steps 1 to 3.
func (l *learner) Advance(noise float64) error {
	s, t := &l.shared, l.done
	trial := l.schedule[t]
	s.feedback = vec.MulAdd(s.feedbackNoise, float32(noise), float32(trial.Size))
	if trial.Kind == model.Clamp {
		s.feedback += float32(l.output)
	}
	l.recordPrediction(t, l.output)

	weigh(l.blocks, s) // step 4
	// With neither feedback nor a cue, all particles weigh the same.
	if s.hasFeedback || s.cued {
		if err := l.resample(&l.population, s, l.world.Uniform(0)); err != nil {
			return fmt.Errorf("trial %d: %w", t+1, err)
		}
	}
	l.recordInference(t)

	learn(l.blocks, s) // steps 5 to 8
	l.recordContexts(t)

	l.done++
	if l.done == len(l.schedule) {
		l.recordEnd()
	} else {
		l.makeOutput()
	}
	return nil
}

// makeOutput does steps 1 to 3 of the coming trial.
func (l *learner) makeOutput() {
	l.expect(l.schedule[l.done])
	l.output = l.mean(func(b *block) *vec.F32 { return &b.output })
}

func (l *learner) expect(trial model.Trial) {
	l.shared.begin(trial)
	if trial.Stationary {
		l.setStationaryPriors(&l.shared)
	}
	predict(l.blocks, &l.shared)
}

// predict is what a particle does before the feedback.
//
//vec:kernel
func (b *block) predict(i vec.Lane, s *shared) {
	b.contextPrior(i, s) // step 1
	b.motorOutput(i, s)  // step 3, from the state predictions of step 2
}

// learn is what a particle does once it has survived resampling.
//
//vec:kernel
func (b *block) learn(i vec.Lane, s *shared) {
	// A lane without a particle only needs a weight for each cue, to stay finite.
	if vec.Needed(b.live[i] != 0 || s.cueIsNew) {
		b.learnFromTrial(i, s)
	}
}

func (b *block) learnFromTrial(i vec.Lane, s *shared) {
	known := b.contexts[i]
	active := b.drawContext(i, s) // step 5
	for j := range b.contexts[i] {
		c := &b.context[j]
		observed := s.hasFeedback && j == active
		mean, variance := c.mean[i], c.variance[i]
		c.updateState(i, s, observed)                                    // step 6
		before, after := b.drawStates(i, s, c, mean, variance, observed) // step 7
		c.addToSums(i, s, before, after, j < known, observed)
		b.redrawParameters(i, s, c) // step 8
	}
	b.addToCounts(i, s, active)
	b.redrawWeights(i, s)
}
