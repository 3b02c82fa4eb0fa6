//go:build unix

package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"coinsweep/model/modeltest"
	"coinsweep/model/random"
)

func TestAcceptanceOfTheReferenceLikelihoods(t *testing.T) {
	modeltest.Slow(t)
	cases := absolute("../../model/likelihood/testdata")
	for _, want := range parseCSV(string(must(os.ReadFile(cases + "/expected.csv")))) {
		t.Run(want["case"], func(t *testing.T) {
			l, folder := newLab(t), cases+"/"+want["case"]
			var scores, errors []float64
			for seed := 1; seed <= 10; seed++ {
				l.sweep(fmt.Sprintf("{seed: %d, data: {file: %q, scale: 1, sign: follows}, models: [{model: coin, params: %s}]}",
					seed, folder+"/person.csv", must(os.ReadFile(folder+"/params.json"))), fmt.Sprint(seed))
				fit := l.rows(fmt.Sprint(seed, "/fits"))[0]
				scores = append(scores, fit.number("loglik"))
				errors = append(errors, fit.number("loglik_se"))
			}
			t.Logf("the spread is %.2f, and the mean loglik_se %.2f", stat.StdDev(scores, nil), stat.Mean(errors, nil))
			modeltest.Near(t, "the mean of ten seeds", stat.Mean(scores, nil), want.number("loglik"), want.number("tolerance"))
		})
	}
}

func TestAcceptanceOfCOINsFits(t *testing.T) {
	modeltest.Slow(t)
	l := newLab(t)
	l.sweep("{data: people.csv, models: [coin], fit: {}}", "out")
	var gains []float64
	for _, published := range parseCSV(string(must(os.ReadFile(outside(t, "likelihood/heald2021.csv"))))) {
		gain := where(l.rows("out/fits"), "participant", published["participant"])[0].number("loglik") - published.number("loglik")
		modeltest.Above(t, "the gain for "+published["participant"], gain, -1.5)
		gains = append(gains, gain)
	}
	modeltest.Above(t, "the mean gain", stat.Mean(gains, nil), 1)
}

// The people are simulated from ten published rows, on 300 trials of learning, washout, relearning, reversal and channel trials.
func TestAcceptanceOfFitsToAResponseOnEveryTrial(t *testing.T) {
	modeltest.Slow(t)
	l := newLab(t)
	published := strings.Split(string(must(os.ReadFile(outside(t, "data/heald2021-parameters.csv")))), "\n")
	l.write("truth.csv", strings.Replace(strings.Join(slices.Concat(published[:6], published[9:14]), "\n"), "published_row", "participant", 1))
	var blocks, perturbations []string
	for k, size := range []string{"0", "1", "0", "1", "-1", ""} {
		trials, kind := []int{30, 90, 60, 60, 15, 45}[k], "perturbation: "+size
		if size == "" {
			kind = "channel: true"
		}
		blocks = append(blocks, fmt.Sprintf("{trials: %d, %s}", trials, kind))
		perturbations = append(perturbations, slices.Repeat([]string{size}, trials)...)
	}
	l.sweep("{runs: 1, task: {blocks: ["+strings.Join(blocks, ", ")+"]}, models: [{model: coin, table: truth.csv}]}", "simulated")

	file, truths, stream := "participant,trial,perturbation,adaptation\n", parseCSV(l.read("truth.csv")), random.Seed{}.Stream()
	for _, r := range l.rows("simulated/trials") {
		noise := where(truths, "participant", r["participant"])[0].number("sigma_motor_noise") * stream.Normal()
		file += fmt.Sprintf("%s,%s,%s,%v\n", r["participant"], r["trial"], perturbations[int(r.number("trial"))-1], r.number("mean")+noise)
	}
	l.write("d.csv", file)
	const data = "data: {file: d.csv, scale: 1, sign: follows}, record: []"
	l.sweep("{"+data+", models: [{model: coin, table: truth.csv}]}", "true")
	l.sweep("{"+data+", models: [coin], fit: {}}", "fitted")
	reached := 0.0
	for _, fit := range l.rows("fitted/fits") {
		gain := fit.number("loglik") - where(l.rows("true/fits"), "participant", fit["participant"])[0].number("loglik")
		if t.Logf("%s: %+.1f", fit["participant"], gain); gain >= -1 {
			reached++
		}
	}
	modeltest.Above(t, "the fits that are at most 1 below the truth", reached, 9)
}
