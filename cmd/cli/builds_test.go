//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"coinsweep/model/modeltest"
)

// building keeps two builds from compiling the same dependencies side by side.
var building sync.Mutex

func goTool(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles the program again")
	}
	building.Lock()
	defer building.Unlock()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, output)
	}
	return string(output)
}

// sameBits compares this program with another, or with itself after some settings of the environment.
func (l *lab) sameBits(program string, words ...string) {
	fit := quickFit + "record: [responsibility, weighted_state, state_density, stationary_probability, proper_learning]"
	for name, spec := range map[string]string{"sweep": mixed, "fit": fit} {
		l.program = must(os.Executable())
		l.sweep(spec, name)
		l.program = program
		l.expect(exitDone, append(words, "run", "spec.yaml", "--out", "other-"+name)...)
		l.sameTables("other-"+name, name)
	}
	l.sweepSmall("other-", words...)
	l.checkDigests("other-")
}

func TestEveryInstructionSetGivesTheSameBits(t *testing.T) {
	t.Parallel()
	for _, without := range []string{"avx512f", "avx2"} {
		t.Run(without, func(t *testing.T) { newLab(t).sameBits(must(os.Executable()), "GODEBUG=cpu."+without+"=off") })
	}
}

// The tag makes Go compile nearly every dependency again.
func TestAcceptanceOfThePortableBuild(t *testing.T) {
	modeltest.Slow(t)
	l := newLab(t)
	goTool(t, "../coinsweep", nil, "build", "-tags=purego", "-o", l.path("portable"))
	l.sameBits(l.path("portable"))
}

func TestTheModelsBuildWithoutAssembly(t *testing.T) {
	t.Parallel()
	goTool(t, "../..", nil, "build", "-tags=purego", "./model/all")
}

func TestArmGivesTheSameBits(t *testing.T) {
	l := newLab(t)
	emulator, err := exec.LookPath("qemu-aarch64")
	need(t, "qemu-aarch64", err)
	goTool(t, "../coinsweep", []string{"GOARCH=arm64", "CGO_ENABLED=0"}, "build", "-o", l.path("arm"))
	spec := strings.Replace(mixed, "runs: 50", "runs: 5", 1)
	l.sweep(spec, "native")
	l.program = l.path("emulated")
	check(os.WriteFile(l.program, fmt.Appendf(nil, "#!/bin/sh\nexec %q %q \"$@\"\n", emulator, l.path("arm")), 0o777))
	l.sweep(spec, "arm-results")
	l.sameTables("arm-results", "native")
	l.sweepSmall("arm-")
	l.checkDigests("arm-")
}

// On arm64 Go fuses a product into a sum unless it is converted first, and the last bit then differs from amd64's.
func TestNoArithmeticIsFusedOnArm(t *testing.T) {
	t.Parallel()
	// A search may differ, and so may tests and tools.
	packages := slices.DeleteFunc(strings.Fields(goTool(t, "../..", nil, "list", "./jobs", "./jobs/data", "./worker/tally", "./worker", "./model/...")),
		regexp.MustCompile(`search$|test$|vectorize`).MatchString)
	listing := goTool(t, "../..", []string{"GOARCH=arm64"}, append([]string{"build", "-gcflags=-S"}, packages...)...)
	if !regexp.MustCompile(`\sFMULS\s`).MatchString(listing) {
		t.Fatal("the listing has no arithmetic")
	}
	for _, line := range regexp.MustCompile(`\(.*\)\s+FN?M(ADD|SUB)[SD]`).FindAllString(listing, -1) {
		t.Error(line)
	}
}
