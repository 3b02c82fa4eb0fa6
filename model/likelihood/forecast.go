package likelihood

import (
	"math"

	"coinsweep/model/fmath"
)

// A Forecast has a step for each trial, and one more for the end of the experiment.
// Step t rests on the responses before trial t, and on no other response.
type Forecast []ForecastStep

// A ForecastStep describes the learners' outputs on one trial, each weighted by how well it explained the earlier responses.
type ForecastStep struct {
	// LogWeight is ln(runs × the estimated likelihood of the earlier responses).
	LogWeight      float64
	Mean, Variance float64
}

// Merge pools the runs of another forecast into this one.
func (f Forecast) Merge(other Forecast) {
	for t := range f {
		f[t] = f[t].merge(other[t])
	}
}

func (s ForecastStep) merge(other ForecastStep) ForecastStep {
	if other.LogWeight > s.LogWeight {
		s, other = other, s
	}
	ratio := fmath.Exp(other.LogWeight - s.LogWeight)
	share, gap := ratio/(1+ratio), other.Mean-s.Mean
	return ForecastStep{
		LogWeight: s.LogWeight + fmath.Log(1+ratio),
		Mean:      fmath.MulAdd(share, gap, s.Mean),
		Variance:  fmath.MulAdd(1-share, fmath.MulAdd(share*gap, gap, s.Variance), float64(share*other.Variance)),
	}
}

// LogLikelihood returns ln p(r[t] | the earlier responses) for a trial that is scored.
func (f Forecast) LogLikelihood(t int) float64 { return f[t+1].LogWeight - f[t].LogWeight }

// Forecast returns what one whole run contributes to a forecast.
func (r Responses) Forecast(noise Noise, outputs []float64) Forecast {
	outputs = outputs[:len(r.Values)]
	forecast := make(Forecast, len(outputs)+1)
	forecast[len(outputs)].LogWeight = r.forecastSteps(noise.settled(r.misfitOf(noise, 0, outputs)), 0, outputs, 0, forecast)
	return forecast
}

// forecastSteps describes one learner's outputs from some trial on, given its weight before them. It returns the weight after them.
func (r Responses) forecastSteps(noise Noise, first int, outputs []float64, logWeight float64, steps Forecast) float64 {
	for k, output := range outputs {
		steps[k] = ForecastStep{LogWeight: logWeight, Mean: output}
		logWeight += noise.logLikelihood(r.misfitOf(noise, first+k, outputs[k:k+1]))
	}
	return logWeight
}

// A forecaster gathers an ensemble's forecast.
type forecaster struct {
	ensemble *ensemble
	forecast Forecast
}

func newForecaster(e *ensemble) *forecaster {
	f := &forecaster{e, make(Forecast, len(e.responses.Values)+1)}
	for t := range f.forecast {
		f.forecast[t].LogWeight = math.Inf(-1)
	}
	return f
}

func (f *forecaster) observe(s *stretch) {
	e := f.ensemble
	var own [longestStretch + 1]ForecastStep
	steps := own[:len(s.noises)]
	after := e.responses.forecastSteps(e.noise, s.first, s.outputs[:len(steps)], e.logLikelihood+s.logWeight, steps)
	if s.first+len(steps) == len(e.responses.Values) {
		steps = append(steps, ForecastStep{LogWeight: after})
	}
	f.forecast[s.first:][:len(steps)].Merge(steps)
}
