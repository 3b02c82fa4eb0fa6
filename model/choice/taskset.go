package choice

import (
	"context"
	_ "embed"
	"math"
	"slices"
	"time"

	"coinsweep/model"
	"coinsweep/model/random"
)

//go:embed task-set.yaml
var taskSetExample string

var onRuleTransfer = []string{"rule-transfer"}

// TaskSet learns rules from stimuli to actions, and which rule each context calls for.
var TaskSet = &model.Plain{
	About: describe(model.Info{
		Name:    "task-set",
		Summary: "Contexts share rules, so that a known rule transfers to a new context",
		Citation: "Collins AGE, Frank MJ (2013). Cognitive control over learning: creating, clustering, and generalizing task-set structure. " +
			"Psychological Review 120, 190–229.",
		Params: []model.Param{
			model.Number("concentration", 2, 0.001, 1000, "Prior weight of a blank task set in a new context, against one for each context that uses an old one").
				Free(model.Fit{Low: 0.1, High: 20, Scale: model.Log, Unless: "structure=flat"}),
			inverseTemperature(10),
			model.OneOf("structure", "Flat is the baseline, in which each context has a task set of its own", "clustered", "flat"),
		},
		Measures: []model.Measure{
			{Name: "transfer_accuracy", Summary: "Accuracy on each of a new context's first trials", Main: true, Tasks: onRuleTransfer,
				Step: "trial in the context", Index: "new context", Levels: []string{"known rule", "new rule"}},
			{Name: "transfer", Summary: "Mean accuracy over the first ten trials with the known rule, less that with the new one", Step: model.WholeRun, Main: true, Tasks: onRuleTransfer},
			{Name: "shown_context", Summary: "The trial's context, from 1; for store_runs", Tasks: onRuleTransfer},
			{Name: "shown_cue", Summary: "The trial's stimulus, from 1; for store_runs", Tasks: onRuleTransfer},
		},
		Example: taskSetExample,
	}, model.NewTask("rule-transfer", "Learn two rules in three contexts, then meet a new context with the commoner rule and one with a new rule",
		model.Count("training_repeats", 15, 1, 5000, "Trials of each stimulus in the first two contexts; the third has twice as many"),
		model.Count("transfer_repeats", 20, transferTrials/2, 5000, "Trials of each stimulus in each new context"))),
	Cost: func(setup model.Setup) model.Estimate {
		trials := len(setup.Task.Schedule)
		if trials == 0 {
			trials = 8*setup.Settings.Int("training_repeats") + 4*setup.Settings.Int("transfer_repeats")
		}
		return model.Estimate{Time: time.Duration(trials) * 250 * time.Nanosecond, Cells: trials}
	},
	Simulate: playRules,
}

const transferTrials, firstNewContext = 10, 4

// rules has the action that pays for each stimulus, in the contexts from 1 on.
var rules = [...][2]int{1: {1, 2}, {1, 2}, {3, 4}, {1, 2}, {2, 3}}

func ruleTransfer(settings model.Values, stream *random.Stream) model.Schedule {
	shuffled := func(repeats int, contexts ...int) (phase model.Schedule) {
		for _, context := range contexts {
			for stimulus, action := range rules[context] {
				phase = append(phase, model.Trial{Kind: model.Outcome, Context: uint8(context), Cue: stimulus + 1, Options: 4, Pays: model.Set(0).With(action)})
			}
		}
		phase = slices.Repeat(phase, repeats)
		random.Shuffle(stream, phase)
		return phase
	}
	return append(shuffled(settings.Int("training_repeats"), 1, 2, 3, 3), shuffled(settings.Int("transfer_repeats"), 4, 5)...)
}

func playRules(ctx context.Context, setup model.Setup, seed random.Seed, record *model.Record) error {
	if schedule := setup.Task.Schedule; schedule != nil {
		return play(ctx, newClusterer(setup.Values, schedule), schedule, setup, seed, record, func(int, []float64) {})
	}
	schedule := ruleTransfer(setup.Settings, seed.For("task").Stream())
	var inNewContext [2][]float64
	err := play(ctx, newClusterer(setup.Values, schedule), schedule, setup, seed, record, func(t int, probabilities []float64) {
		trial := schedule[t]
		accuracy := probabilities[trial.Pays.Largest()-1]
		record.Add("accuracy", t+1, 0, accuracy)
		record.Add("shown_context", t+1, 0, float64(trial.Context))
		record.Add("shown_cue", t+1, 0, float64(trial.Cue))
		if k := int(trial.Context) - firstNewContext; k >= 0 {
			inNewContext[k] = append(inNewContext[k], accuracy)
		}
	})
	var gap float64
	for t, known := range inNewContext[0] {
		if record.SetAll("transfer_accuracy", t+1, known, inNewContext[1][t]); t < transferTrials {
			gap += known - inNewContext[1][t]
		}
	}
	record.Set("transfer", gap/transferTrials)
	return err
}

// An estimate is a Beta distribution over a reward rate, less its uniform prior.
type estimate struct{ rewards, trials float64 }

func (e estimate) mean() float64 { return (e.rewards + 1) / (e.trials + 2) }

type clusterer struct {
	concentration float64
	flat          bool
	stimuli       int
	// sets has an estimate for each task set, stimulus and action.
	sets [][][model.MaxSet]estimate
	// beliefs has each context's probabilities of the task sets that there were once it had come.
	beliefs [1 + model.MaxCues][]float64
}

func newClusterer(v model.Values, schedule model.Schedule) *clusterer {
	return &clusterer{concentration: v.Get("concentration"), flat: v.Text("structure") == "flat", stimuli: 1 + schedule.Cues()}
}

// meet gives a new context a blank task set, and the old ones in proportion to their popularity.
func (l *clusterer) meet(context uint8) {
	belief := append(make([]float64, len(l.sets)), l.concentration)
	for _, other := range l.beliefs {
		for set := 0; set < len(other) && !l.flat; set++ {
			belief[set] += other[set]
		}
	}
	normalise(belief)
	l.beliefs[context], l.sets = belief, append(l.sets, make([][model.MaxSet]estimate, l.stimuli))
}

// likeliest returns the estimates for a trial's stimulus, in the most probable task set of its context.
func (l *clusterer) likeliest(trial *model.Trial) *[model.MaxSet]estimate {
	belief := l.beliefs[trial.Context]
	return &l.sets[slices.Index(belief, slices.Max(belief))][trial.Cue]
}

func (l *clusterer) values(trial *model.Trial, into []float64) {
	if l.beliefs[trial.Context] == nil {
		l.meet(trial.Context)
	}
	estimates := l.likeliest(trial)
	for action := range into {
		into[action] = estimates[action].mean()
	}
}

func (l *clusterer) learn(trial *model.Trial, action int, reward float64) {
	belief := l.beliefs[trial.Context]
	for set := range belief {
		belief[set] = float64(belief[set] * math.Abs(1-reward-l.sets[set][trial.Cue][action].mean()))
	}
	normalise(belief)
	e := &l.likeliest(trial)[action]
	e.rewards, e.trials = e.rewards+reward, e.trials+1
}
