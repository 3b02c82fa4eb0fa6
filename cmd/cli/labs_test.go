//go:build unix

package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"coinsweep/model/robust"
)

// fitLab fits a file from outside the project, and returns the fits.
func (l *lab) fitLab(file, data, rest string) []row {
	l.Helper()
	check(os.RemoveAll(l.path("out")))
	l.sweep(fmt.Sprintf("{data: {file: %q, %s}, %s}", outside(l.T, "data/"+file), data, rest), "out")
	return l.rows("out/fits")
}

func (l *lab) meanSquaredError(label string) float64 {
	sum, rows := 0.0, where(l.rows("out/predictions"), "label", label, "scored", "true")
	for _, p := range rows {
		sum += math.Pow(p.number("adaptation")-p.number("predicted"), 2)
	}
	return sum / float64(len(rows))
}

const groupRates = "models: [single-rate, dual-rate], fit: {level: group}"

func TestDualRateFindsTheBestKnownFits(t *testing.T) {
	l := newLab(t)
	fits := l.fitLab("heald2021-recovery.csv", "", "models: [dual-rate], fit: {}")
	for _, want := range parseCSV(string(must(os.ReadFile(outside(t, "data/heald2021-expected.csv"))))) {
		if got := where(fits, "participant", want["participant"])[0]; got.number("loglik") < want.number("dual_rate_loglik")-0.1 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestRotationsInLongAndWideFiles(t *testing.T) {
	l := newLab(t)
	l.fitLab("reachdevs_abrupt_30.csv", "columns: {trial: trialno, perturbation: rotation, adaptation: reachdev}", groupRates)
	l.near("dual-rate's error", l.meanSquaredError("dual-rate"), 9.287, 0.0005)
	l.near("single-rate's error", l.meanSquaredError("single-rate"), 12.262, 0.0005)

	// The figures are for the plain mean. A group's fit weighs each trial by the people present, which moves them a little.
	l.fitLab("thart-tworate.csv", "columns: {perturbation: schedule}, wide: p*", groupRates)
	l.near("dual-rate's error", l.meanSquaredError("dual-rate"), 3.887, 0.0005)
	mean := "perturbation,adaptation\n"
	for _, p := range where(l.rows("out/predictions"), "label", "dual-rate") {
		mean += strings.Replace(p["perturbation"], null, "", 1) + "," + p["adaptation"] + "\n"
	}
	l.write("mean.csv", mean)
	check(os.RemoveAll(l.path("out")))
	l.sweep("{data: mean.csv, models: [single-rate, dual-rate], fit: {}}", "out")
	l.near("single-rate's error", l.meanSquaredError("single-rate"), 35.888, 0.0005)
	for k, figures := range []map[string]float64{
		{"retention": 0.7946, "learning_rate": 0.6599},
		{"slow_retention": 0.9986, "slow_learning_rate": 0.0731, "fast_retention": 0.6864, "fast_learning_rate": 0.4211},
	} {
		for name, want := range figures {
			l.near(name, l.rows("out/fits")[k].number(name), want, 0.0001)
		}
	}
}

func TestAWorkbookWithoutAScheduleGivesThePublishedRetentions(t *testing.T) {
	l := newLab(t)
	fits := l.fitLab("data_reaching.xlsx", `columns: {participant: id, trial: cycle, adaptation: ha}, schedule: [{trials: 10, perturbation: 0, break: true},
	  {trials: 20, clamp: 45, break: true}, {trials: 20, clamp: 45, break: true}, {trials: 1, channel: true}]`,
		"fit: {}, models: [{model: single-rate, params: {retention: {fit: [0.1, 0.999]}, learning_rate: {fit: [0.005, 0.75]}, break_exponent: {fit: [1, 2]}}}]")
	near := 0
	for _, published := range must(must(excelize.OpenFile(outside(t, "data/data_modeling.xlsx"))).GetRows("Sheet1"))[1:] {
		got, want := where(fits, "participant", published[0])[0].number("retention"), must(strconv.ParseFloat(published[4], 64))
		if l.near("retention", got, want, 0.05); math.Abs(got-want) < 0.01 {
			near++
		}
	}
	if near < 67 {
		t.Errorf("%d of %d are within 0.01", near, len(fits))
	}
}

func TestForceFieldsThatWereTurnedPositive(t *testing.T) {
	l := newLab(t)
	const columns = "columns: {participant: subj, perturbation: ffCoeff, adaptation: FoverV}"
	l.write("spec.yaml", fmt.Sprintf("{data: {file: %q, %s}, models: [coin]}", outside(t, "data/yokoi2022-forcefield.csv"), columns))
	l.contains(l.expect(exitBadInput, "plan", "spec.yaml").log, "sign: aligned", "scale: {perturbation: 1")
	fits := l.fitLab("yokoi2022-forcefield.csv", columns+", sign: aligned, scale: {perturbation: 1, adaptation: 0.15}", "models: [single-rate], fit: {}")
	for name, want := range map[string]float64{"retention": 0.970, "learning_rate": 0.084} {
		var values []float64
		for _, fit := range fits {
			values = append(values, fit.number(name))
		}
		l.near(name, robust.Median(values), want, 0.0005)
	}
}

func TestCounterbalancedClamps(t *testing.T) {
	l := newLab(t)
	fits := l.fitLab("avraham2022-cues.csv", "columns: {participant: SN, trial: TN, perturbation: ri, clamped: clampi, feedback: fbi, cue: [cs_tone, cs_frame], adaptation: hand_theta}",
		"models: [context-dual-rate], fit: {}")
	l.contains(l.expect(exitDone, "plan", "spec.yaml").out, "opposes", "800     0         200      600    800")
	l.contains(fmt.Sprint(len(fits), fits), "16 ", "outliers")

	fits = l.fitLab("morehead_clampsizes.csv", `columns: {participant: [group, SN], trial: TN, perturbation: ri, feedback: fbi, adaptation: Handdeg},
	  scale: 45, schedule: [{from: 81, to: 320, clamp: ri}]`, "models: [single-rate], fit: {}")
	l.contains(l.expect(exitDone, "plan", "spec.yaml").out, "opposes", "368     80        48       240")
	for _, fit := range where(fits, "group", "zero") {
		l.contains(fit["warnings"], "no_learning")
	}
	if len(fits) != 90 || len(where(fits, "group", "zero")) != 10 {
		t.Errorf("%d fits", len(fits))
	}
}

func TestParquetFromPandas(t *testing.T) {
	needPython(t, "pandas, pyarrow")
	l := newLab(t)
	const script = `import pandas as pd, sys
pd.read_csv(sys.argv[1], dtype={"group": "category"}).sample(frac=1, random_state=1).to_parquet(sys.argv[2], compression="zstd", row_group_size=999)`
	check(exec.Command("python3", "-c", script, l.path("people.csv"), l.path("people.parquet")).Run())
	const spec = "{data: people.csv, models: [dual-rate]}"
	l.sweep(spec, "csv")
	l.sweep(strings.Replace(spec, "csv", "parquet", 1), "parquet")
	l.sameTables("csv", "parquet")

	whole, source := l.read("people.parquet"), rand.New(rand.NewPCG(1, 2))
	for range 25 {
		damaged := []byte(whole)
		damaged[source.IntN(len(whole))] ^= 1 << source.IntN(8)
		l.write("people.parquet", string(damaged))
		cmd := l.command("plan", "spec.yaml")
		if printed, _ := cmd.CombinedOutput(); !cmd.ProcessState.Success() && (cmd.ProcessState.ExitCode() != exitBadInput || strings.Contains(string(printed), "goroutine ")) {
			t.Fatalf("a damaged file gives %s", printed)
		}
	}
}
