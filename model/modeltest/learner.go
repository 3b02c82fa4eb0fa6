package modeltest

import (
	"slices"
	"testing"

	"coinsweep/model"
	"coinsweep/model/random"
)

// checkLearner checks that a copy goes on exactly as its source does, whatever the copy had met before,
// and that a learner's outputs are the main output that it records.
func checkLearner(t *testing.T, m model.Model, words string) {
	t.Helper()
	setup := Setup(t, m, words, m.Info().Measures[0].Name)
	trials := len(setup.Task.Schedule)
	for _, copiedAt := range []int{0, trials / 3, trials - 1} {
		source := startLearner(t, m, setup, random.Seed{1})
		outputs := advance(t, source, copiedAt)

		unrecorded := setup
		unrecorded.Measures = nil
		copied := startLearner(t, m, unrecorded, random.Seed{2})
		advance(t, copied, trials)
		copied.CopyFrom(source)

		source.Reseed(random.Seed{3})
		copied.Reseed(random.Seed{3})
		rest := advance(t, source, trials-copiedAt)
		if !slices.Equal(advance(t, copied, trials-copiedAt), rest) {
			t.Errorf("%s: a copy that is made before trial %d parts from its source", words, copiedAt+1)
		}
		if !slices.Equal(append(outputs, rest...), source.Series()[0].Values) {
			t.Errorf("%s: the learner's outputs are not its main measure", words)
		}
	}
}

func startLearner(t *testing.T, m model.Model, setup model.Setup, seed random.Seed) model.Learner {
	t.Helper()
	simulation, err := m.Prepare(setup)
	learner, ok := simulation.(model.Learner)
	if err != nil || !ok {
		t.Fatalf("the model sets LearnerBytes, but Prepare gives no model.Learner: %v", err)
	}
	if err := learner.Reset(t.Context(), seed); err != nil {
		t.Fatal(err)
	}
	return learner
}

// advance returns the outputs on some trials. Every call gives the same noise.
func advance(t *testing.T, learner model.Learner, trials int) (outputs []float64) {
	t.Helper()
	stream := random.Seed{}.Stream()
	for range trials {
		outputs = append(outputs, learner.Output())
		if err := learner.Advance(stream.Normal()); err != nil {
			t.Fatal(err)
		}
	}
	return outputs
}
