//go:build unix

package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// quickFit has a few hundred of COIN's runs for each person.
const quickFit = `
runs: 50
refine: {max_runs: 1}
data: {file: people.csv, participants: [S1, E1]}
models: [{model: coin, params: {particles: 8}}, dual-rate]
fit: {effort: 0.002}
`

func (l *lab) near(what string, got, want, tolerance float64) {
	l.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		l.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

// where keeps the rows with some cells, given as pairs of column and value.
func where(rows []row, pairs ...string) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return slices.ContainsFunc(slices.Collect(slices.Chunk(pairs, 2)), func(pair []string) bool { return r[pair[0]] != pair[1] })
	})
}

func TestAFitsTablesAgreeWithEachOther(t *testing.T) {
	l := newLab(t)
	l.contains(l.sweep(quickFit, "out").out, "delta_bic", "protected_exceedance", "predictions.parquet")
	fits, predictions, trials := l.rows("out/fits"), l.rows("out/predictions"), l.rows("out/trials")
	bics := map[string]float64{}
	for _, fit := range fits {
		k, n, loglik := fit.number("k"), fit.number("n"), fit.number("loglik")
		l.near("k", k, map[string]float64{"coin": 7, "dual-rate": 5}[fit["label"]], 0)
		l.near("aic", fit.number("aic"), 2*k-2*loglik, 1e-9)
		l.near("bic", fit.number("bic"), k*math.Log(n)-2*loglik, 1e-9)
		l.near("the score", where(l.rows("out/scores"), "point_id", fit["point_id"])[0].number("loglik"), loglik, 0)
		l.near("the point's noise", where(l.rows("out/points"), "point_id", fit["point_id"])[0].number("sigma_motor_noise"), fit.number("sigma_motor_noise"), 0)
		bics[fit["label"]] += fit.number("bic")

		own, means := where(predictions, "label", fit["label"], "participant", fit["participant"]), where(trials, "point_id", fit["point_id"])
		var squares, byTrial float64
		for k, p := range own {
			if l.near("a prediction", p.number("predicted"), means[k].number("mean"), 0); p["scored"] == "true" {
				squares += math.Pow(p.number("adaptation")-p.number("predicted"), 2)
				byTrial += p.number("trial_loglik")
			} else if p["trial_loglik"] != null {
				t.Errorf("a trial that is not scored has %v", p)
			}
		}
		if l.near("the scored trials", float64(len(where(own, "scored", "true"))), n, 0); fit["label"] == "dual-rate" {
			l.near("loglik", loglik, -n/2*(math.Log(2*math.Pi*squares/n)+1), 1e-9)
			l.near("the sum of the trials' loglik", byTrial, loglik, 1e-9)
			l.near("a forecast", own[200].number("forecast"), own[200].number("predicted"), 0)
		} else if runs := fit.number("effective_runs"); runs < 1 || runs > 50 || fit.number("loglik_se") <= 0 {
			t.Errorf("got %v", fit)
		}
	}
	comparison := l.rows("out/comparison")
	if len(fits) != 4 || len(predictions) != 4*340 || len(comparison) != 2 {
		t.Fatalf("%d fits, %d predictions and %d labels", len(fits), len(predictions), len(comparison))
	}
	l.near("delta_bic", comparison[1].number("delta_bic"), math.Abs(bics["coin"]-bics["dual-rate"]), 1e-9)
	l.near("best_fitted", comparison[0].number("best_fitted")+comparison[1].number("best_fitted"), 2, 0)
}

func TestAFitResumesAndIsRepairedWithTheSameBits(t *testing.T) {
	l := newLab(t)
	l.sweep(quickFit, "whole", "--workers", "8")
	all, run := l.coinRuns(), []string{"run", "spec.yaml", "--out", "out", "--workers", "1"}
	l.expect(killed, append([]string{trip(all/3, syscall.SIGKILL)}, run...)...)
	l.contains(l.expect(exitInterrupted, append([]string{trip(all/3, syscall.SIGINT)}, run...)...).log, "fits done")
	if l.expect(exitDone, run...); l.coinRuns() > all*2/3 {
		t.Errorf("the last attempt did %d of %d runs", l.coinRuns(), all)
	}
	l.sameTables("out", "whole")

	for table, runs := range map[string]int{"fits": 0, "comparison": 0, "points": 0, "scores": 0, "predictions": 300} {
		check(os.Truncate(l.path("out/"+table+".parquet"), 10))
		if l.expect(exitDone, run...); l.coinRuns() != runs {
			t.Errorf("repairing %s took %d runs, want %d", table, l.coinRuns(), runs)
		}
		l.sameTables("out", "whole")
	}

	if l.sweep(strings.Replace(quickFit, "dual-rate", "single-rate", 1), "out"); l.coinRuns() != 0 || len(l.rows("out/comparison")) != 3 {
		t.Errorf("adding a model took %d of COIN's runs, and gave %v", l.coinRuns(), l.rows("out/comparison"))
	}
	for _, c := range [][3]string{{"particles: 8", "particles: 9", "need another label"}, {"0.002", "0.003", "effort: 0.003"}, {"fit:", "#", "fit is absent"}} {
		l.write("spec.yaml", strings.Replace(quickFit, c[0], c[1], 1))
		l.contains(l.expect(exitBadInput, run...).log, c[2])
	}
}

