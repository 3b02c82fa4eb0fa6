// Package coin owns COIN, the contextual inference model of Heald, Lengyel &
// Wolpert (2021). trial.go lists the eight steps of a trial, and docs/coin.md
// explains them.
package coin

//go:generate go run coinsweep/model/vec/vectorize

import (
	"time"

	"coinsweep/model"
	"coinsweep/model/vec"
)

// Model is COIN.
type Model struct{}

// The bounds keep every quantity of a run inside float32's range.
var info = model.Info{
	Name:    "coin",
	Summary: "Contextual inference: a particle filter that creates, expresses and updates memories",
	Citation: "Heald JB, Lengyel M, Wolpert DM (2021). Contextual inference underlies the learning of " +
		"sensorimotor repertoires. Nature 600, 489–493.",
	Version: 1,
	Params: []model.Param{
		model.Number("sigma_process_noise", 0.0089, 1e-6, 100, "Standard deviation of a state's change on each trial").
			Free(model.Fit{Low: 0.002, High: 0.5, Scale: model.Log, Floor: 0.02}),
		model.Number("sigma_sensory_noise", 0.03, 0, 100, "Standard deviation of sensory noise"),
		model.Number("sigma_motor_noise", 0.0182, 1e-6, 100, "Standard deviation of motor noise"),
		model.Number("prior_mean_retention", 0.9425, 0, 1, "Prior mean of a context's retention").
			Free(model.Fit{Low: 0.5, High: 0.999, Scale: model.Logit, Floor: 0.01}),
		model.Number("prior_precision_retention", 837.1*837.1, 1e-6, 1e20, "Prior precision (1/variance) of retention").
			Free(model.Fit{Low: 1, High: 1e10, Scale: model.Log, Floor: 10, Ceiling: 3e4, Unless: "dynamics=fixed"}),
		model.Number("prior_precision_drift", 1222.7*1222.7, 1e-3, 1e20, "Prior precision of drift").
			Free(model.Fit{Low: 1e3, High: 1e10, Scale: model.Log, Ceiling: 5e5, Unless: "dynamics=fixed"}),
		model.Number("gamma_context", 0.1, 1e-6, 1e6, "Readiness to expect new contexts"),
		model.Number("alpha_context", 8.955, 1e-6, 1e12, "How alike the contexts' transition probabilities are").
			Free(model.Fit{Low: 1e-3, High: 1e7, Scale: model.Log, Floor: 0.3, Ceiling: 1000, Unless: "transitions=fixed max_contexts=1"}),
		model.Number("rho_context", 0.2501, 0, 0.999999999, "Prior bias towards staying in a context").
			Free(model.Fit{Low: 1e-4, High: 0.9999, Scale: model.Logit, Floor: 0.01, Unless: "max_contexts=1"}),
		model.Number("gamma_cue", 0.1, 1e-6, 1e6, "Readiness to expect new cues"),
		model.Number("alpha_cue", 25, 1e-6, 1e12, "How alike the contexts' cue probabilities are").
			Free(model.Fit{Low: 1e-3, High: 1e4, Scale: model.Log, Floor: 0.1, Ceiling: 300, Needs: model.Cues, Unless: "cues=ignored max_contexts=1"}),
		{Name: "infer_bias", Kind: model.Bool, Summary: "Whether each context has a bias in its feedback"},
		model.Number("prior_precision_bias", 70*70, 1e-3, 1e20, "Prior precision of bias"),
		{Name: "particles", Kind: model.Integer, Default: 100, Min: 1, Max: 100_000, Draft: 32, Summary: "Particles in the filter"},
		{Name: "max_contexts", Kind: model.Integer, Default: 10, Min: 1, Max: 50, Summary: "Most contexts that a particle can hold"},
		{Name: "zero_clamp", Kind: model.Choice, Choices: []string{"channel", "feedback"}, Summary: "What a clamp of zero counts as"},
		model.OneOf("expression", "Which memories the output expresses", "all", "most_probable"),
		model.OneOf("updating", "Which context a particle takes to be active, and updates", "sampled", "most_responsible"),
		model.OneOf("transitions", "Fixed ones stay with chance rho_context, and otherwise go anywhere alike", "learned", "fixed"),
		model.OneOf("dynamics", "Fixed ones have retention at its prior mean, and no drift", "learned", "fixed"),
		model.OneOf("cues", "Whether the learner notices cues", "used", "ignored"),
		model.Number(model.GridLimit, 1.5, 1e-3, model.MaxSize, "Densities go from minus this to plus this"),
		{Name: "density_points", Kind: model.Integer, Default: 61, Min: 2, Max: 1001, Summary: "Points of the densities' grid"},
	},
	Measures: describeMeasures(),
	Tasks:    model.AdaptationTasks(),
	Reads:    model.Adaptation,
	Noise:    "sigma_motor_noise",

	LearnerBytes: learnerBytes,
}

// Info implements model.Model.
func (Model) Info() *model.Info { return &info }

// Estimate implements model.Model.
func (Model) Estimate(setup model.Setup) model.Estimate {
	const perTrial = 100 * time.Nanosecond
	perBlock := [...]time.Duration{vec.Portable: 5800, vec.AVX2: 750, vec.AVX512: 520}[vec.Chosen] * time.Nanosecond
	trials := len(setup.Task.Schedule)
	blocks := blocksFor(int(setup.Values.Get("particles")))
	estimate, width := model.Estimate{Time: time.Duration(trials) * (perTrial + time.Duration(blocks)*perBlock)}, 0
	for _, name := range setup.Measures {
		rows, columns := measureNamed(name).shape(setup.Values, setup.Task.Schedule.Cues())
		width += max(rows, 1) * columns
	}
	if estimate.Cells = trials * width / max(len(setup.Measures), 1); width > len(setup.Measures) {
		estimate.Time *= 2
	}
	return estimate
}

// Prepare implements model.Model.
func (Model) Prepare(setup model.Setup) (model.Simulation, error) { return newLearner(setup), nil }

func blocksFor(particles int) int { return (particles + vec.Width - 1) / vec.Width }
