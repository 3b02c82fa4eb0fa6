//go:build unix

package cli

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"coinsweep/model/modeltest"
)

// outside returns the path of some material that is not part of the project.
func outside(t *testing.T, name string) string {
	t.Helper()
	path := absolute("../../../shared/" + name)
	_, err := os.Stat(path)
	need(t, name, err)
	return path
}

func parseCSV(text string) []row {
	lines := must(csv.NewReader(strings.NewReader(text)).ReadAll())
	rows := make([]row, len(lines)-1)
	for k, line := range lines[1:] {
		rows[k] = row{}
		for c, name := range lines[0] {
			rows[k][name] = line[c]
		}
	}
	return rows
}

func TestLogLikelihoodsAtThePublishedParameters(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes of CPU time")
	}
	published := strings.Split(string(must(os.ReadFile(outside(t, "data/heald2021-parameters.csv")))), "\n")
	for _, want := range parseCSV(string(must(os.ReadFile(outside(t, "likelihood/heald2021.csv"))))) {
		t.Run(want["participant"], func(t *testing.T) {
			l := newLab(t)
			k := slices.IndexFunc(published, func(line string) bool { return strings.HasPrefix(line, want["published_row"]+",") })
			l.write("point.csv", published[0]+"\n"+published[k])
			l.sweep("{record: [], data: {file: people.csv, participants: ["+want["participant"]+"]}, models: [{model: coin, table: point.csv}]}", "out")
			above := 1.5
			if slices.Contains([]string{"S2", "S4"}, want["participant"]) {
				above = 3 // their reference values may be a little low
			}
			modeltest.Between(t, "the score less the reference", l.rows("out/fits")[0].number("loglik")-want.number("loglik"), -1.5, above)
		})
	}
}

func TestStandardErrorsFollowTheSpreadOverSeeds(t *testing.T) {
	l := newLab(t)
	// Without cues, alpha_cue changes nothing but the seeds.
	l.sweep(`{runs: 100, refine: {max_runs: 1}, record: [], data: {file: people.csv, participants: [S3, S8, E5]}, models: [{model: coin, params: {
	  particles: 16, sigma_process_noise: 0.07, sigma_motor_noise: 0.09, prior_precision_drift: 3e4, alpha_cue: {from: 1, to: 40, steps: 40}}}]}`, "out")
	estimates, variances := map[string][]float64{}, map[string][]float64{}
	for _, r := range l.rows("out/scores") {
		who := r["participant"]
		estimates[who], variances[who] = append(estimates[who], r.number("loglik")), append(variances[who], math.Pow(r.number("loglik_se"), 2))
	}
	for _, who := range []string{"S3", "S8", "E5"} {
		if ratio := math.Sqrt(stat.Mean(variances[who], nil)) / stat.StdDev(estimates[who], nil); !(ratio > 0.75 && ratio < 2) {
			t.Errorf("%s: the standard error is %.2f times the spread over seeds", who, ratio)
		}
	}
}

// This schedule is unlike the reference cases: it has cues, bias and stationary trials at once, under weak priors.
// Retention stays clear of 1, where the novel state has a tail so heavy that means do not settle.
func TestAgreesWithTheScalarFilter(t *testing.T) {
	const runs, scalarRuns = 2000, 500
	source, l := outside(t, "yardstick"), newLab(t)
	goTool(t, source, nil, "build", "-o", l.path("scalar"))
	schedule := "trial,perturbation,cue,stationary\n"
	for k := range 120 {
		perturbation := []string{"0", "0.6", "0.6", "-0.5", "", "0.6", ""}[k/9%7]
		schedule += fmt.Sprintf("%d,%s,%d,%d\n", k+1, perturbation, 1+(k/9+k%5/4)%3, k%17/16)
	}
	l.write("schedule.csv", schedule)
	const params = `{"infer_bias": true, "sigma_process_noise": 0.03, "prior_mean_retention": 0.65, "prior_precision_retention": 300, "prior_precision_drift": 5000,
	  "prior_precision_bias": 400, "alpha_context": 2, "rho_context": 0.7, "gamma_context": 0.5, "alpha_cue": 3}`
	scalar := parseCSV(string(must(exec.Command(l.path("scalar"), l.path("schedule.csv"), params, fmt.Sprint(scalarRuns)).Output())))
	l.sweep(fmt.Sprintf(`{runs: %d, data: {file: schedule.csv, scale: 1}, models: [{model: coin, params: %s}], record: [motor_output, explicit, implicit,
	  kalman_gain_cstar1, predicted_probability_cstar1, state_cstar1, predicted_probability_cstar3, contexts]}`, runs, params), "out")

	squares := map[string]float64{}
	for _, r := range l.rows("out/trials") {
		gap := r.number("mean") - scalar[int(r.number("trial"))-1].number(r["measure"])
		squares[r["measure"]] += gap * gap / (math.Pow(r.number("sd"), 2)*(1.0/runs+1.0/scalarRuns) + 1e-8) / 120
	}
	for measure, square := range squares {
		if score := math.Sqrt(square); !(score < 2.5) || len(squares) != 8 {
			t.Errorf("%s differs by %.2f standard errors", measure, score)
		}
		t.Logf("%s %.2f", measure, math.Sqrt(square))
	}
}
