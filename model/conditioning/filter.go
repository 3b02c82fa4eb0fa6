package conditioning

import (
	"math"

	"coinsweep/model"
	"coinsweep/model/fmath"
)

// A cause counts its trials, those with the outcome, those with each stimulus, and then those in each context.
type cause []float64

const trialCount, outcomeCount, stimulusCounts = 0, 1, 2

// A hypothesis stands for the particles that have sorted all trials alike. Most particles are such copies.
type hypothesis struct {
	particles int
	// counts holds its causes one after another.
	counts []float64
}

// A candidate gives the current trial to one of a hypothesis's causes, or to a new one after those.
type candidate struct {
	hypothesis, cause int
	weight, expected  float64
}

type filter struct {
	concentration, prior  float64
	particles, mostCauses int
	// stimuli and contexts are how many there are, and width the length of a cause.
	stimuli, contexts, width int

	trials     float64
	hypotheses []hypothesis
	candidates []candidate
	blank      cause
	// spare holds the hypotheses of the trial before, whose memory the next ones take over.
	spare []hypothesis
}

func newFilter(setup model.Setup) *filter {
	const fewestContexts = 3 // A, B and a new one, whether or not a task visits them all
	v, schedule := setup.Values, setup.Task.Schedule
	f := &filter{
		concentration: v.Get("concentration"), prior: v.Get("feature_prior"), particles: v.Int("particles"), mostCauses: v.Int("max_causes"),
		stimuli: schedule.Stimuli(), contexts: max(fewestContexts, schedule.Contexts()),
	}
	f.width = stimulusCounts + f.stimuli + 1 + f.contexts
	f.blank = make(cause, f.width)
	f.reset()
	return f
}

// reset leaves one hypothesis, in which every particle has no cause yet.
func (f *filter) reset() {
	f.trials = 0
	f.hypotheses = append(f.hypotheses[:0], hypothesis{particles: f.particles})
}

// copyFrom takes over the hypotheses and candidates of a filter with the same settings.
func (f *filter) copyFrom(source *filter) {
	f.trials = source.trials
	f.candidates = append(f.candidates[:0], source.candidates...)
	f.hypotheses = f.hypotheses[:0]
	for _, h := range source.hypotheses {
		f.hypotheses = append(f.hypotheses, hypothesis{h.particles, append(unusedCounts(f.hypotheses), h.counts...)})
	}
}

// unusedCounts returns the memory of the hypothesis just past the end of a list, if there was one.
func unusedCounts(list []hypothesis) []float64 {
	if len(list) == cap(list) {
		return nil
	}
	return list[:len(list)+1][len(list)].counts[:0]
}

// chance is that of a value which a cause has given some times, of a feature with some number of values.
func (f *filter) chance(c cause, times float64, values int) float64 {
	return (times + f.prior) / fmath.MulAdd(f.prior, float64(values), c[trialCount])
}

// likelihood is that of what the learner sees before the outcome.
func (f *filter) likelihood(c cause, trial model.Trial) float64 {
	likelihood := 1.0
	if trial.Context > 0 {
		likelihood = f.chance(c, c[stimulusCounts+f.stimuli+int(trial.Context)], f.contexts)
	}
	for k, times := range c[stimulusCounts:][:f.stimuli] {
		if !trial.Stimuli.Has(k + 1) {
			times = c[trialCount] - times
		}
		likelihood *= f.chance(c, times, 2)
	}
	return likelihood
}

// predict weighs the candidates, and returns the probability of the outcome.
func (f *filter) predict(trial model.Trial) float64 {
	var total, expected float64
	f.candidates = f.candidates[:0]
	add := func(h, k int, c cause, prior float64) {
		next := candidate{h, k, float64(prior * f.likelihood(c, trial)), f.chance(c, c[outcomeCount], 2)}
		f.candidates, total, expected = append(f.candidates, next), total+next.weight, fmath.MulAdd(next.weight, next.expected, expected)
	}
	for h, held := range f.hypotheses {
		causes, novelty := len(held.counts)/f.width, f.concentration
		switch causes {
		case 0:
			novelty = 1
		case f.mostCauses:
			novelty = 0
		}
		share := float64(held.particles) / (f.trials + novelty)
		for k := range causes {
			c := cause(held.counts[k*f.width:])
			add(h, k, c, share*c[trialCount])
		}
		if novelty > 0 {
			add(h, causes, f.blank, share*novelty)
		}
	}
	return expected / total
}

// update weighs the candidates by the outcome, and resamples them systematically, from a uniform offset.
func (f *filter) update(trial model.Trial, offset float64) {
	var total, passed float64
	for k := range f.candidates {
		c := &f.candidates[k]
		c.weight = float64(c.weight * math.Abs(1-trial.Size-c.expected))
		total += c.weight
	}
	next, taken := f.spare[:0], 0
	for _, c := range f.candidates {
		passed += c.weight
		if reached := min(int(fmath.MulAdd(passed/total, float64(f.particles), offset)), f.particles); reached > taken {
			next, taken = f.extend(next, c, trial, reached-taken), reached
		}
	}
	f.hypotheses, f.spare, f.trials = next, f.hypotheses, f.trials+1
}

// extend appends the hypothesis in which a candidate's cause has the trial.
func (f *filter) extend(next []hypothesis, chosen candidate, trial model.Trial, particles int) []hypothesis {
	counts := append(unusedCounts(next), f.hypotheses[chosen.hypothesis].counts...)
	if chosen.cause*f.width == len(counts) {
		counts = append(counts, f.blank...)
	}
	c := cause(counts[chosen.cause*f.width:])
	c[trialCount]++
	c[outcomeCount] += trial.Size
	c[stimulusCounts+f.stimuli+int(trial.Context)]++
	for stimulus := range trial.Stimuli.All() {
		c[stimulusCounts+stimulus-1]++
	}
	return append(next, hypothesis{particles, counts})
}

func (f *filter) meanCauses() float64 {
	causes := 0
	for _, h := range f.hypotheses {
		causes += h.particles * len(h.counts) / f.width
	}
	return float64(causes) / float64(f.particles)
}