// learner writes the rows of someone who follows single-rate exactly, in degrees and against the rotation.
func learner(id string, direction, rate float64) (rows string) {
	state := 0.0
	for t := range 60 {
		rotation := direction * float64(min(t/10, 1))
		rows += fmt.Sprintf("%s,%d,%v,%v\n", id, t+101, 30*rotation, 2-30*state)
		state = 0.95*state + rate*(rotation-state)
	}
	return rows
}

func TestPredictionsAreInTheFilesUnitsAndSign(t *testing.T) {
	l := newLab(t)
	idle := ""
	for t := range 60 {
		idle += fmt.Sprintf("idle,%d,%d,%d\n", t+101, 30*min(t/10, 1), t%2)
	}
	l.write("d.csv", "who,TN,perturbation,adaptation\n"+learner("007", 1, 0.2)+strings.Replace(learner("=B", -1, 0.1), "160,-30,", "160,-30,9", 1)+idle)
	l.sweep("{data: {file: d.csv, columns: {participant: who, trial: TN}, baseline: true, outliers: {limit: 90}}, models: [single-rate], fit: {}}", "out")
	fits := l.rows("out/fits")
	for k, rate := range []float64{0.2, 0.1} {
		l.near("retention", fits[k].number("retention"), 0.95, 1e-6)
		l.near("learning_rate", fits[k].number("learning_rate"), rate, 1e-6)
	}
	l.contains(fits[2]["warnings"], "no_learning")
	for _, p := range l.rows("out/predictions")[:119] {
		l.near("a prediction", p.number("predicted"), p.number("adaptation"), 1e-4)
	}
	if p := l.rows("out/predictions")[119]; p["who"] != "=B" || p["TN"] != "160" || p["trial"] != "60" || p["scored"] != "false" || p.number("adaptation") < 900 || p["perturbation"] != "-30" {
		t.Errorf("the outlier's row is %v", p)
	}
}

func TestAGroupIsLinedUpTurnedAndWeighted(t *testing.T) {
	l := newLab(t)
	// Only channel trials are measured, at other trials for each person. B is counterbalanced, and lacks a response.
	l.write("d.csv", "participant,perturbation,adaptation\nA,1,\nA,NA,0.4\nA,1,\nA,NA,0.9\nB,-1,\nB,-1,\nB,NA,-0.8\nB,NA,\n")
	const spec = "{data: {file: d.csv, sign: follows}, fit: {level: group}, runs: 400, refine: {max_runs: 1}, models: [{model: MODEL, sigma_motor_noise: 0.1}}]}"
	l.sweep(strings.Replace(spec, "MODEL", "single-rate, params: {retention: 1, learning_rate: 0.5", 1), "out")
	want := distuv.Normal{Mu: (0.5 + 0.75) / 2, Sigma: 0.1 / math.Sqrt2}.LogProb(0.6) + distuv.Normal{Mu: 0.75, Sigma: 0.1}.LogProb(0.9)
	if fit := l.rows("out/fits")[0]; fit["participant"] != "all" || fit["n"] != "2" || fit["k"] != "0" || math.Abs(fit.number("loglik")-want) > 1e-12 {
		t.Errorf("got %v, want a loglik of %v", fit, want)
	}

	// Two members with one schedule draw their own noise, which halves the variance of their mean.
	l.write("d.csv", "participant,perturbation,adaptation\nA,0,\nA,0,0\nA,0,0\nB,0,\nB,0,0\nB,0,0\n")
	coin := strings.Replace(spec, "MODEL", `coin, params: {sigma_process_noise: 0.1, prior_mean_retention: 0.9, prior_precision_retention: 1e6,
	  prior_precision_drift: 1e6, alpha_context: 9, rho_context: 0.2`, 1)
	l.sweep(coin, "group")
	l.sweep(strings.Replace(coin, "level: group", "", 1), "alone")
	l.near("the spread's ratio", l.rows("group/predictions")[2].number("predicted_sd")/l.rows("alone/predictions")[2].number("predicted_sd"), 1/math.Sqrt2, 0.1)
}

