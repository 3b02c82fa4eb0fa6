package coin

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"coinsweep/model"
)

// byTrial returns one run's values of each measure, a row for each trial.
func byTrial(t *testing.T, setup model.Setup, run int) map[string][][]float64 {
	rows := map[string][][]float64{}
	for k, series := range must(newLearner(setup).Run(t.Context(), seedOf(run))) {
		rows[setup.Measures[k]] = slices.Collect(slices.Chunk(series.Values, max(1, len(series.Values)/len(setup.Task.Schedule))))
	}
	return rows
}

func TestProbabilitiesAndDensitiesAreWhole(t *testing.T) {
	// With this few particles, the sample behind the densities is all of them.
	params := settings{"particles": "4", "infer_bias": "true", "density_limit": "6", "density_points": "401", "gamma_context": "2", "max_contexts": "4"}
	got, grid := byTrial(t, newSetup(mixedSchedule(80, 1), params, namesOf(info.Measures)...), 1), floats.Span(make([]float64, 401), -6, 6)
	for k := range 80 {
		for _, name := range []string{"predicted_probability", "responsibility", "stationary_probability", "global_transition_probability", "global_cue_probability"} {
			near(t, name, floats.Sum(got[name][k]), 1, 1e-4)
		}
		for _, name := range []string{"local_transition_probability", "local_cue_probability"} {
			for row := range slices.Chunk(got[name][k], len(got[name][k])/4) {
				if !math.IsNaN(row[0]) {
					near(t, name, floats.Sum(row), 1, 1e-4)
				}
			}
		}
		for name, mean := range map[string]string{"state_density": "average_state", "state_feedback_density": "motor_output", "bias_density": ""} {
			if near(t, name, 0.03*floats.Sum(got[name][k]), 1, 0.02); mean != "" {
				near(t, "the mean of "+name, stat.Mean(grid, got[name][k]), got[mean][k][0], 0.01)
			}
		}
	}
}

func TestOneContextsBeliefsAreTheFilters(t *testing.T) {
	got := byTrial(t, newSetup(mixedSchedule(50, 1), settings{"max_contexts": "1", "dynamics": "fixed"}, namesOf(info.Measures)...), 1)
	for k := 1; k < 50; k++ {
		variance := got["state_sd"][k][0] * got["state_sd"][k][0]
		near(t, "the state", got["state"][k][0], got["motor_output"][k][0], 1e-5)
		near(t, "the gain", variance/(variance+0.03*0.03+0.0182*0.0182), got["kalman_gain_cstar1"][k][0], 2e-3)
		near(t, "retention", got["retention"][k][0], 0.9425, 1e-5)
		near(t, "apparent learning", got["apparent_learning"][k-1][0], 0, 1e-5)
	}
}

func TestProperAndApparentLearningSumToTheChange(t *testing.T) {
	got, apparent := byTrial(t, newSetup(model.AdaptationTasks()[0].Schedule, nil, "motor_output", "proper_learning", "apparent_learning"), 1), 0.0
	for k := range 339 {
		near(t, "the sum", got["proper_learning"][k][0]+got["apparent_learning"][k][0], got["motor_output"][k+1][0]-got["motor_output"][k][0], 1e-12)
		if k >= 190 && k < 200 {
			apparent += got["apparent_learning"][k][0]
		}
	}
	if rebound := got["motor_output"][200][0] - got["motor_output"][190][0]; apparent < 0.6*rebound {
		t.Errorf("only %v of a rebound of %v is apparent", apparent, rebound)
	}
}

func TestTenContextsHaveTheSameLabelsInEveryRun(t *testing.T) {
	var schedule model.Schedule
	for block := range 30 {
		schedule = append(schedule, slices.Repeat(model.Schedule{{Size: float64(block%10) - 4.5}}, 8)...)
	}
	// A wide prior makes a context for each perturbation, and in some runs a spare one, which shifts all later numbers.
	params := settings{"dynamics": "fixed", "prior_mean_retention": "0.99999", "max_contexts": "14", "gamma_context": "3"}
	setup, shifted := newSetup(schedule, params, "responsibility", "state", "contexts"), 0
	for run := range 20 {
		got := byTrial(t, setup, run)
		for block := 10; block < 30; block++ {
			trial, label := 8*block+7, block%10
			if floats.MaxIdx(got["responsibility"][trial]) != label {
				t.Fatalf("run %d, block %d: the responsibilities are %.2f", run, block, got["responsibility"][trial])
			}
			near(t, "the state", got["state"][trial][label], schedule[trial].Size, 0.3)
		}
		if got["contexts"][79][0] > 10.1 {
			shifted++
		}
	}
	if shifted == 0 {
		t.Error("no run had a spare context")
	}
}

func TestLabelsAreExchangedWhenThatAgreesBetter(t *testing.T) {
	l := newLabeller(1, 3)
	l.known[0] = 2
	copy(l.labels, []uint8{1, 0})
	l.agree(0, 0, 1)
	if l.agree(0, 0, 0); !slices.Equal(l.of(0), []uint8{1, 0}) {
		t.Errorf("a tie gives %v", l.of(0))
	}
	if l.agree(0, 0, 0); !slices.Equal(l.of(0), []uint8{0, 1}) {
		t.Errorf("got %v", l.of(0))
	}
}

func TestVariants(t *testing.T) {
	schedule := mixedSchedule(120, 1)
	got := byTrial(t, newSetup(schedule, settings{"expression": "most_probable"}, "motor_output", "state_cstar3"), 1)
	for k := range schedule {
		near(t, "the expressed memory", got["motor_output"][k][0], got["state_cstar3"][k][0], 1e-6)
	}

	plain := slices.Clone(schedule)
	for k := range plain {
		plain[k].Cue = 0
	}
	if !sameBits(byTrial(t, newSetup(schedule, settings{"cues": "ignored"}, "motor_output"), 1)["motor_output"], byTrial(t, newSetup(plain, nil, "motor_output"), 1)["motor_output"]) {
		t.Error("cues are not ignored")
	}

	recovery := model.AdaptationTasks()[0].Schedule
	got = byTrial(t, newSetup(recovery, settings{"transitions": "fixed", "particles": "1", "rho_context": "0.7"}, "predicted_probability", "contexts"), 1)
	for k := 1; k < len(recovery); k++ {
		near(t, "the chance of staying", floats.Max(got["predicted_probability"][k]), 0.7+0.3/(got["contexts"][k-1][0]+0.1), 1e-5)
	}

	l := started(newSetup(schedule, settings{"updating": "most_responsible"}, "state_cstar1"))
	for k := range schedule {
		if err := l.Advance(0); err != nil {
			t.Fatal(err)
		}
		for particle := range l.size {
			if b, i := l.locate(particle); b.current[i] != b.mostResponsible[i] {
				t.Fatalf("trial %d updates context %d, and not %d", k, b.current[i], b.mostResponsible[i])
			}
		}
	}
}
