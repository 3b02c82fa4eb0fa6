//go:build unix

package cli

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"coinsweep/model"
	"coinsweep/model/likelihood/exacttest"
	"coinsweep/model/modeltest"
	"coinsweep/model/random"
)

// exactSchedule has every kind of trial.
var exactSchedule = slices.Concat(
	slices.Repeat(model.Schedule{{}}, 20), slices.Repeat(model.Schedule{{Size: 1}}, 100),
	slices.Repeat(model.Schedule{{Kind: model.Channel}}, 20), slices.Repeat(model.Schedule{{Kind: model.Clamp, Size: -0.125}}, 60))

// exactPeople writes d.csv, in which a full perturbation is 16. It returns each person's responses, and the entry of the model that made them.
func (l *lab) exactPeople(people int) (responses [][]float64, entry string) {
	file := "participant,perturbation,clamp,adaptation\n"
	for person := range people {
		responses = append(responses, exacttest.Simulate(exactSchedule, random.Seed{byte(person)}.Stream()))
		for t, trial := range exactSchedule {
			cells := map[model.TrialKind]string{model.Perturbed: fmt.Sprint(16*trial.Size, ","), model.Channel: ",", model.Clamp: fmt.Sprint(",", 16*trial.Size)}
			file += fmt.Sprintf("P%d,%s,%v\n", person, cells[trial.Kind], 16*responses[person][t])
		}
	}
	l.write("d.csv", file)
	return responses, "{model: coin, params: {" + strings.ReplaceAll(strings.Join(exacttest.Params(), ", "), "=", ": ") + "}}"
}

const exactData = "data: {file: d.csv, scale: 16, sign: follows}"

// followBeliefs compares two columns, a mean and a spread, with exact beliefs. The first trial's output is certain.
func (l *lab) followBeliefs(rows []row, mean, spread string, units float64, want []exacttest.Belief) {
	l.Helper()
	var distances, ratios []float64
	for _, r := range rows[1:] {
		exact := want[int(r.number("trial"))-1]
		distances = append(distances, math.Abs(r.number(mean)/units-exact.Mean)/math.Sqrt(exact.Variance))
		ratios = append(ratios, r.number(spread)/units/math.Sqrt(exact.Variance))
	}
	l.near("the trials", float64(len(rows)), float64(len(want)), 0)
	modeltest.Below(l, "the error of "+mean+", in standard deviations", stat.Mean(distances, nil), 0.15)
	l.near(spread+" over the exact spread", stat.Mean(ratios, nil), 1, 0.04)
}

func TestEveryTableAgreesWithTheExactCase(t *testing.T) {
	l := newLab(t)
	responses, entry := l.exactPeople(2)
	for dir, kind := range map[string]string{"sweep": "", "fit": "fit: {}"} {
		l.sweep(fmt.Sprintf("{%s, models: [%s], record: [motor_output, weighted_motor_output], %s}", exactData, entry, kind), dir)
		for person, own := range responses {
			who, exact := fmt.Sprint("P", person), exacttest.Solve(exactSchedule, own, 1)
			for _, table := range []string{"/scores", "/fits"} {
				l.near(dir+table, where(l.rows(dir+table), "participant", who)[0].number("loglik"), exact.LogLikelihood, 0.3)
			}
			l.followBeliefs(where(l.rows(dir+"/trials"), "participant", who, "measure", "weighted_motor_output"), "mean", "sd", 1, exact.Smoothed)

			predictions := where(l.rows(dir+"/predictions"), "participant", who)
			l.followBeliefs(predictions, "forecast", "forecast_sd", 16, exact.Forecast)
			var distance float64
			for k, p := range predictions {
				distance += math.Abs(p.number("trial_loglik")-exact.Trials[k]) / float64(len(predictions))
			}
			modeltest.Below(t, "the error of a trial's loglik", distance, 0.03)
		}
	}
}

func TestAGroupsScoreIsExactToo(t *testing.T) {
	l := newLab(t)
	responses, entry := l.exactPeople(3)
	l.sweep(fmt.Sprintf("{%s, models: [%s], fit: {level: group}}", exactData, entry), "out")
	mean := make([]float64, len(exactSchedule))
	for _, own := range responses {
		floats.AddScaled(mean, 1.0/3, own)
	}
	exact := exacttest.Solve(exactSchedule, mean, 3)
	l.near("the group's loglik", l.rows("out/fits")[0].number("loglik"), exact.LogLikelihood, 0.3)
	l.followBeliefs(l.rows("out/predictions"), "forecast", "forecast_sd", 16, exact.Forecast)
}

func TestALaterResponseChangesNoEarlierForecast(t *testing.T) {
	l := newLab(t)
	responses, entry := l.exactPeople(1)
	spec := fmt.Sprintf("{%s, runs: 100, models: [%s, drifter]}", exactData, entry)
	l.sweep(spec, "before")
	l.write("d.csv", strings.Replace(l.read("d.csv"), fmt.Sprint(16*responses[0][50]), "-16", 1))
	l.sweep(spec, "after")
	after := l.rows("after/predictions")
	for k, before := range l.rows("before/predictions") {
		trial := before.number("trial")
		if trial <= 52 && ((before["forecast"] == after[k]["forecast"]) != (trial <= 51) || trial < 51 && before["trial_loglik"] != after[k]["trial_loglik"]) {
			t.Errorf("a change on trial 51 turns %v into %v", before, after[k])
		}
	}
}

