package coin

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"coinsweep/model"
	"coinsweep/model/vec"
)

// These tests hold each step against the formulas in docs/coin.md, in float64 and with raw sums.

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v within %.2g", what, got, want, tolerance)
	}
}

func hasMoments(t *testing.T, what string, draws []float64, mean, variance float64) {
	t.Helper()
	n := float64(len(draws))
	near(t, "the mean of "+what, stat.Mean(draws, nil), mean, 4.5*math.Sqrt(variance/n))
	near(t, "the variance of "+what, stat.Variance(draws, nil), variance, 4.5*variance*math.Sqrt(2/n))
}

// mixedSchedule has every kind of trial, and a cue that first comes late.
func mixedSchedule(trials int, size float64) model.Schedule {
	source, cues, schedule := rand.New(rand.NewPCG(1, 2)), model.CueNumbers{}, make(model.Schedule, trials)
	for t := range schedule {
		schedule[t] = model.Trial{
			Kind: model.TrialKind(max(source.IntN(6)-3, 0)), Size: size * float64(t/7%3-1),
			Cue: cues.Number([]string{"", "tone", "light", "late"}[source.IntN(3+2*t/trials)]), Stationary: source.IntN(10) == 0,
		}
	}
	return schedule
}

func started(setup model.Setup) *learner {
	l := newLearner(setup)
	l.restart(seedOf(1))
	return l
}

func TestOneContextWithFixedDynamicsIsAKalmanFilter(t *testing.T) {
	const retention, process, feedback = 0.9, 0.05 * 0.05, 0.03*0.03 + 0.0182*0.0182
	schedule := mixedSchedule(200, 1)
	got := simulate(t, newSetup(schedule, settings{
		"max_contexts": "1", "sigma_process_noise": "0.05", "zero_clamp": "feedback",
		"prior_mean_retention": "0.9", "dynamics": "fixed", "prior_precision_retention": "1", "prior_precision_drift": "1",
	}, "motor_output", "state_feedback", "kalman_gain_cstar1"), 1)
	mean, variance, seen := 0.0, process/(1-retention*retention), got["state_feedback"]
	var noise []float64
	for k, trial := range schedule {
		mean, variance = retention*mean, retention*retention*variance+process
		gain := variance / (variance + feedback)
		near(t, "the output", got["motor_output"][k][0], mean, 1e-4)
		near(t, "the gain", got["kalman_gain_cstar1"][k][0], gain, 1e-5)
		if trial.Kind != model.Channel {
			noise = append(noise, seen[0][0]-trial.Size-map[model.TrialKind]float64{model.Clamp: mean}[trial.Kind])
			mean, variance, seen = mean+gain*(seen[0][0]-mean), (1-gain)*variance, seen[1:]
		}
	}
	hasMoments(t, "the feedback's noise", noise, 0, feedback)
}

func TestAZeroClampIsAChannelTrialByDefault(t *testing.T) {
	run := func(last model.TrialKind, variant string) [][]float64 {
		schedule := model.Schedule{{Size: 1}, {Size: 1}, {Kind: last}, {Kind: model.Channel}}
		return simulate(t, newSetup(schedule, settings{"zero_clamp": variant}, "motor_output"), 2)["motor_output"]
	}
	if channel := run(model.Channel, ""); !sameBits(run(model.Clamp, ""), channel) || sameBits(run(model.Clamp, "feedback"), channel) {
		t.Error("a zero clamp must equal a channel trial, except with zero_clamp: feedback")
	}
}

