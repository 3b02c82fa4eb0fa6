// Package exacttest owns the case in which COIN's likelihood is known exactly, for tests.
//
// With one context and fixed dynamics, the learner is a Kalman filter whose gains K[t] do not depend on the data.
// Its output obeys u[t+1] = a·(u[t] + K[t]·(error[t] + v[t])), where v is the feedback's noise, and a response
// is u[t] plus motor noise. That is linear and Gaussian, so a second Kalman filter gives the likelihood.
package exacttest

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"coinsweep/model"
	"coinsweep/model/random"
)

const retention, processNoise, sensoryNoise = 0.97, 0.04, 0.03

// MotorNoise is the case's sigma_motor_noise.
const MotorNoise = 0.12

// Params returns the case's values, as name=value. All particles would be the same, so there is one.
func Params() []string {
	return []string{
		"max_contexts=1", "dynamics=fixed", "particles=1", fmt.Sprint("prior_mean_retention=", retention),
		fmt.Sprint("sigma_process_noise=", processNoise), fmt.Sprint("sigma_motor_noise=", MotorNoise),
	}
}

// A step is u[t+1] = slope·u[t] + offset + spread·(a standard normal value).
type step struct{ slope, offset, spread float64 }

func steps(schedule model.Schedule) (list []step) {
	const process, feedback = processNoise * processNoise, sensoryNoise*sensoryNoise + MotorNoise*MotorNoise
	variance := process / (1 - retention*retention)
	for _, trial := range schedule {
		gain := variance / (variance + feedback)
		if trial.Kind == model.Channel {
			gain = 0
		}
		s := step{retention, retention * gain * trial.Size, retention * gain * math.Sqrt(feedback)}
		if trial.Kind == model.Perturbed {
			s.slope *= 1 - gain // a clamp's error does not shrink as the output grows
		}
		list = append(list, s)
		variance = retention*retention*(1-gain)*variance + process
	}
	return list
}

// Simulate returns one person's response on every trial.
func Simulate(schedule model.Schedule, stream *random.Stream) (responses []float64) {
	var output float64
	for _, s := range steps(schedule) {
		responses = append(responses, output+MotorNoise*stream.Normal())
		output = s.slope*output + s.offset + s.spread*stream.Normal()
	}
	return responses
}

// A Belief is a Gaussian distribution of the output on one trial.
type Belief struct{ Mean, Variance float64 }

// A Solution holds the exact answers for some responses.
type Solution struct {
	LogLikelihood float64
	// Trials has each response's log-likelihood given the earlier responses.
	Trials []float64
	// Forecast is given the earlier responses, and Smoothed is given all of them.
	Forecast, Smoothed []Belief
}

// Solve takes the mean responses of some people who had the same schedule. NaN stands for no response.
func Solve(schedule model.Schedule, responses []float64, people float64) (s Solution) {
	list := steps(schedule)
	var belief Belief
	for t, response := range responses {
		s.Forecast = append(s.Forecast, belief)
		var own float64
		if !math.IsNaN(response) {
			total := belief.Variance + MotorNoise*MotorNoise/people
			own = distuv.Normal{Mu: belief.Mean, Sigma: math.Sqrt(total)}.LogProb(response)
			gain := belief.Variance / total
			belief = Belief{belief.Mean + gain*(response-belief.Mean), (1 - gain) * belief.Variance}
		}
		s.LogLikelihood += own
		s.Trials = append(s.Trials, own)
		s.Smoothed = append(s.Smoothed, belief)
		next := list[t]
		belief = Belief{next.slope*belief.Mean + next.offset, next.slope*next.slope*belief.Variance + next.spread*next.spread/people}
	}

	// The backward pass of Rauch, Tung & Striebel (1965).
	for t, filtered := range slices.Backward(s.Smoothed[:len(responses)-1]) {
		if filtered.Variance > 0 {
			forecast, later := s.Forecast[t+1], s.Smoothed[t+1]
			gain := filtered.Variance * list[t].slope / forecast.Variance
			s.Smoothed[t] = Belief{filtered.Mean + gain*(later.Mean-forecast.Mean), filtered.Variance + gain*gain*(later.Variance-forecast.Variance)}
		}
	}
	return s
}
