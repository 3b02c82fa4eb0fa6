package likelihood

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"coinsweep/model"
	"coinsweep/model/coin"
	"coinsweep/model/conditioning"
	"coinsweep/model/likelihood/exacttest"
	"coinsweep/model/modeltest"
	"coinsweep/model/random"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func seedOf(n int) random.Seed { return random.Seed{}.For(strconv.Itoa(n)) }

func samplerOf(m model.Model, schedule model.Schedule, params []string, measures ...string) *Sampler {
	prepare := func(values model.Values, measures []string) (model.Simulation, error) {
		return m.Prepare(model.Setup{Values: values, Task: model.Task{Schedule: schedule}, Measures: measures})
	}
	return NewSampler(prepare, must(m.Info().ValuesOf(params)), measures)
}

// pooled returns the estimate of some ensembles, whose seeds are numbered from first.
func pooled(t *testing.T, s *Sampler, responses []float64, first, ensembles, size int) (total Estimate) {
	for k := range ensembles {
		total = total.Merge(must(s.Score(t.Context(), Responses{Values: responses}, seedOf(first+k), size, nil)))
	}
	return total
}

// randomCase returns blocks of perturbed, channel and clamp trials, and a simulated person who missed some of the trials.
func randomCase(n, trials int) (schedule model.Schedule, responses []float64) {
	stream := seedOf(n).Stream()
	for len(schedule) < trials {
		trial := model.Trial{Kind: model.TrialKind(stream.Below(3)), Size: stream.Between(-1, 1)}
		if trial.Kind == model.Clamp {
			trial.Size /= 10
		}
		schedule = append(schedule, slices.Repeat([]model.Trial{trial}, 1+stream.Below(40))...)
	}
	schedule = schedule[:trials]
	responses = exacttest.Simulate(schedule, stream)
	missed := stream.Between(0, 0.7)
	for t := range responses {
		if stream.Chance(missed) {
			responses[t] = math.NaN()
		}
	}
	return schedule, responses
}

func TestAnyScheduleGivesTheExactLikelihood(t *testing.T) {
	for n, trials := range []int{1, 2, 3, 4, 17, 100, 100, 300, 300, 2000} {
		schedule, responses := randomCase(n, trials)
		got := pooled(t, samplerOf(coin.Model{}, schedule, exacttest.Params()), responses, 0, 4, 128)
		modeltest.Near(t, strconv.Itoa(trials)+" trials", got.LogLikelihood(), exacttest.Solve(schedule, responses, 1).LogLikelihood, 0.5)
	}
}

// The logarithm of a small ensemble's estimate is too low, but the mean of the estimates themselves is right.
func TestSmallEnsemblesHaveNoBias(t *testing.T) {
	schedule, responses := randomCase(5, 60)
	sampler := samplerOf(coin.Model{}, schedule, exacttest.Params())
	for _, size := range []int{1, 4, 12} {
		got := pooled(t, sampler, responses, 0, 24_000/size, size)
		modeltest.Near(t, "ensembles of "+strconv.Itoa(size), got.LogLikelihood(), exacttest.Solve(schedule, responses, 1).LogLikelihood, 4*got.StandardError())
		modeltest.Below(t, "their standard error", got.StandardError(), 0.1)
	}
}

func TestTheExactCaseOverTwentySeeds(t *testing.T) {
	c := readCase("one-context")
	exact := exacttest.Solve(c.schedule, c.responses, 1).LogLikelihood
	modeltest.Near(t, "the Kalman filter's value", exact, c.want, 0.005)
	sampler := samplerOf(coin.Model{}, c.schedule, exacttest.Params())
	var errors, variances []float64
	for seed := range 20 {
		got := pooled(t, sampler, c.responses, 8*seed, 8, 128)
		errors = append(errors, got.LogLikelihood()-exact)
		variances = append(variances, got.StandardError()*got.StandardError())
	}
	modeltest.Near(t, "the mean error", stat.Mean(errors, nil), 0, 0.3)
	modeltest.Between(t, "the standard error over the spread", math.Sqrt(stat.Mean(variances, nil))/stat.StdDev(errors, nil), 1/1.5, 1.5)
}

// compareBeliefs checks means and spreads in each quarter of the trials, since resampling harms the early trials most.
func compareBeliefs(t *testing.T, got, want []exacttest.Belief) {
	t.Helper()
	for first := 1; first < len(want); first += len(want) / 4 {
		var distances, ratios []float64
		for k := first; k < min(first+len(want)/4, len(want)); k++ {
			distances = append(distances, math.Abs(got[k].Mean-want[k].Mean)/math.Sqrt(want[k].Variance))
			ratios = append(ratios, math.Sqrt(got[k].Variance/want[k].Variance))
		}
		modeltest.Below(t, "the error of the mean, in standard deviations", stat.Mean(distances, nil), 0.2)
		modeltest.Near(t, "the spread over the exact spread", stat.Mean(ratios, nil), 1, 0.05)
	}
}

