//go:build unix

package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// stored copies a folder that a released program wrote, with its spec and data, and returns the spec.
func (l *lab) stored(name string) string {
	check(os.CopyFS(l.dir, os.DirFS("../../results/testdata/"+name)))
	l.expect(exitDone, "verify", "results")
	return l.read("spec.yaml")
}

// tables spells all the rows of some tables of the stored folder.
func (l *lab) tables(names ...string) (text string) {
	for _, name := range names {
		text += fmt.Sprint(l.rows("results/" + name))
	}
	return text
}

var formatTwoTables = []string{"points", "trials", "scores", "fits", "comparison", "predictions"}

func TestOlderScoresOpenAsStoredAndAreNeverMixed(t *testing.T) {
	for name, c := range map[string]struct {
		tables []string
		// old is a part of the spec. With mixing in its place the spec needs new scores of COIN, and with exact it does not.
		old, mixing, exact string
	}{
		"format-1":       {formatTwoTables[:3], "models:\n", "models:\n  - {model: coin, label: b}\n", "models:\n  - dual-rate\n"},
		"format-2":       {formatTwoTables, "single-rate", "single-rate, {model: coin, label: b}", "single-rate, dual-rate"},
		"format-2-sweep": {formatTwoTables, "0.1]}}\n", "0.1, 0.2]}}\n", "0.1]}}\n  - dual-rate\n"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			spec, before := l.stored(name), l.tables(c.tables...)
			l.contains(l.expect(exitDone, "reduce", "results").out, "Comparison", "old_score", "an earlier coinsweep made the scores")
			if l.sweep(spec, "results"); l.coinRuns() != 0 || l.tables(c.tables...) != before {
				t.Error("the stored results were not taken as they are")
			}

			l.write("spec.yaml", strings.Replace(spec, c.old, c.mixing, 1))
			l.contains(l.expect(exitBadInput, "run", "spec.yaml", "--out", "results").log, "cannot be mixed", "new folder")

			scores, predictions := l.rows("results/scores"), l.rows("results/predictions")
			l.contains(l.sweep(strings.Replace(spec, c.old, c.exact, 1), "results").out, "dual-rate", "old_score")
			for _, score := range scores {
				l.contains(l.tables("scores"), fmt.Sprint(score))
			}
			for _, p := range predictions {
				p["forecast"], p["forecast_sd"], p["trial_loglik"] = null, null, null
				l.contains(l.tables("predictions"), fmt.Sprint(p))
			}
			l.expect(exitDone, "verify", "results")
		})
	}
}

func TestAnOlderFolderOfExactScoresGrowsLikeANewOne(t *testing.T) {
	l := newLab(t)
	spec, before := l.stored("format-2-exact"), l.tables("trials", "scores", "fits")
	// Its best points gain their predictions, and their one exact run counts as effective.
	before = strings.ReplaceAll(before, "effective_runs:"+null, "effective_runs:1")
	if l.sweep(spec, "results"); l.tables("trials", "scores", "fits") != before || len(l.rows("results/predictions")) != 7 {
		t.Error("the stored results changed")
	}
	wider := spec + "  - {model: coin, params: {particles: 4}}\nrefine: {max_runs: 1}\n"
	l.sweep(wider, "results")
	l.sweep(wider, "whole")
	l.sameTables("results", "whole")
}

func TestAFolderInFormatThreeOpensAndGrows(t *testing.T) {
	l := newLab(t)
	spec, before := l.stored("format-3"), l.tables(formatTwoTables...)
	if l.sweep(spec, "results"); l.coinRuns() != 0 || l.tables(formatTwoTables...) != before {
		t.Error("the stored results were not taken as they are")
	}
	wider := strings.NewReplacer("0.1]", "0.1, 0.2]", "max_runs: 8", "max_runs: 40").Replace(spec)
	l.sweep(wider, "results")
	l.sweep(wider, "whole")
	l.sameTables("results", "whole")
}

func TestAFolderIsShownAsStoredWhenItsModelHasChangedOrGone(t *testing.T) {
	l := newLab(t)
	const data = "{runs: 20, refine: {max_runs: 40}, data: {file: people.csv, participants: [S1, E1]}, record: [motor_output, weighted_state], "
	for dir, rest := range map[string]string{
		"sweep": "models: [{model: drifter, params: {learning_rate: [0.1, 0.2]}}, single-rate]}",
		"fit":   "models: [drifter, single-rate], fit: {effort: 0.002}}",
	} {
		l.sweep(data+rest, dir)
		printed, page, manifest := l.expect(exitDone, "reduce", dir).out, l.read(dir+"/report.html"), l.read(dir+"/manifest.json")
		l.contains(printed, "few_effective_runs")
		for _, program := range []string{newer + "=1", without + "=drifter"} {
			l.write(dir+"/report.html", "")
			l.expect(exitDone, program, "report", dir)
			if l.read(dir+"/report.html") != page || l.expect(exitDone, program, "reduce", dir).out != printed || l.read(dir+"/manifest.json") != manifest {
				t.Errorf("with %s, the %s is not shown as it was stored", program, dir)
			}
		}
	}
}

func TestAnOlderFolderIsShownWhenItsModelHasChangedOrGone(t *testing.T) {
	for _, name := range []string{"format-1", "format-2", "format-2-sweep"} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.stored(name)
			manifest := l.read("results/manifest.json")
			printed := l.expect(exitDone, "reduce", "results").out
			before, figures := l.tables(formatTwoTables...), strings.Count(l.read("results/report.html"), "<figure>")
			same := func(words ...string) {
				l.Helper()
				got := l.expect(exitDone, append(words, "reduce", "results")...).out
				if got != printed || l.tables(formatTwoTables...) != before || strings.Count(l.read("results/report.html"), "<figure>") != figures {
					t.Errorf("%v gives\n%s\nand not\n%s", words, got, printed)
				}
			}
			same(without + "=single-rate")
			if name != "format-1" { // which has just gained tables
				l.write("results/manifest.json", strings.ReplaceAll(manifest, `"model_version": 1`, `"model_version": 7`))
				same()
			}
			l.contains(l.expect(exitDone, without+"=coin", "reduce", "results").out, "Comparison", "coin")
		})
	}
}
