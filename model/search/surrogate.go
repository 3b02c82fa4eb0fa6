package search

import (
	"math"
	"slices"

	"coinsweep/model/fmath"
)

// An Observation is one noisy score.
type Observation struct {
	Point Point
	// Roughness is 0 for the score that matters, and up to 1 for a cheap score, which may have a bias of its own.
	Roughness float64
	Runs      int
	Score     float64
}

// A surrogate is a Gaussian process that pools the noisy scores around a peak.
//
// A log-likelihood falls by hundreds close to its peak, and its estimates are erratic there. So the process
// describes heights, which are scores with the low ones pressed together. It also trusts low heights far less than high ones,
// because an unbiased estimate of a likelihood is often much too low, and seldom much too high.
type surrogate struct {
	observations []Observation
	kernel       Kernel
	// distrust is the further noise of a height, for each unit that it lies below the top.
	distrust float64
	// top is the score whose height is 0, and floor is the height that is expected far from every observation.
	top, floor float64
	heights    []float64

	// The rest follows from the kernel. weights is K⁻¹·(heights − floor), and factor is K's Cholesky factor.
	metric          metric
	signalVariance  float64
	places          [][]float64
	factor          triangle
	weights, noises []float64
}

// pressing is the depth below the top, in log-likelihood, from which heights fall only as its logarithm.
const pressing = 8

func newSurrogate(observations []Observation, kernel Kernel, distrust float64) *surrogate {
	scores := make([]float64, len(observations))
	for i, o := range observations {
		scores[i] = o.Score
	}
	slices.Sort(scores)
	s := &surrogate{observations: observations, kernel: kernel.clone(), distrust: distrust, top: scores[max(len(scores)-3, 0)]}
	s.floor = s.heightOf(scores[len(scores)/10])
	for _, o := range observations {
		s.heights = append(s.heights, s.heightOf(o.Score))
	}
	s.condition()
	return s
}

func (s *surrogate) heightOf(score float64) float64 {
	const deepest = 1e4
	if score > s.top {
		return min(score-s.top, deepest)
	}
	return float64(-pressing * fmath.Log(1+min(s.top-score, deepest)/pressing))
}

func (s *surrogate) scoreOf(height float64) float64 {
	if height > 0 {
		return s.top + height
	}
	return fmath.MulAdd(-pressing, fmath.Exp(-height/pressing)-1, s.top)
}

// condition works out all that follows from the kernel.
func (s *surrogate) condition() {
	const mostDepth, jitter = 12, 1e-6
	n := len(s.observations)
	s.metric = s.kernel.metric()
	s.signalVariance = fmath.Exp(2 * s.kernel.LogSignal)
	s.places, s.factor = make([][]float64, n), newTriangle(n)
	s.weights, s.noises = make([]float64, n), make([]float64, n)
	noiseVariance := fmath.Exp(2 * s.kernel.LogNoise)
	for i, o := range s.observations {
		s.places[i] = s.metric.place(o.Point, o.Roughness)
		s.covariances(s.places[i], s.factor[i])
		s.noises[i] = float64(noiseVariance * min(usualRuns/float64(o.Runs), 1.5))
		doubt := s.distrust * max(0, min(-s.heights[i], mostDepth))
		s.factor[i][i] += s.noises[i] + fmath.MulAdd(doubt, doubt, float64(jitter*s.signalVariance))
		s.weights[i] = s.heights[i] - s.floor
	}
	s.factor.factorise()
	s.factor.solve(s.weights)
	s.factor.solveTransposed(s.weights)
}

// covariances fills a list with those between a place and the first observations.
func (s *surrogate) covariances(place, into []float64) {
	for i := range into {
		c := closeness(place, s.places[i])
		into[i] = float64(s.signalVariance * c * c)
	}
}

// height returns the expected height at a place.
func (s *surrogate) height(place []float64) float64 {
	var sum float64
	for i, other := range s.places {
		c := closeness(place, other)
		sum = fmath.MulAdd(c*c, s.weights[i], sum)
	}
	return fmath.MulAdd(s.signalVariance, sum, s.floor)
}

// uncertainty returns the standard deviation of the height at a place.
func (s *surrogate) uncertainty(place []float64) float64 {
	covariances := make([]float64, len(s.places))
	s.covariances(place, covariances)
	s.factor.solve(covariances)
	return math.Sqrt(max(s.signalVariance-dot(covariances, covariances), 0))
}

// tune takes a few steps up the kernel's posterior, by the signs of its gradient (Rprop; Riedmiller & Braun 1993).
// A start's kernel goes on from one round to the next, so a few steps are enough.
func (s *surrogate) tune() {
	const steps, firstSize, limit = 3, 0.12, 6
	settings := s.kernel.settings()
	sizes, last := slices.Repeat([]float64{firstSize}, len(settings)), make([]float64, len(settings))
	for range steps {
		gradient := s.gradient()
		for k, slope := range gradient.settings() {
			if turn := *slope * last[k]; turn > 0 {
				sizes[k] *= 1.3
			} else if turn < 0 {
				sizes[k] *= 0.5
			}
			*settings[k] = max(-limit, min(*settings[k]+math.Copysign(sizes[k], *slope), limit))
			last[k] = *slope
		}
		s.condition()
	}
}

// gradient returns the slope of the log posterior along each of the kernel's numbers. The marginal
// likelihood's part is ½·Σ (w[i]·w[j] − K⁻¹[i,j])·∂K[i,j], for the weights w (Rasmussen & Williams 2006, equation 5.9).
func (s *surrogate) gradient() Kernel {
	const lengthPrecision, noisePrecision, shearPrecision = 2, 4, 6 // of the priors
	dimensions := len(s.metric)
	g := Kernel{LogLengths: make([]float64, dimensions), Shears: make([]float64, len(s.kernel.Shears))}
	for i, row := range s.factor.inverse() {
		own := fmath.MulAdd(s.weights[i], s.weights[i], -row[i])
		g.LogSignal = fmath.MulAdd(own, s.signalVariance, g.LogSignal)
		g.LogNoise = fmath.MulAdd(own, s.noises[i], g.LogNoise)
		for j, inverse := range row[:i] {
			c := closeness(s.places[i], s.places[j])
			pair := float64(fmath.MulAdd(s.weights[i], s.weights[j], -inverse) * s.signalVariance * c * c)
			g.LogSignal = fmath.MulAdd(2, pair, g.LogSignal)
			x, y := s.observations[i].Point, s.observations[j].Point
			for d := range dimensions {
				gap := s.places[i][d] - s.places[j][d]
				pull := float64(4 * pair * c * gap)
				g.LogLengths[d] = fmath.MulAdd(pull, gap, g.LogLengths[d])
				shears := g.Shears[shearAt(d, 0):][:d]
				for e := range shears {
					shears[e] = fmath.MulAdd(-pull, x[e]-y[e], shears[e])
				}
			}
		}
	}

	g.LogNoise = fmath.MulAdd(-noisePrecision, s.kernel.LogNoise-fmath.Log(usualNoise), g.LogNoise)
	for d := range dimensions {
		g.LogLengths[d] = fmath.MulAdd(-lengthPrecision, s.kernel.LogLengths[d]-fmath.Log(usualLength), g.LogLengths[d])
		for e := range d {
			k := shearAt(d, e)
			g.Shears[k] = fmath.MulAdd(g.Shears[k], s.kernel.shearUnit(d, e), float64(-shearPrecision*s.kernel.Shears[k]))
		}
	}
	return g
}