// slotsOf returns, for this trial, the prior and the joint density of each of a particle's slots.
func slotsOf(b *block, i vec.Lane, s *shared) (priors, joints []float64) {
	known := int(b.contexts[i])
	n := min(known+1, int(s.maxContexts))
	transitions, global, cues := mat.NewDense(n, n, nil), make([]float64, n), make([]float64, len(b.cueWeights))
	for j := range n {
		global[j] = float64(b.slot(i, j).globalWeight[i])
	}
	for k := range cues {
		cues[k] = float64(b.cueWeights[k][i])
	}
	for from := range n {
		row := transitions.RawRowView(from)
		floats.ScaleTo(row, float64(s.alphaContext)/floats.Sum(global), global)
		row[from] += float64(s.stickiness + b.slot(i, from).stays[i])
		for to := range known {
			row[to] += float64(b.context[to].arrivals[from][i])
		}
		floats.Scale(1/floats.Sum(row), row)
	}
	var reach mat.Dense
	reach.Pow(transitions, map[bool]int{false: 1, true: 1 << 24}[s.stationary])
	for j, prior := range reach.RawRowView(int(b.current[i])) {
		c := b.slot(i, j)
		if s.cued {
			prior *= (float64(s.alphaCue)*cues[s.cue]/floats.Sum(cues) + float64(c.cues[s.cue][i])) / float64(s.alphaCue+c.cueTotal[i])
		}
		retention, drift, process := float64(c.retention[i]), float64(c.drift[i]), float64(s.processVariance)
		state, variance := retention*float64(c.mean[i])+drift, retention*retention*float64(c.variance[i])+process
		if j == known {
			state, variance = drift/(1-retention), process/(1-retention*retention)
		}
		joint := prior
		if s.hasFeedback {
			joint *= distuv.Normal{Mu: state + float64(c.bias[i]), Sigma: math.Sqrt(variance + float64(s.feedbackVariance))}.Prob(float64(s.feedback))
		}
		priors, joints = append(priors, prior), append(joints, joint)
	}
	return priors, joints
}

func TestPriorsResponsibilitiesAndWeights(t *testing.T) {
	// With these gammas no weight falls below its floor.
	l := started(newSetup(mixedSchedule(80, 0.3), settings{"infer_bias": "true", "max_contexts": "4", "gamma_context": "1", "gamma_cue": "1", "sigma_process_noise": "0.02"}))
	s := &l.shared
	for k, trial := range l.schedule {
		if k > 0 { // a learner starts with the first trial's prediction made
			l.expect(trial)
		}
		s.feedback = float32(trial.Size)
		weigh(l.blocks, s)
		for k := range l.size {
			b, i := l.locate(k)
			priors, joints := slotsOf(b, i, s)
			for j := range priors {
				near(t, "a predicted probability", float64(b.slot(i, j).prior[i]/b.priorTotal[i]), priors[j]/floats.Sum(priors), 1e-4)
				near(t, "a responsibility", float64(b.slot(i, j).likelihood[i]/b.likelihoodTotal[i]), joints[j]/floats.Sum(joints), 1e-4)
			}
			constant := map[bool]float64{true: math.Log(2*math.Pi) / 2}[s.hasFeedback]
			near(t, "a log weight", float64(b.logWeight[i])-constant, math.Log(floats.Sum(joints)), 1e-3)
		}
		if err := l.resample(&l.population, s, 0.5); err != nil {
			t.Fatal(err)
		}
		learn(l.blocks, s)
	}
}

func TestEveryTrialIsCountedInEveryParticle(t *testing.T) {
	l := started(newSetup(mixedSchedule(120, 1), nil))
	var cued float64
	for k, trial := range l.schedule {
		if err := l.Advance(0); err != nil {
			t.Fatal(err)
		}
		cued += float64(min(trial.Cue, 1))
		for particle := range l.size {
			b, i := l.locate(particle)
			var transitions, cues float32
			for _, c := range b.context {
				transitions += c.stays[i]
				for _, arrivals := range c.arrivals {
					transitions += arrivals[i]
				}
				for _, seen := range c.cues {
					cues += seen[i]
				}
				near(t, "fromCurrent", float64(c.fromCurrent[i]), float64(c.arrivals[b.current[i]][i]), 0)
			}
			near(t, "the number of transitions", float64(transitions), float64(k+1), 0)
			near(t, "the number of cues", float64(cues), cued, 0)
			// The first context's states are drawn on every later trial, whether or not it is active.
			near(t, "the number of sampled states", float64(b.context[0].samples[i]), float64(k), 0)
		}
	}
}

