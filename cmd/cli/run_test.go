//go:build unix

package cli

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"coinsweep/results"
)

// mixed has points that are cut into parts and points that share a job. COIN has 400 independent runs in it and 400 in ensembles,
// and then 300 to score its two best points.
const mixed = `
runs: 50
refine: {max_runs: 1}
data: {file: people.csv, participants: [S1, E1]}
models:
  - model: coin
    params: {sigma_process_noise: [0.03, 0.1], particles: [7, 100], sigma_motor_noise: 0.1}
  - model: dual-rate
    design: sobol
    points: 5
    params: {fast_retention: {from: 0.3, to: 0.9}}
record: [motor_output, contexts]
`

func TestQuickstart(t *testing.T) {
	l := newLab(t)
	l.contains(l.expect(exitDone, "example").out, "quickstart")
	l.expect(exitDone, "example", "quickstart")
	l.contains(l.read("heald2021-recovery.txt"), "CC0", "model-transcribed")
	l.contains(l.expect(exitDone, "plan", "quickstart.yaml").out, "4, from heald2021-recovery.csv", "CPU time", "disk", "scale 1", "channel")
	printed := l.expect(exitDone, "run", "quickstart.yaml", "--out", "out")
	l.contains(printed.log, "100%", "runs/s")
	if strings.ContainsAny(printed.log, "\r\x1b") {
		t.Errorf("progress off a terminal is not plain: %q", printed.log)
	}

	if comparison := l.rows("out/comparison"); len(where(comparison, "verdict", "decided")) != 2 || comparison[0]["label"] != "coin" || strings.Contains(printed.out, "undecided") {
		t.Errorf("the comparison is %v", comparison)
	}
	l.contains(l.read("out/report.html"), "Figure 1. Data and predictions")

	l.write("quickstart.yaml", "# mine")
	l.contains(l.expect(exitBadInput, "example", "quickstart").log, "quickstart.yaml is already here")
	l.contains(l.read("quickstart.yaml"), "# mine")
}

func TestASweepPrintsItsBestPoints(t *testing.T) {
	l := newLab(t)
	printed := l.sweep(mixed, "out")
	scores, sums, best := l.rows("out/scores"), map[string]float64{}, map[string]row{}
	for _, r := range scores {
		sums[r["point_id"]] += r.number("loglik")
	}
	for _, r := range l.rows("out/fits") {
		if old := best[r["participant"]]; old == nil || r.number("loglik") > old.number("loglik") {
			best[r["participant"]] = r
		}
	}
	points := l.rows("out/points")
	if len(scores) != 2*len(points) || len(sums) != len(points) {
		t.Errorf("%d scores of %d points, want 2 for each of %d", len(scores), len(sums), len(points))
	}
	winner := slices.MaxFunc(points, func(a, b row) int { return cmp.Compare(sums[a["point_id"]], sums[b["point_id"]]) })
	lines := strings.Split(printed.out, "\n")
	l.contains(lines[2], winner["label"], winner["point_id"], fmt.Sprintf("%.1f", sums[winner["point_id"]]))
	for participant, r := range best {
		l.contains(lines[slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, participant+" ") })], r["point_id"])
	}

	l.contains(l.read("out/report.html"), "Figure 1. Data and predictions")
}

