//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"coinsweep/results"
)

const withRuns = mixed + "store_runs: true\n"

func trip(run int, signal syscall.Signal) string {
	return fmt.Sprintf("%s=%d %d", tripwire, run, signal)
}

func TestResumingDoesOnlyWhatIsMissing(t *testing.T) {
	l := newLab(t)
	spec := strings.Replace(withRuns, "motor_output, ", "", 1)
	l.sweep(spec, "whole")
	run := []string{"run", "spec.yaml", "--out", "out", "--workers", "1"}
	l.expect(killed, append([]string{trip(130, syscall.SIGKILL)}, run...)...)
	l.contains(l.expect(exitDone, "verify", "out").out, "incomplete")
	l.contains(l.expect(exitInterrupted, append([]string{trip(120, syscall.SIGINT)}, run...)...).log, "run the same command")
	if points, scores := l.rows("out/points"), l.rows("out/scores"); len(points) == 0 || len(scores) != 2*len(points) {
		t.Errorf("an interrupted run leaves %d points and %d scores", len(points), len(scores))
	}
	l.expect(exitInterrupted, append([]string{trip(40, syscall.SIGTERM)}, run...)...)
	l.expect(killed, append([]string{trip(30, syscall.SIGKILL)}, run...)...)
	// This stop comes while the best points are scored again.
	l.expect(killed, append([]string{trip(700, syscall.SIGKILL)}, run...)...)
	// 1,020 of the 1,100 runs have been started. Each stop loses the jobs that were under way.
	if l.expect(exitDone, run...); l.coinRuns() > 300 {
		t.Errorf("the last attempt did %d runs", l.coinRuns())
	}
	l.sameTables("out", "whole")

	manifest := l.read("out/manifest.json")
	if l.expect(exitDone, run...); l.coinRuns() != 0 || l.read("out/manifest.json") != manifest {
		t.Error("running a finished sweep again did something")
	}
}

func TestWideningComputesOnlyTheNewPoints(t *testing.T) {
	l := newLab(t)
	spec := func(tasks, params, more string) string {
		return "{runs: 2, task: [" + tasks + "], models: [{model: coin, params: {particles: 4, " + params + "}}" + more + "]}"
	}
	const one, both = "evoked-recovery", "spontaneous-recovery, evoked-recovery"
	const finer = "rho_context: [0.5, 0.2501], alpha_context: {from: 0.1, to: 1000, steps: 5, scale: log}"
	widest := spec(both, finer, ", single-rate")
	for _, step := range []struct {
		spec      string
		newPoints int
	}{
		{spec(one, "alpha_context: {from: 0.1, to: 10, steps: 2, scale: log}", ""), 2},
		{spec(one, finer, ""), 8}, // the new axis has the default, so the old points are among these
		{spec(one, "alpha_context: [1000, 1]", ""), 0},
		{widest, 10},
	} {
		if l.sweep(step.spec, "out"); l.coinRuns() != 2*step.newPoints {
			t.Errorf("%s did %d runs, want %d", step.spec, l.coinRuns(), 2*step.newPoints)
		}
	}
	l.sweep(widest, "whole")
	l.sameTables("out", "whole")
}

func TestAConflictingSpecIsRefused(t *testing.T) {
	l := newLab(t)
	l.sweep(mixed, "out")
	manifest := l.read("out/manifest.json")
	l.write("changed.csv", strings.Replace(l.read("people.csv"), "0.1032", "0.2", 1))
	for _, c := range [][3]string{
		{"runs: 50", "runs: 51", "runs is 51 in the spec and 50 in the folder"},
		{"runs: 50", "runs: 50\nseed: 2", "seed is 2 in the spec and 1"},
		{"runs: 50", "runs: 50\nstore_runs: true", "store_runs is true"},
		{", contexts]", "]", "record for coin"},
		{"[S1, E1]", "[S1, E1, E2]", `only the spec has: ["E2"]`},
		{"[S1, E1]", "[S1, E1], scale: 2", "scale is 2"},
		{"people.csv", "changed.csv", `have changed, for participants: ["S1"]`},
		{"  - model: dual-rate\n", "  - {model: single-rate, label: dual-rate}\n  - model: dual-rate\n    label: b\n", "the model labelled dual-rate"},
	} {
		l.write("spec.yaml", strings.Replace(mixed, c[0], c[1], 1))
		l.contains(l.expect(exitBadInput, "run", "spec.yaml", "--out", "out").log, c[2])
	}
	if l.read("out/manifest.json") != manifest {
		t.Error("a refused run changed the manifest")
	}

	// Saving the data in another way is no conflict.
	l.write("people.csv", strings.ReplaceAll(l.read("people.csv"), ",", ";"))
	if l.sweep(mixed, "out"); l.coinRuns() != 0 {
		t.Error("the same data were taken for new")
	}
	for old, c := range map[string][2]string{
		`"model_version": 1`:  {`"model_version": 0`, "coin was at version 0"},
		`"format_version": 3`: {`"format_version": 99`, "use a newer coinsweep"},
	} {
		l.write("out/manifest.json", strings.Replace(manifest, old, c[0], 1))
		l.contains(l.expect(exitBadInput, "run", "spec.yaml", "--out", "out").log, c[1])
	}
}