func TestResamplingIsSystematic(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for _, size := range []string{"1", "15", "16", "100", "1001"} {
		l := started(newSetup(mixedSchedule(1, 1), settings{"particles": size}))
		weights, copies := make([]float64, l.size), make([]float64, l.size)
		l.blocks[len(l.blocks)-1].logWeight.Fill(impossible)
		for k := range weights {
			b, i := l.locate(k)
			b.logWeight[i], b.novel.drift[i] = 2*float32(source.NormFloat64()), float32(k)
			weights[k] = math.Exp(float64(b.logWeight[i]))
		}
		if err := l.resample(&l.population, &l.shared, source.Float32()); err != nil {
			t.Fatal(err)
		}
		for k := range weights {
			b, i := l.locate(k)
			copies[int(b.novel.drift[i])]++
		}
		for k, weight := range weights {
			near(t, "a particle's copies", copies[k], weight/floats.Sum(weights)*float64(l.size), 1)
		}
	}
}

const manyDraws = 50_000

func TestSampledStates(t *testing.T) {
	const retention, drift, bias, mean, variance, feedback = 0.8, 0.02, 0.1, 0.4, 0.003, 0.7
	l := started(newSetup(mixedSchedule(1, 1), settings{"sigma_process_noise": "0.04"}))
	b, s, c := &l.blocks[0], &l.shared, &l.blocks[0].context[0]
	c.retention[0], c.drift[0], c.bias[0], s.feedback = retention, drift, bias, feedback
	q, r := float64(s.processVariance), float64(s.feedbackVariance)
	for observed, precision := range map[bool]float64{false: 0, true: 1 / r} {
		predicted, spread := retention*mean+drift, retention*retention*variance+q
		gain, smoother, step := spread*precision/(spread*precision+1), retention*variance/spread, 1/(1/q+precision)
		var befores, residuals []float64
		for range manyDraws {
			before, after := b.drawStates(0, s, c, mean, variance, observed)
			befores = append(befores, float64(before))
			residuals = append(residuals, float64(after)-step*((retention*float64(before)+drift)/q+(feedback-bias)*precision))
		}
		hasMoments(t, "the last state", befores, mean+smoother*gain*(feedback-bias-predicted), variance-smoother*smoother*gain*spread)
		hasMoments(t, "this state, given the last", residuals, 0, step)
	}
}

func TestPosteriorsOfDynamicsAndBias(t *testing.T) {
	const steps, priorMean, retentionPrecision, driftPrecision, biasPrecision = 30, 0.6, 400, 3000, 4900
	l := started(newSetup(mixedSchedule(1, 1), settings{"sigma_process_noise": "0.1", "infer_bias": "true",
		"prior_mean_retention": "0.6", "prior_precision_retention": "400", "prior_precision_drift": "3000"}))
	b, s, c, source := &l.blocks[0], &l.shared, &l.blocks[0].context[0], rand.New(rand.NewPCG(1, 2))
	q, r := float64(s.processVariance), float64(s.feedbackVariance)
	precision, weighted := mat.NewSymDense(2, []float64{retentionPrecision, 0, 0, driftPrecision}), mat.NewVecDense(2, []float64{retentionPrecision * priorMean, 0})
	var misses float64
	for range steps {
		before := 1 + 0.2*source.NormFloat64()
		after, regressors := 0.5*before+0.05+0.1*source.NormFloat64(), mat.NewVecDense(2, []float64{before, 1})
		c.addToSums(0, s, float32(before), float32(after), true, true)
		precision.SymRankOne(precision, 1/q, regressors)
		weighted.AddScaledVec(weighted, after/q, regressors)
		misses += float64(s.feedback) - after
	}
	var covariance mat.Dense
	if err := covariance.Inverse(precision); err != nil {
		t.Fatal(err)
	}
	var mean mat.VecDense
	mean.MulVec(&covariance, weighted)

	var retentions, drifts, sums, biases []float64
	for range manyDraws {
		b.redrawDynamics(0, s, c)
		b.redrawBias(0, s, c)
		retentions, drifts = append(retentions, float64(c.retention[0])), append(drifts, float64(c.drift[0]))
		sums, biases = append(sums, float64(c.retention[0]+c.drift[0])), append(biases, float64(c.bias[0]))
	}
	hasMoments(t, "retention", retentions, mean.AtVec(0), covariance.At(0, 0))
	hasMoments(t, "drift", drifts, mean.AtVec(1), covariance.At(1, 1))
	hasMoments(t, "their sum", sums, mat.Sum(&mean), mat.Sum(&covariance))
	hasMoments(t, "bias", biases, misses/r/(biasPrecision+steps/r), 1/(biasPrecision+steps/r))
}
