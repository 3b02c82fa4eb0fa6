//go:build unix

package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestWeightedAndSparseMeansFollowFromIndependentRuns(t *testing.T) {
	l := newLab(t)
	l.write("few.csv", "participant,perturbation,adaptation\nA,0,0\nA,0.2,0\nA,0.2,0.15\nA,NA,0.2\nB,0,0\nB,0.2,0\nB,0.2,0\nB,NA,0.05\n")
	l.sweep(`{runs: 70, store_runs: true, data: {file: few.csv, scale: 1}, record: [motor_output, state, weighted_state],
	  models: [{model: drifter, params: {sigma_motor_noise: 0.04}}]}`, "out")
	responses, runs := map[string][]float64{"A": {0, 0, 0.15, 0.2}, "B": {0, 0, 0, 0.05}}, l.rows("out/runs")
	likelihoods, partial := map[string]float64{}, 0
	for _, r := range where(runs, "measure", "motor_output") {
		likelihoods[r["participant"]+r["run"]] += distuv.Normal{Mu: r.number("value"), Sigma: 0.04}.LogProb(responses[r["participant"]][int(r.number("trial"))-1])
	}
	for _, r := range slices.Concat(where(l.rows("out/trials"), "measure", "state"), where(l.rows("out/trials"), "measure", "weighted_state")) {
		var values, weights []float64
		for _, run := range where(runs, "measure", "state", "participant", r["participant"], "trial", r["trial"], "index", r["index"]) {
			values, weights = append(values, run.number("value")), append(weights, math.Exp(likelihoods[run["participant"]+run["run"]]))
		}
		if r["measure"] == "weighted_state" {
			l.near("the weighted spread", r.number("sd"), stat.PopStdDev(values, weights), 1e-12)
			var whole float64
			for run := range 70 {
				whole += math.Exp(likelihoods[fmt.Sprint(r["participant"], run+1)])
			}
			l.near("the weight's share of the runs", r.number("runs"), 70*floats.Sum(weights)/whole, 1)
		} else if l.near("the runs", r.number("runs"), float64(len(values)), 0); len(values) < 70 {
			weights, partial = nil, partial+1
		} else {
			weights = nil
		}
		l.near("the mean of "+r["measure"], r.number("mean"), stat.Mean(values, weights), 1e-12)
	}
	if partial == 0 {
		t.Error("every run had the same cells")
	}
}

func TestTaskSettingsAreSweptLikeParameters(t *testing.T) {
	l := newLab(t)
	const spec = "{runs: 1, models: [{model: coin, params: {particles: 2}}], task: {name: savings, params: {washout_trials: WASHOUT, channel_trials: 50}}}"
	l.sweep(strings.Replace(spec, "WASHOUT", "50", 1), "out")
	if l.sweep(strings.Replace(spec, "WASHOUT", "{from: 0, to: 100, steps: 3}", 1), "out"); l.coinRuns() != 2 {
		t.Errorf("widening did %d runs", l.coinRuns())
	}
	for _, point := range l.rows("out/points") {
		l.near("the trials", float64(len(where(l.rows("out/trials"), "point_id", point["point_id"]))), 500+point.number("task_washout_trials"), 0)
	}
	l.contains(l.expect(exitDone, "tasks", "savings").out, "washout_trials", "0 to 10000")
	l.write("spec.yaml", strings.Replace(spec, "washout_trials: WASHOUT", "washout: 1", 1))
	l.contains(l.expect(exitBadInput, "plan", "spec.yaml").log, `did you mean "washout_trials"?`)
}
