package conditioning

import (
	_ "embed"
	"time"

	"coinsweep/model"
)

//go:embed latent-cause.yaml
var latentExample string

// LatentCause sorts trials into hidden causes with a particle filter, and expects what the likely causes gave.
var LatentCause model.Model = latentCause{}

type latentCause struct{}

var latentInfo = describe(model.Info{
	Name:     "latent-cause",
	Summary:  "A particle filter that explains conditioning by inferring hidden causes",
	Citation: "Gershman SJ, Blei DM, Niv Y (2010). Context, learning, and extinction. Psychological Review 117, 197–209.",
	Params: []model.Param{
		model.Number("concentration", 0.1, 0, 1000, "Prior weight of a new cause, against one for each trial of an old one; 0 stands for a hippocampal lesion").
			Free(model.Fit{Low: 0.001, High: 30, Scale: model.Log, Floor: 0.01}),
		model.Number("feature_prior", 1, 0.001, 1000, "Trials' worth of each value of a feature that a cause starts with").
			Free(model.Fit{Low: 0.02, High: 30, Scale: model.Log}),
		{Name: "particles", Kind: model.Integer, Default: 1000, Min: 1, Max: 20_000, Draft: 100, Summary: "Particles in the filter"},
		model.Count("max_causes", 10, 1, 30, "Most causes that a particle can hold"),
	},
	Measures: []model.Measure{{Name: "causes", Summary: "The number of causes after the trial, averaged over particles"}},
	Example:  latentExample,

	LearnerBytes: latentBytes,
})

// latentBytes allows for two trials' hypotheses and their candidates, as if one particle in four differed from the others.
func latentBytes(setup model.Setup) int {
	const bytesInNumber, fixedNumbers = 8, 10
	schedule := setup.Task.Schedule
	numbersInCause := fixedNumbers + schedule.Stimuli() + schedule.Contexts()
	return 1024 + setup.Values.Int("particles")*setup.Values.Int("max_causes")*numbersInCause*bytesInNumber/2
}

func (latentCause) Info() *model.Info { return &latentInfo }

func (latentCause) Estimate(setup model.Setup) model.Estimate {
	trials := len(setup.Task.Schedule)
	return model.Estimate{Time: time.Duration(trials*(10+setup.Values.Int("particles"))) * 20 * time.Nanosecond, Cells: trials}
}

func (latentCause) Prepare(setup model.Setup) (model.Simulation, error) {
	return &latentLearner{responder: newResponder(setup, model.NewRecord(setup)), filter: newFilter(setup)}, nil
}
