package choice

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"time"

	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/model/random"
)

//go:embed contextual-bandit.yaml
var banditExample string

const arms = 2

// Bandit infers which hidden context a two-armed bandit is in. With one context it is the delta rule.
var Bandit = &model.Plain{
	About: describe(model.Info{
		Name:    "contextual-bandit",
		Summary: "Contextual inference in decisions: each hidden context has its own reward rates",
		Citation: "Heald JB, Lengyel M, Wolpert DM (2023). Contextual inference in learning and memory. " +
			"Trends in Cognitive Sciences 27, 43–64.",
		Params: []model.Param{
			model.Count("contexts", 2, 1, 10, "Contexts that the learner can tell apart; 1 is the baseline, a plain delta rule"),
			model.Number("learning_rate", 0.1, 0, 1, "Share of the error that a fully responsible context learns").
				Free(model.Fit{Low: 0.001, High: 1, Scale: model.Logit, Floor: 0.01}),
			model.Number("switch_probability", 0.03, 1e-6, 0.5, "The chance that the learner gives a change of context on each trial").
				Free(model.Fit{Low: 0.001, High: 0.5, Scale: model.Log, Unless: "contexts=1"}),
			inverseTemperature(8),
		},
		Measures: []model.Measure{
			{Name: "recovery", Summary: "Mean accuracy over the ten trials after a reversal", Step: "reversal", Main: true, Tasks: []string{"reversal-bandit"}},
			{Name: "responsibility", Summary: "The probability of each context, after the reward", Index: "hidden context"},
		},
		Example: banditExample,
	}, model.NewTask("reversal-bandit", "Choose between two arms, the better of which changes without warning",
		model.Count("reversals", 8, 1, 100, "Changes of the better arm"),
		model.Count("block_trials", 40, recoveryTrials, 900, "Trials between two of them"),
		model.Number("reward_probability", 0.8, 0.5, 1, "Chance that the better arm pays; the other has the rest"))),
	Cost: func(setup model.Setup) model.Estimate {
		trials := len(setup.Task.Schedule)
		if trials == 0 {
			trials = (1 + setup.Settings.Int("reversals")) * setup.Settings.Int("block_trials")
		}
		return model.Estimate{Time: time.Duration(trials) * 150 * time.Nanosecond, Cells: trials}
	},
	Check: func(setup model.Setup) error {
		if s := setup.Task.Schedule; len(s) > 0 && s[0].Options != arms {
			return fmt.Errorf("the bandit has two arms, and the choices have %d different values; under data, write options: with the two that are not missed trials", s[0].Options)
		}
		return nil
	},
	Simulate: playBandit,
}

const recoveryTrials = 10

func playBandit(ctx context.Context, setup model.Setup, seed random.Seed, record *model.Record) error {
	l, schedule := newInferrer(setup.Values), setup.Task.Schedule
	var best []int
	if schedule == nil {
		schedule, best = reversals(setup.Settings, seed.For("task").Stream())
	}
	var recovery float64
	return play(ctx, l, schedule, setup, seed, record, func(t int, probabilities []float64) {
		if record.SetAll("responsibility", t+1, l.responsibility...); best == nil {
			return
		}
		block, accuracy := setup.Settings.Int("block_trials"), probabilities[best[t]]
		if record.Add("accuracy", t+1, 0, accuracy); t%block == 0 {
			recovery = 0
		}
		if recovery += accuracy; t >= block && t%block == recoveryTrials-1 {
			record.Add("recovery", t/block, 0, recovery/recoveryTrials)
		}
	})
}

// reversals draws what both arms would pay on each trial, and also returns the better one.
func reversals(settings model.Values, stream *random.Stream) (schedule model.Schedule, best []int) {
	chance, better := settings.Get("reward_probability"), stream.Below(arms)
	for range 1 + settings.Int("reversals") {
		for range settings.Int("block_trials") {
			trial := model.Trial{Kind: model.Outcome, Options: arms}
			for k, arm := range [arms]int{better, 1 - better} {
				if stream.Chance(chance) == (k == 0) {
					trial.Pays = trial.Pays.With(arm + 1)
				}
			}
			schedule, best = append(schedule, trial), append(best, better)
		}
		better = 1 - better
	}
	return schedule, best
}

type inferrer struct {
	learningRate, switching float64
	rates                   [][arms]float64
	// predicted has the contexts' probabilities before the reward, and responsibility after it.
	predicted, responsibility []float64
}

func newInferrer(v model.Values) *inferrer {
	n := v.Int("contexts")
	l := &inferrer{v.Get("learning_rate"), v.Get("switch_probability"), slices.Repeat([][arms]float64{{0.5, 0.5}}, n), make([]float64, n), make([]float64, n)}
	l.responsibility[0] = 1
	return l
}

func (l *inferrer) values(_ *model.Trial, into []float64) {
	clear(into)
	others := float64(len(l.rates) - 1)
	for c, was := range l.responsibility {
		if l.predicted[c] = 1; others > 0 {
			l.predicted[c] = fmath.MulAdd(was, 1-l.switching, (1-was)*l.switching/others)
		}
		for arm, rate := range l.rates[c] {
			into[arm] = fmath.MulAdd(l.predicted[c], rate, into[arm])
		}
	}
	copy(l.responsibility, l.predicted) // until a reward says more
}

func (l *inferrer) learn(_ *model.Trial, arm int, reward float64) {
	const leastLikelihood = 1e-9 // a rate can reach 0 or 1
	for c, rates := range l.rates {
		l.responsibility[c] = float64(l.predicted[c] * max(math.Abs(1-reward-rates[arm]), leastLikelihood))
	}
	normalise(l.responsibility)
	for c, responsibility := range l.responsibility {
		rate := &l.rates[c][arm]
		*rate = fmath.MulAdd(l.learningRate*responsibility, reward-*rate, *rate)
	}
}
