package coin

import (
	"math"
	"slices"
	"testing"

	"coinsweep/model"
	"coinsweep/model/modeltest"
	"coinsweep/model/vec"
)

func sameBits(a, b [][]float64) bool {
	return slices.EqualFunc(a, b, func(a, b []float64) bool {
		return slices.EqualFunc(a, b, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) })
	})
}

func variedSetups() map[string]model.Setup {
	setups := map[string]model.Setup{
		"huge":        newSetup(mixedSchedule(100, 100), settings{"infer_bias": "true", "particles": "33"}, allMeasures()...),
		"weak priors": newSetup(mixedSchedule(100, 1), settings{"prior_precision_retention": "2", "alpha_context": "0.002", "gamma_context": "5"}, namesOf(info.Measures)...),
		"variants":    newSetup(mixedSchedule(100, 1), settings{"expression": "most_probable", "updating": "most_responsible", "transitions": "fixed", "dynamics": "fixed", "infer_bias": "true"}, namesOf(info.Measures)...),
	}
	for _, name := range referenceCases() {
		setups[name] = referenceSetup(name, allMeasures()...)
	}
	return setups
}

func TestRecordingChangesNoRun(t *testing.T) {
	setup := variedSetups()["weak priors"]
	for measure, want := range simulate(t, setup, 2) {
		setup.Measures = []string{measure}
		if !sameBits(simulate(t, setup, 2)[measure], want) {
			t.Errorf("%s depends on what else is recorded", measure)
		}
	}
}

func TestARunDependsOnlyOnItsSeed(t *testing.T) {
	for name, setup := range variedSetups() {
		used := newLearner(setup)
		must(used.Run(t.Context(), seedOf(1)))
		if !slices.EqualFunc(must(used.Run(t.Context(), seedOf(2))), must(newLearner(setup).Run(t.Context(), seedOf(2))), func(a, b model.Series) bool {
			return sameBits([][]float64{a.Values}, [][]float64{b.Values})
		}) {
			t.Errorf("%s: a run depends on the one before", name)
		}
	}
}

func TestEveryBodyGivesTheSameBits(t *testing.T) {
	fastest := vec.Chosen
	if fastest == vec.Portable {
		t.Skip("this build or processor has only the portable body")
	}
	defer func() { vec.Chosen = fastest }()
	for name, setup := range variedSetups() {
		vec.Chosen = vec.Portable
		want := simulate(t, setup, 3)
		for vec.Chosen = vec.AVX2; vec.Chosen <= fastest; vec.Chosen++ {
			for measure, got := range simulate(t, setup, 3) {
				if !sameBits(got, want[measure]) {
					t.Errorf("%s: %s differs under %v", name, measure, vec.Chosen)
				}
			}
		}
	}
}

func TestContract(t *testing.T) {
	modeltest.Contract(t, Model{}, "memory-updating particles=17 infer_bias=true max_contexts=4 density_points=3", "working-memory particles=5 infer_bias=true density_points=3")
}