func TestAnAxisThatDoesNothingGainsNothing(t *testing.T) {
	l := newLab(t)
	const coin = "model: coin, params: {particles: 8, sigma_process_noise: 0.08, sigma_motor_noise: 0.1, prior_precision_drift: 25000"
	printed := l.sweep(`{runs: 16, refine: {max_runs: 200}, record: [], data: {file: people.csv, participants: [S1, E2]}, models: [
	  {label: plain, `+coin+`}},
	  {label: idle, `+coin+`, prior_precision_bias: {from: 1, to: 1000000, steps: 10, scale: log}, alpha_cue: [1, 2]}},
	  {label: used, `+coin+`, prior_precision_bias: [1, 1000], infer_bias: [false, true]}},
	  {label: one, `+coin+`, max_contexts: 1, alpha_context: [1, 100]}},
	  {model: drifter, params: {unused: [0, 1], learning_rate: [0.1, 0.2]}},
	  {model: single-rate, params: {break_exponent: [1, 2], sigma_motor_noise: [0.1, 0.2]}}]}`, "out")
	fits := l.rows("out/fits")
	for _, fit := range fits {
		l.near("k of "+fit["label"], fit.number("k"), map[string]float64{"used": 2, "drifter": 1, "single-rate": 1}[fit["label"]], 0)
	}
	for k, plain := range where(fits, "label", "plain") {
		l.near("the idle axis's loglik", where(fits, "label", "idle")[k].number("loglik"), plain.number("loglik"), 0)
	}
	if l.contains(printed.out, "The comparison is undecided"); strings.Contains(printed.out, "not_rescored") {
		t.Error(printed.out)
	}
}

func TestAnUndecidedComparisonSaysWhatDecidesIt(t *testing.T) {
	l := newLab(t)
	_, entry := l.exactPeople(1)
	rival := strings.NewReplacer("model: coin", "model: coin, label: rival", "noise: 0.04", "noise: 0.06").Replace(entry)
	for dir, kind := range map[string]string{"sweep": "", "fit": "fit: {}\n"} {
		spec := fmt.Sprintf("%s\nruns: 16\nrecord: []\nmodels: [%s, %s]\n%s", exactData, entry, rival, kind)
		printed := l.sweep(spec+"refine: {max_runs: 16}", dir).out
		l.contains(printed, "The comparison is undecided", "undecided against rival", "imprecise")
		l.contains(l.read(dir+"/report.html"), "The comparison is undecided", "The comparison was undecided")
		l.near("the undecided labels", float64(len(where(l.rows(dir+"/comparison"), "decided", "false"))), 2, 0)

		spec += regexp.MustCompile(`refine: \{.*?\}`).FindString(printed)
		if again := l.sweep(spec, dir); strings.Contains(again.out, "undecided") || !strings.Contains(again.log, "0 to compute, then 2 final scores") {
			t.Errorf("%s\ngives\n%s%s", spec, again.log, again.out)
		}
		l.sweep(spec, dir+"-at-once")
		l.sameTables(dir, dir+"-at-once")
	}
}

func TestFewEffectiveRunsLeaveALoserUndecided(t *testing.T) {
	l := newLab(t)
	_, entry := l.exactPeople(1)
	l.sweep(fmt.Sprintf("{%s, models: [%s, drifter]}", exactData, entry), "out")
	l.contains(where(l.rows("out/fits"), "label", "drifter")[0]["warnings"], "few_effective_runs")
	l.contains(l.rows("out/comparison")[0]["verdict"], "undecided against drifter: too few runs carry the score of drifter")
}

func TestALabsRandomModelIsFitted(t *testing.T) {
	l := newLab(t)
	l.write("d.csv", "who,TN,perturbation,adaptation\n"+learner("A", 1, 0.2))
	l.sweep("{data: {file: d.csv, baseline: true, columns: {participant: who, trial: TN}}, fit: {effort: 0.2}, models: [{model: drifter, params: {wandering: 0.001}}, single-rate]}", "out")
	// Without forgetting it cannot follow the learner exactly, and its best rate is lower.
	modeltest.Between(t, "the learning rate", l.rows("out/fits")[0].number("learning_rate"), 0.03, 0.2)
}

func TestWideningReplacesOnlyTheBestPointsThatChange(t *testing.T) {
	l := newLab(t)
	const spec = `{runs: 8, refine: {max_runs: 16}, data: {file: people.csv, participants: [S1, E1]}, record: [], models: [
	  {model: coin, params: {particles: 4, sigma_motor_noise: [NOISE]}}, {model: dual-rate, params: {fast_retention: [RETENTION]}}]}`
	wider := strings.NewReplacer("NOISE", "0.3, 50", "RETENTION", "0.01, 0.7").Replace(spec)
	l.sweep(strings.NewReplacer("NOISE", "0.3", "RETENTION", "0.01").Replace(spec), "out")
	before := l.rows("out/fits")
	// The new point has 8 runs for each person. COIN's best point stays, and so does its score.
	if l.sweep(wider, "out"); l.coinRuns() != 16 {
		t.Errorf("widening took %d runs", l.coinRuns())
	}
	if after := l.rows("out/fits"); after[0]["loglik"] != before[0]["loglik"] || after[0]["k"] != "1" || after[2]["point_id"] == before[2]["point_id"] {
		t.Errorf("%v became %v", before, after)
	}
	l.sweep(wider, "whole")
	l.sameTables("out", "whole")

	l.write("people.csv", strings.Replace(l.read("people.csv"), "participant,group,trial", "Participant,Group,Trial", 1))
	l.sweep(wider, "out")
	l.sweep(wider, "renamed")
	l.sameTables("out", "renamed")
}