func TestMeansAndScoresFollowFromIndependentRuns(t *testing.T) {
	l := newLab(t)
	// Two people share a schedule, and one response is missing.
	l.write("few.csv", "participant,group,perturbation,adaptation\n007,a,1,0\n007,a,1,\n007,a,NA,0.4\n8,b,1,0.1\n8,b,1,0.3\n8,b,NA,0.5\n")
	l.sweep("{runs: 237, store_runs: true, data: few.csv, models: [{model: drifter, params: {sigma_motor_noise: 0.2}}]}", "out")
	responses := map[string]float64{"007 1": 0, "007 3": 0.4, "8 1": 0.1, "8 2": 0.3, "8 3": 0.5}
	values, byRun := map[string][]float64{}, map[string][]float64{"007": make([]float64, 237), "8": make([]float64, 237)}
	for _, r := range l.rows("out/runs") {
		key := r["participant"] + " " + r["trial"]
		values[key] = append(values[key], r.number("value"))
		if response, ok := responses[key]; ok {
			byRun[r["participant"]][int(r.number("run"))-1] += distuv.Normal{Mu: r.number("value"), Sigma: 0.2}.LogProb(response)
		}
	}
	trials, scores := l.rows("out/trials"), l.rows("out/scores")
	if len(trials) != 6 || len(scores) != 2 {
		t.Fatalf("%d trials and %d scores", len(trials), len(scores))
	}
	for _, r := range trials {
		runs := values[r["participant"]+" "+r["trial"]]
		mean, sd := stat.MeanStdDev(runs, nil)
		if len(runs) != 237 || r["runs"] != "237" || r["index"] != null || math.Abs(r.number("mean")-mean) > 1e-12 || math.Abs(r.number("sd")-sd) > 1e-12 {
			t.Errorf("%v, want %v ± %v from %d runs", r, mean, sd, len(runs))
		}
	}
	for k, r := range scores {
		want := floats.LogSumExp(byRun[r["participant"]]) - math.Log(237)
		if math.Abs(r.number("loglik")-want) > 1e-10 || r["n"] != []string{"2", "3"}[k] || r["group"] != []string{"a", "b"}[k] || r.number("loglik_se") <= 0 {
			t.Errorf("%v, want a loglik of %v", r, want)
		}
	}
}

func TestWorkersChangeNoBit(t *testing.T) {
	l := newLab(t)
	l.sweep(mixed, "one", "--workers", "1")
	l.sweep(mixed, "eight", "--workers", "8")
	l.sameTables("one", "eight")
}

// If this fails, a change has altered numbers that users have stored. Raise the model's version or jobs.CurrentScoring, then the digest.
func TestNumbersAreThoseOfTheModelsVersions(t *testing.T) {
	l := newLab(t)
	l.sweep(mixed, "out")
	var manifest results.Manifest
	check(json.Unmarshal([]byte(l.read("out/manifest.json")), &manifest))
	digest := func(table string) string {
		return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, l.rows("out/"+table))))
	}
	got := fmt.Sprint(manifest.ModelVersions, " trials ", digest("trials"), " scores ", digest("scores"), " fits ", digest("fits"))
	if want := "map[coin:1 dual-rate:1] trials 9bdb074a2068d79b scores 7c3a2f8ef55fc59a fits f09723b783ad8ea7"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRecordingNothing(t *testing.T) {
	l := newLab(t)
	l.sweep(mixed, "all")
	l.sweep(strings.Replace(mixed, "[motor_output, contexts]", "[]", 1), "none")
	if _, err := os.Stat(l.path("none/trials")); err == nil {
		t.Error("trials were stored")
	}
	if fmt.Sprint(l.rows("none/scores")) != fmt.Sprint(l.rows("all/scores")) {
		t.Error("the scores depend on what is recorded")
	}
}

func TestAFailingPointFailsAlone(t *testing.T) {
	l := newLab(t)
	// With 3 runs the points share a job, and with 500 each is cut into parts.
	for dir, runs := range map[string]string{"few": "3", "many": "500"} {
		spec := "{runs: " + runs + ", store_runs: true, task: word-list, models: [{model: recall, params: {fault: [FAULTS]}}]}"
		l.sweep(strings.Replace(spec, "FAULTS", "none", 1), dir+"-clean")
		faults := map[string]string{"few": "panic, nan, none, error", "many": "rare, nan, none, error"}[dir]
		l.write("spec.yaml", strings.Replace(spec, "FAULTS", faults, 1))
		for range 2 {
			l.contains(l.expect(exitFailed, "run", "spec.yaml", "--out", dir).log, "3 points failed", "out of words", "fault=nan", "recalled is NaN", "invalid argument")
		}
		l.contains(l.read(dir+"/manifest.json"), `"failed": 3`, `"complete": false`, "out of words")
		l.contains(l.expect(exitDone, "verify", dir).out, "incomplete: 3 points failed")
		for _, table := range []string{"/points", "/trials", "/runs"} {
			if fmt.Sprint(l.rows(dir+table)) != fmt.Sprint(l.rows(dir+"-clean"+table)) {
				t.Errorf("%s does not hold just the point that worked", dir+table)
			}
		}
	}
	if r := l.rows("few/trials")[1]; r["trial"] != null || r["index"] != "2" {
		t.Errorf("a measure of the whole run is stored as %v", r)
	}
}

