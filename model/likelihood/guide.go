package likelihood

import (
	"math"
	"slices"

	"coinsweep/model/fmath"
)

// A guide says, for each trial, what the later responses imply for a learner. It rests on a linear picture of
// the learner, fitted to a pilot ensemble. A poor picture costs precision but causes no bias, because the
// weights undo whatever the guide does. This is twisted sequential Monte Carlo (Guarniero, Johansen & Lee 2017,
// Journal of the American Statistical Association 112, 1636).
type guide []advice

// advice is the guide's for one trial, as a function of the output u on that trial.
type advice struct {
	// The responses from this trial on have a log-likelihood of about slope·u − ½·curvature·u², plus a constant.
	slope, curvature float64
	// Given those responses, the feedback's noise is Gaussian with the mean offset + gain·u.
	offset, gain      float64
	spread, logSpread float64
	// growth is the size that the ensemble should have here, relative to its mean size.
	growth float64
	// scatter is about the variance that the trial adds to the learners' log weights, in spite of the guide.
	scatter float64
}

// mostGrowth limits how far an ensemble grows at a hard trial.
const mostGrowth = 4

// promise returns the bonus on a learner's log weight for an output from which the later responses are likely.
func (a *advice) promise(output float64) float64 {
	const trust = 0.8
	return float64(trust * output * fmath.MulAdd(-0.5*a.curvature, output, a.slope))
}

// meanNoise is limited, because the linear picture does not hold far from the pilot's learners.
func (a *advice) meanNoise(output float64) float64 {
	const limit = 2.5
	return max(-limit, min(fmath.MulAdd(a.gain, output, a.offset), limit))
}

// newGuide goes backward through the trials, as the second pass of a Kalman smoother does.
func newGuide(transitions []transition, responses Responses, noise Noise) guide {
	g := make(guide, len(transitions))
	var later advice
	for t, step := range slices.Backward(transitions) {
		g[t] = later.before(step)
		if responses.scored(t) {
			precision := responses.people(t) / noise.variance
			g[t].curvature += precision
			g[t].slope = fmath.MulAdd(precision, responses.Values[t], g[t].slope)
		}
		later = g[t]
	}
	g.allotLearners(transitions, responses)
	return g
}

// before carries the advice for one trial back to the trial before it. The output moves as
//
//	next = offset + retention·u + gain·v + e,
//
// where v is the feedback's noise, with variance 1, and e is what the picture leaves unexplained.
func (a advice) before(step transition) advice {
	// Averaging over e flattens the function of the next output.
	flattening := fmath.MulAdd(step.cautiousVariance(), a.curvature, 1)
	slope, curvature := a.slope/flattening, a.curvature/flattening

	// Times the density of v, the function is a Gaussian in v, with this precision. Averaging over v flattens it again.
	precision := fmath.MulAdd(step.gain*step.gain, curvature, 1)
	curvature /= precision
	slope = fmath.MulAdd(-curvature, step.offset, slope/precision)

	spread := 1 / math.Sqrt(precision)
	return advice{
		slope:     float64(step.retention * slope),
		curvature: float64(step.retention * step.retention * curvature),
		offset:    float64(step.gain * slope),
		gain:      float64(-step.gain * step.retention * curvature),
		spread:    spread,
		logSpread: fmath.Log(spread),
		scatter:   float64(step.unexplained * a.curvature),
	}
}

// allotLearners gives more learners to the trials on which outputs change unpredictably, as when a new context
// is made. The ensemble grows just before such a trial, and shrinks as responses show which learners were right.
func (g guide) allotLearners(transitions []transition, responses Responses) {
	const evenShare = 0.3
	const fadingWithResponse, fadingWithout = 0.85, 0.97
	unrest := make([]float64, len(g))
	var level float64
	for t, step := range transitions {
		if responses.scored(t) {
			level *= fadingWithResponse
		} else {
			level *= fadingWithout
		}
		level = max(level, step.unrest())
		for early := max(0, t-shortestStretch); early <= t; early++ {
			unrest[early] = max(unrest[early], level)
		}
	}

	usual := max(mean(unrest), math.SmallestNonzeroFloat64)
	for t := range unrest {
		unrest[t] = min(fmath.MulAdd(1-evenShare, unrest[t]/usual, evenShare), mostGrowth)
	}
	usual = mean(unrest)
	for t := range g {
		g[t].growth = min(unrest[t]/usual, mostGrowth)
	}
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
