package likelihood

import (
	"math"

	"coinsweep/model"
	"coinsweep/model/fmath"
)

// leastVariance keeps the likelihood of a perfect prediction finite.
const leastVariance = 1e-12

// Noise says how a response scatters around a learner's output. The zero Noise is Gaussian and has no variance of
// its own: each run takes the variance that makes the responses most likely.
type Noise struct {
	// logScale is ln(2π·variance).
	variance, logScale float64
	// categorical is set if each output is already the probability of the response that was made.
	categorical bool
}

// NoiseOf returns the noise that a model has at some values.
func NoiseOf(values model.Values) Noise {
	info := values.Info
	if info.Reads == model.Choices {
		return Noise{categorical: true}
	}
	if info.Noise == "" || math.IsNaN(values.Get(info.Noise)) {
		return Noise{}
	}
	spread := values.Get(info.Noise)
	return gaussian(float64(spread * spread))
}

func gaussian(variance float64) Noise {
	return Noise{variance: variance, logScale: fmath.Log(2 * math.Pi * variance)}
}

// Responses are what a person did on each trial, or what a group did on average.
type Responses struct {
	// Values is NaN on the trials that are not scored.
	Values []float64
	// People is nil for one person. For a group it counts the people in each mean, and divides the mean's variance.
	People []float64
}

// misfit sums up how far some responses lie from a learner's outputs.
type misfit struct {
	responses float64
	// squares adds the squared residuals, each times its number of people. For choices it adds −2·ln(probability).
	squares   float64
	logPeople float64
}

func (r Responses) scored(t int) bool { return !math.IsNaN(r.Values[t]) }

func (r Responses) people(t int) float64 {
	if r.People == nil {
		return 1
	}
	return r.People[t]
}

// misfitOf compares the responses with outputs that start at some trial.
func (r Responses) misfitOf(noise Noise, first int, outputs []float64) (m misfit) {
	for k, response := range r.Values[first:][:len(outputs)] {
		if math.IsNaN(response) {
			continue
		}
		m.responses++
		if noise.categorical {
			m.squares = fmath.MulAdd(-2, fmath.Log(outputs[k]), m.squares)
			continue
		}
		residual := response - outputs[k]
		if r.People != nil {
			residual *= math.Sqrt(r.People[first+k])
			m.logPeople += fmath.Log(r.People[first+k])
		}
		m.squares = fmath.MulAdd(residual, residual, m.squares)
	}
	return m
}

func (m misfit) plus(other misfit) misfit {
	return misfit{m.responses + other.responses, m.squares + other.squares, m.logPeople + other.logPeople}
}

// settled returns noise that has a variance: its own, or else the mean squared residual.
func (noise Noise) settled(m misfit) Noise {
	if noise.variance > 0 || noise.categorical {
		return noise
	}
	return gaussian(max(m.squares/max(m.responses, 1), leastVariance))
}

// logLikelihood returns −½·(n·ln(2πσ²) + squares/σ² − Σ ln people), for n responses with the variance σ².
func (noise Noise) logLikelihood(m misfit) float64 {
	if m.responses == 0 {
		return 0
	}
	if noise.categorical {
		return 0 - float64(m.squares/2)
	}
	noise = noise.settled(m)
	return float64(-0.5 * (fmath.MulAdd(m.responses, noise.logScale, m.squares/noise.variance) - m.logPeople))
}

// LogLikelihood scores the responses against the outputs of one whole run.
func (r Responses) LogLikelihood(noise Noise, outputs []float64) float64 {
	return noise.logLikelihood(r.misfitOf(noise, 0, outputs[:len(r.Values)]))
}