func TestReplayedRunsFollowTheExactSmoother(t *testing.T) {
	c := readCase("one-context")
	sampler := samplerOf(coin.Model{}, c.schedule, exacttest.Params(), "motor_output")
	exact := exacttest.Solve(c.schedule, c.responses, 1)
	outputs := make([][]float64, len(c.schedule))
	var weights []float64
	for k := range 8 {
		first := len(weights)
		score := must(sampler.Score(t.Context(), Responses{Values: c.responses}, seedOf(k), 128, func(series []model.Series, share float64) error {
			for trial, output := range series[0].Values {
				outputs[trial] = append(outputs[trial], output)
			}
			weights = append(weights, share)
			return nil
		}))
		for run := first; run < len(weights); run++ {
			weights[run] *= math.Exp(score.LogLikelihood() - exact.LogLikelihood)
		}
		if score != pooled(t, sampler, c.responses, k, 1, 128) {
			t.Error("recording changed the score")
		}
	}
	got := make([]exacttest.Belief, len(outputs))
	for trial := range got {
		got[trial].Mean, got[trial].Variance = stat.PopMeanVariance(outputs[trial], weights)
	}
	compareBeliefs(t, got, exact.Smoothed)
}

// A replay that strayed from its lineage would not have the outputs that the ensemble weighed.
func TestAReplayRepeatsItsLearnersRun(t *testing.T) {
	c := readCase("cued-m10")
	responses := Responses{Values: c.responses[:150]}
	sampler := samplerOf(coin.Model{}, c.schedule[:150], append(c.params, "particles=20"), "motor_output", "responsibility")
	e := must(sampler.guided(t.Context(), responses, seedOf(1), 16))
	e.traced = true
	must(0, e.run(t.Context()))
	recorder, copied := must(sampler.recorders.take()), false
	for _, m := range e.members {
		must(0, m.lineage.replay(t.Context(), recorder, len(m.lineage.noises)))
		modeltest.Near(t, "the replay's log-likelihood", responses.LogLikelihood(e.noise, recorder.Series()[0].Values), e.noise.logLikelihood(m.misfit), 1e-9)
		copied = copied || m.lineage.parent != nil
	}
	if !copied {
		t.Error("no learner was a copy")
	}
}

func TestAForecastFollowsTheExactFilter(t *testing.T) {
	c := readCase("one-context")
	sampler, exact := samplerOf(coin.Model{}, c.schedule, exacttest.Params()), exacttest.Solve(c.schedule, c.responses, 1)
	forecast := must(sampler.Forecast(t.Context(), Responses{Values: c.responses}, seedOf(1), 256))
	forecast.Merge(must(sampler.Forecast(t.Context(), Responses{Values: c.responses}, seedOf(2), 256)))
	var got []exacttest.Belief
	var distances []float64
	for trial, want := range exact.Trials {
		got = append(got, exacttest.Belief{Mean: forecast[trial].Mean, Variance: forecast[trial].Variance})
		distances = append(distances, math.Abs(forecast.LogLikelihood(trial)-want))
	}
	compareBeliefs(t, got, exact.Forecast)
	modeltest.Below(t, "the error of a trial's log-likelihood", stat.Mean(distances, nil), 0.03)
}

func TestLaterResponsesChangeNoBitOfAForecast(t *testing.T) {
	c := readCase("savings-e3")
	sampler := samplerOf(coin.Model{}, c.schedule[:100], append(c.params, "particles=16"))
	want := must(sampler.Forecast(t.Context(), Responses{Values: c.responses[:100]}, seedOf(1), 32))
	for first := 60; first < 70; first++ {
		changed := slices.Clone(c.responses[:100])
		for trial := first; trial < len(changed); trial++ {
			changed[trial] = -1
		}
		got := must(sampler.Forecast(t.Context(), Responses{Values: changed}, seedOf(1), 32))
		if !reflect.DeepEqual(got[:first+1], want[:first+1]) || got[first+1] == want[first+1] {
			t.Errorf("the response on trial %d must change the forecast of the next trial, and of no earlier one", first+1)
		}
	}
}

// With few particles latent-cause is random enough, and with few responses independent runs are exact enough.
func TestEnsemblesAgreeWithIndependentRunsOfLatentCause(t *testing.T) {
	var schedule model.Schedule
	var responses []float64
	for k := range 24 {
		schedule = append(schedule, model.Trial{Kind: model.Outcome, Size: float64(k / 6 % 2), Stimuli: 1, Context: uint8(1 + k/12)})
		responses = append(responses, 0.3+0.1*float64(k%4))
	}
	for name, params := range map[string][]string{"given noise": {"sigma_response_noise=0.15"}, "each run's best noise": nil} {
		sampler := samplerOf(conditioning.LatentCause, schedule, append(params, "particles=2", "concentration=2"))
		simulation := must(sampler.learners.prepare(sampler.learners.values, []string{"response"}))
		var want Estimate
		for run := range 100_000 {
			outputs := must(simulation.Run(t.Context(), seedOf(run)))[0].Values
			want = want.Merge(EstimateOf(Responses{Values: responses}.LogLikelihood(sampler.noise, outputs), 1))
		}
		got := pooled(t, sampler, responses, 0, 100, 128)
		modeltest.Near(t, name, got.LogLikelihood(), want.LogLikelihood(), 0.1)
	}
}
