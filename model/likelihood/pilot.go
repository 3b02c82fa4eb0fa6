package likelihood

import (
	"math"

	"coinsweep/model/fmath"
)

// A transition is a linear picture of one trial: next output = offset + retention·output + gain·noise + e.
type transition struct {
	offset, retention, gain float64
	// unexplained is the variance of e, and jump is the mean change in the output.
	unexplained, jump float64
	takesNoise        bool
}

// cautiousVariance widens e, so that the guide does not claim more than it knows. Without feedback,
// much of e is a steady drift of each learner's own, which adds up faster than independent errors would.
func (t transition) cautiousVariance() float64 {
	const forCurvedGain, forDrift = 0.2, 5
	if !t.takesNoise {
		return float64(forDrift * t.unexplained)
	}
	return fmath.MulAdd(forCurvedGain*t.gain, t.gain, t.unexplained)
}

// unrest is large where learners that stood together may part.
func (t transition) unrest() float64 {
	const jumpWeight = 0.3
	return fmath.MulAdd(jumpWeight, math.Abs(t.jump), math.Sqrt(t.unexplained))
}

// The variables of a regression.
const (
	thisOutput = iota
	thisNoise
	nextOutput
	variables
)

// A regression holds the means and centred sums of products of one trial's variables, over the pilot's learners.
type regression struct {
	count      float64
	means      [variables]float64
	products   [variables][variables]float64
	takesNoise bool
}

// add updates the sums by Welford's method.
func (r *regression) add(sample [variables]float64) {
	r.count++
	var before [variables]float64
	for j, value := range sample {
		before[j] = value - r.means[j]
		r.means[j] += before[j] / r.count
	}
	for j := range sample {
		for k := j; k < variables; k++ {
			r.products[j][k] = fmath.MulAdd(before[j], sample[k]-r.means[k], r.products[j][k])
		}
	}
}

// solve fits a transition by least squares.
func (r *regression) solve() transition {
	const ridge = 1e-9 // learners that have just been copied can all have the same output
	uu, vv, ww := r.products[thisOutput][thisOutput]+ridge, r.products[thisNoise][thisNoise]+ridge, r.products[nextOutput][nextOutput]
	uv, uw, vw := r.products[thisOutput][thisNoise], r.products[thisOutput][nextOutput], r.products[thisNoise][nextOutput]
	determinant := fmath.MulAdd(uu, vv, float64(-uv*uv))

	t := transition{takesNoise: r.takesNoise, jump: r.means[nextOutput] - r.means[thisOutput]}
	if determinant > 0 {
		t.retention = fmath.MulAdd(uw, vv, float64(-vw*uv)) / determinant
		t.gain = fmath.MulAdd(vw, uu, float64(-uw*uv)) / determinant
	}
	t.offset = r.means[nextOutput] - fmath.MulAdd(t.retention, r.means[thisOutput], float64(t.gain*r.means[thisNoise]))
	explained := fmath.MulAdd(t.retention, uw, float64(t.gain*vw))
	t.unexplained = max(ww-explained, 0) / max(r.count-variables, 1)
	return t
}

// A pilot gathers a regression for each trial from an unguided ensemble. The last trial has no next output.
type pilot []regression

func (p pilot) observe(s *stretch) {
	for k := range len(s.outputs) - 1 {
		p[s.first+k].add([...]float64{s.outputs[k], s.noises[k], s.outputs[k+1]})
		p[s.first+k].takesNoise = s.tookNoise[k]
	}
}

func (p pilot) transitions() []transition {
	transitions := make([]transition, len(p))
	for t := range p {
		transitions[t] = p[t].solve()
	}
	return transitions
}