func TestADivergingModelFailsItsPoint(t *testing.T) {
	l := newLab(t)
	l.write("spec.yaml", `{task: {blocks: [{trials: 2000, perturbation: 1}]}, models: [{model: dual-rate, params:
	  {fast_retention: 0, slow_retention: 0, fast_learning_rate: 1, slow_learning_rate: 1}}]}`)
	l.contains(l.expect(exitFailed, "run", "spec.yaml", "--out", "out").log, "motor_output is", "Inf on trial")
	if rows := l.rows("out/points"); len(rows) != 0 {
		t.Errorf("the points table has %v", rows)
	}
}

func TestBadInputStartsNothing(t *testing.T) {
	l := newLab(t)
	l.write("good.yaml", mixed)
	l.write("bad.yaml", strings.Replace(mixed, "particles", "partciles", 1))
	for command, want := range map[string]string{
		"run bad.yaml --out out":              `bad.yaml:7: coin has no parameter "partciles"; did you mean "particles"?`,
		"plan bad.yaml":                       "bad.yaml:7:",
		"run absent.yaml --out out":           "cannot read absent.yaml",
		"run good.yaml":                       "add --out DIR",
		"run --out out":                       "Usage: coinsweep run SPEC",
		"run good.yaml --out out --workers 0": "--workers cannot be 0",
		"run good.yaml --out out --wrokers 1": "unknown flag",
		"run good.yaml --out people.csv":      "cannot be made",
		"rnu":                                 "unknown command",
		"models coins":                        `did you mean "coin"?`,
		"tasks evoked":                        `did you mean "evoked-recovery"?`,
		"example quick":                       `did you mean "quickstart"?`,
		"verify out":                          "is not a folder",
		"verify .":                            "has no manifest.json",
	} {
		printed := l.expect(exitBadInput, strings.Fields(command)...)
		l.contains(printed.log, want)
		if _, err := os.Stat(l.path("out")); err == nil || printed.out != "" {
			t.Fatalf("%s made a folder, or printed %q", command, printed.out)
		}
	}
}

func TestListings(t *testing.T) {
	l := newLab(t)
	l.contains(l.expect(exitDone, "models").out, "coin", "dual-rate")
	l.contains(l.expect(exitDone, "models", "coin").out, "alpha_context", "8.955", "kalman_gain_cstar1", "Nature 600")
	l.contains(l.expect(exitDone, "tasks", "evoked-recovery").out, "50 × 0, 125 × 1, 15 × -1, 2 × channel, 2 × 1, 146 × channel")
	l.contains(l.expect(exitDone, "__complete", "example", "meta").out, "meta-rl\n", "meta-control\n")
	var models []modelItem
	var task taskItem
	check(json.Unmarshal([]byte(l.expect(exitDone, "models", "--json").out), &models))
	check(json.Unmarshal([]byte(l.expect(exitDone, "tasks", "spontaneous-recovery", "--json").out), &task))
	if p := models[1].Params; string(p[0].Default) != "0.99" || p[0].Max != "1" || p[0].Fit == nil || string(p[3].Default) != "null" || task.Channel != 150 || !slices.Contains(task.Models, "dual-rate") {
		t.Errorf("got %+v and %+v", p, task)
	}
}

func TestEveryExampleIsAValidSpec(t *testing.T) {
	l := newLab(t)
	for line := range strings.Lines(l.expect(exitDone, "example").out) {
		name := strings.Fields(line)[0]
		l.expect(exitDone, "example", name)
		l.contains(l.expect(exitDone, "plan", name+".yaml").out, name)
	}
}