func TestFitsServeAsATableOfPoints(t *testing.T) {
	l := newLab(t)
	const data = "data: {file: people.csv, participants: [S1, S2, E1]}\n"
	l.sweep(data+"models: [single-rate, dual-rate]\nfit: {}", "fit")
	const models = "models: [{model: single-rate, table: fit/fits.parquet}, {model: dual-rate, table: fit/fits.parquet}]"
	l.sweep(strings.Replace(data, "S2, ", "", 1)+models, "again")
	l.sweep("task: evoked-recovery\n"+models, "new")
	for _, fit := range l.rows("fit/fits") {
		if scores := where(l.rows("again/scores"), "point_id", fit["point_id"]); fit["participant"] != "S2" && (len(scores) != 1 || scores[0]["loglik"] != fit["loglik"]) {
			t.Errorf("%v is scored as %v", fit, scores)
		}
	}
	trials, fit := l.rows("new/trials"), l.rows("fit/fits")[1]
	if r := where(trials, "participant", "S2", "trial", "52"); len(trials) != 6*340 || len(r) != 2 || r[0]["mean"] != fit["learning_rate"] || r[0]["group"] != "spontaneous" {
		t.Errorf("%d rows, with %v for %v", len(trials), r, fit)
	}
	if len(l.rows("again/scores")) != 4 {
		t.Errorf("the rows are not paired: %v", l.rows("again/scores"))
	}
}

func TestReducePicksEachParticipantsBestPoints(t *testing.T) {
	l := newLab(t)
	l.sweep(mixed, "out")
	want := fmt.Sprint(l.rows("out/fits"), l.rows("out/comparison"))
	for _, name := range []string{"spec.yaml", "people.csv", "out/fits.parquet"} {
		check(os.Remove(l.path(name)))
	}
	l.contains(l.expect(exitDone, "reduce", "out").out, "Best point for each participant", "delta_bic")
	fits := l.rows("out/fits")
	if got := fmt.Sprint(fits, l.rows("out/comparison")); got != want || len(fits) != 4 {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, fit := range fits {
		var scores []row
		for _, point := range where(l.rows("out/points"), "label", fit["label"]) {
			scores = append(scores, where(l.rows("out/scores"), "point_id", point["point_id"], "participant", fit["participant"])...)
		}
		best := slices.MaxFunc(scores, func(a, b row) int { return cmp.Compare(a.number("loglik"), b.number("loglik")) })
		if fit["point_id"] != best["point_id"] || (fit["loglik"] == best["loglik"]) != (fit["label"] == "dual-rate") {
			t.Errorf("the best point is %v, but it is scored again as %v", best, fit)
		}
		l.near("k", fit.number("k"), 2, 0)
	}
	l.sweep("{task: evoked-recovery, models: [single-rate]}", "unscored")
	l.contains(l.expect(exitBadInput, "reduce", "unscored").log, "has no scores")
	l.contains(l.expect(exitBadInput, "reduce", "absent").log, "is not a folder")
}

func TestRecovery(t *testing.T) {
	l := newLab(t)
	l.write("spec.yaml", "{data: {file: people.csv, participants: [S1, S4, S8, E2, E6]}, models: [single-rate, dual-rate], fit: {}}")
	l.expect(exitDone, "recover", "spec.yaml", "--out", "out", "--people", "3")
	printed := l.expect(exitDone, "recover", "spec.yaml", "--out", "out", "--people", "10")
	l.contains(printed.log, "50 fits, 28 to compute")
	l.contains(printed.out, "10 of 10", "rank correlation")
	l.expect(exitDone, "recover", "spec.yaml", "--out", "whole", "--people", "10", "--workers", "5")
	l.sameTables("out", "whole")
	for _, label := range []string{"single-rate", "dual-rate"} {
		own := where(l.rows("out/model_recovery"), "source", label, "label", label)
		if best := len(where(own, "best", "true")); len(own) != 10 || best < 8 || own[0]["loglik"] == own[5]["loglik"] {
			t.Errorf("%s is recovered for %d of %v", label, best, own)
		}
		for _, r := range own {
			l.near("the gain over the truth", r.number("loglik")-r.number("true_loglik"), 6, 6)
		}
	}
	for _, r := range where(l.rows("out/parameter_recovery"), "parameter", "sigma_motor_noise") {
		l.near("the recovered noise", r.number("fitted_value")/r.number("true_value"), 1, 0.2)
	}
	l.write("spec.yaml", mixed)
	l.contains(l.expect(exitBadInput, "recover", "spec.yaml", "--out", "other").log, "add fit: {}")
}