func TestASpecWithoutRunsTakesThoseOfItsFolder(t *testing.T) {
	l := newLab(t)
	const spec = "data: {file: people.csv, participants: [S1]}\nrefine: {max_runs: 1}\nmodels: [{model: coin, params: {particles: 1}}]\n"
	l.sweep(spec+"runs: 3", "earlier")
	for dir, runs := range map[string]float64{"earlier": 3, "new": 1000} {
		l.sweep(spec, dir)
		l.near("the runs in "+dir, l.rows(dir + "/scores")[0].number("runs"), runs, 0)
	}
}

func TestSortingTheDataAgainChangesNoResumedPoint(t *testing.T) {
	l := newLab(t)
	l.sweep(mixed, "whole")
	l.expect(killed, trip(40, syscall.SIGKILL), "run", "spec.yaml", "--out", "out", "--workers", "1")
	lines := strings.SplitAfter(l.read("people.csv"), "\n")
	slices.Reverse(lines[1:])
	l.write("people.csv", strings.Join(lines, ""))
	l.sweep(mixed, "out")
	l.sameTables("out", "whole")
}

func TestAFolderInUseIsRefused(t *testing.T) {
	l := newLab(t)
	l.write("spec.yaml", mixed)
	first := l.command(trip(1, 0), "run", "spec.yaml", "--out", "out")
	out := bufio.NewReader(must(first.StdoutPipe()))
	check(first.Start())
	l.contains(must(out.ReadString('\n')), "tripped")
	l.contains(l.expect(exitBadInput, "run", "spec.yaml", "--out", "out").log, "in use by another run")
	check(first.Process.Signal(os.Interrupt))
	if err := first.Wait(); first.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("the first run ended with %v", err)
	}
	l.expect(exitDone, "run", "spec.yaml", "--out", "out")
}

func TestDamageIsNamedAndRecomputed(t *testing.T) {
	l := newLab(t)
	spec := strings.Replace(withRuns, "runs: 50", "runs: 3", 1)
	l.sweep(spec, "whole")
	l.sweep(strings.Replace(spec, "[7, 100]", "7", 1), "out")
	l.sweep(spec, "out")
	flip := func(name string) {
		contents := []byte(l.read(name))
		contents[len(contents)/2] ^= 4
		l.write(name, string(contents))
	}
	for _, c := range []struct {
		file, reason string
		damage       func(name string)
		runs         int
	}{
		{"trials/part-000001.parquet", "does not match its checksum", flip, 24},
		{"runs/part-000003.parquet", "is missing", func(name string) { check(os.Remove(l.path(name))) }, 24},
		{"scores.parquet", "is cut short", func(name string) { check(os.Truncate(l.path(name), 100)) }, 48},
		{"predictions.parquet", "does not match its checksum", flip, 27},
		{"points.parquet", "does not match its checksum", flip, 0},
	} {
		c.damage("out/" + c.file)
		l.contains(l.expect(exitFailed, "verify", "out").out, c.file+" "+c.reason)
		printed := l.sweep(spec, "out").log
		if l.contains(printed, c.file); l.coinRuns() != c.runs {
			t.Errorf("repairing %s took %d runs, want %d\n%s", c.file, l.coinRuns(), c.runs, printed)
		}
		l.sameTables("out", "whole")
	}

	l.write("out/trials/copy.parquet", l.read("whole/trials/part-000001.parquet"))
	l.contains(l.expect(exitFailed, "verify", "out").out, "trials/copy.parquet is not in the manifest")
	l.contains(l.expect(exitBadInput, "run", "spec.yaml", "--out", "out").log, "trials/copy.parquet")
	check(os.Remove(l.path("whole/manifest.json")))
	l.contains(l.expect(exitBadInput, "run", "spec.yaml", "--out", "whole").log, "but no manifest.json")
}

func TestACheckpointInMidSweepLosesAndDoublesNothing(t *testing.T) {
	const points, trials = 45_000, 550
	l := newLab(t)
	l.sweep(fmt.Sprintf("{task: savings, models: [{model: single-rate, design: sobol, points: %d, params: {retention: {from: 0.5, to: 1}}}]}", points), "out")
	manifest, problems, err := results.Verify(l.path("out"))
	var rows int64
	for _, file := range manifest.Files {
		if file.Table == results.Trials {
			rows += file.Rows
		}
	}
	if err != nil || len(problems) > 0 || manifest.Checkpoint < 2 || rows != points*trials || manifest.Stored(results.Trials).Len() != points {
		t.Errorf("%d rows after %d checkpoints; %v, %v", rows, manifest.Checkpoint, problems, err)
	}
}
