// Package rates owns the linear state-space models: states that each keep a
// share of themselves and learn a share of the error.
package rates

import (
	"context"
	"time"

	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/model/random"
)

// Model is a learner whose output is the sum of its states.
type Model struct {
	info model.Info
	// prefixes starts the names of each state's two parameters.
	prefixes []string
}

// Single is the single-rate model.
var Single = newModel(model.Info{
	Name:    "single-rate",
	Summary: "One state that decays and learns from error",
	Citation: "Thoroughman KA, Shadmehr R (2000). Learning of action through adaptive combination of " +
		"motor primitives. Nature 407, 742–747.",
	Params: []model.Param{
		share("retention", 0.99, "Share of the state that is kept from one trial to the next"),
		share("learning_rate", 0.1, "Share of the error that is learned"),
	},
}, "")

// Dual is the dual-rate model.
var Dual = newModel(model.Info{
	Name:    "dual-rate",
	Summary: "A fast state that learns and forgets quickly, beside a slow one",
	Citation: "Smith MA, Ghazizadeh A, Shadmehr R (2006). Interacting adaptive processes with different " +
		"timescales underlie short-term motor learning. PLoS Biology 4, e179.",
	Params: []model.Param{
		share("fast_retention", 0.59, "Share of the fast state that is kept from one trial to the next"),
		share("fast_learning_rate", 0.21, "Share of the error that the fast state learns"),
		share("slow_retention", 0.992, "Share of the slow state that is kept from one trial to the next"),
		share("slow_learning_rate", 0.02, "Share of the error that the slow state learns"),
	},
}, "fast_", "slow_")

func share(name string, byDefault float64, summary string) model.Param {
	return model.Param{Name: name, Kind: model.Real, Default: byDefault, Max: 1, Summary: summary}
}

func newModel(info model.Info, prefixes ...string) *Model {
	info.Version, info.Deterministic, info.ReadsSchedules = 1, true, true
	info.Tasks = model.AdaptationTasks()
	info.Measures = []model.Measure{{Name: "motor_output", Summary: "The sum of the states, before the trial's update"}}
	info.Noise = "sigma_motor_noise"
	info.Params = append(info.Params, model.Param{
		Name: info.Noise, Kind: model.Real, Default: model.Unset, Min: 1e-6, Max: 100,
		Summary: "Standard deviation of the residuals; if unset, each participant's best value",
	})
	return &Model{info: info, prefixes: prefixes}
}

// Info implements model.Model.
func (m *Model) Info() *model.Info { return &m.info }

// Estimate implements model.Model.
func (m *Model) Estimate(setup model.Setup) model.Estimate {
	trials := len(setup.Task.Schedule)
	return model.Estimate{Time: time.Duration(trials) * 10 * time.Nanosecond, Cells: trials}
}

// Prepare implements model.Model.
func (m *Model) Prepare(setup model.Setup) (model.Simulation, error) {
	l := &learner{schedule: setup.Task.Schedule}
	for range setup.Measures {
		l.series = append(l.series, model.PerTrial(len(l.schedule)))
	}
	for k, prefix := range m.prefixes {
		l.states[k] = state{retention: setup.Values.Get(prefix + "retention"), rate: setup.Values.Get(prefix + "learning_rate")}
	}
	return l, nil
}

type state struct{ value, retention, rate float64 }

func (s state) learn(err float64) state {
	s.value = fmath.MulAdd(s.rate, err, float64(s.retention*s.value))
	return s
}

type learner struct {
	schedule model.Schedule
	// states holds the starting states. One that a model lacks stays at zero.
	states [2]state
	series []model.Series
}

// Run implements model.Simulation.
func (l *learner) Run(context.Context, random.Seed) ([]model.Series, error) {
	for _, series := range l.series {
		first, second := l.states[0], l.states[1]
		for t := range l.schedule {
			output := first.value + second.value
			series.Values[t] = output
			err := errorOn(&l.schedule[t], output)
			first, second = first.learn(err), second.learn(err)
		}
	}
	return l.series, nil
}

func errorOn(trial *model.Trial, output float64) float64 {
	switch trial.Kind {
	case model.Perturbed:
		return trial.Size - output
	case model.Clamp:
		return trial.Size
	default:
		return 0
	}
}
