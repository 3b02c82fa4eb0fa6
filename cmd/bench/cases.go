//go:build unix

package main

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A benchCase is a schedule as CSV and parameters as JSON.
type benchCase struct{ name, schedule, params string }

func reference(name, folder string) benchCase {
	read := func(file string) string {
		return string(must(os.ReadFile(filepath.Join("model/coin/testdata", folder, file))))
	}
	return benchCase{name, read("schedule.csv"), strings.Join(strings.Fields(read("params.json")), " ")}
}

// cases starts with the defaults.
func cases() []benchCase {
	return []benchCase{
		reference("defaults, spontaneous recovery", "spontaneous"),
		reference("cues", "cued-m1"),
		reference("cued channel trials", "cued-channel"),
		reference("bias", "bias"),
		switching("frequent switches", false),
		switching("frequent switches, with cues", true),
	}
}

// switching draws each trial's perturbation from −1, 0 and 1.
func switching(name string, cued bool) benchCase {
	source, rows := rand.New(rand.NewPCG(1, 1)), []string{"trial,perturbation,cue"}
	for t := range 340 {
		context, cue := source.IntN(3), ""
		if cued {
			cue = fmt.Sprint(context + 1)
		}
		rows = append(rows, fmt.Sprintf("%d,%d,%s", t+1, context-1, cue))
	}
	return benchCase{name, strings.Join(rows, "\n") + "\n", "{}"}
}

// longCases are ten times as long as spontaneous recovery.
func longCases() []benchCase {
	build := func(name string, stretch, repeat int) benchCase {
		block := func(n int, perturbation string) []string { return slices.Repeat([]string{perturbation}, n*stretch) }
		schedule := "trial,perturbation\n"
		for t, perturbation := range slices.Repeat(slices.Concat(block(50, "0"), block(125, "1"), block(15, "-1"), block(150, "")), repeat) {
			schedule += fmt.Sprintf("%d,%s\n", t+1, perturbation)
		}
		return benchCase{name, schedule, "{}"}
	}
	return []benchCase{build("10 times the trials, in longer blocks", 10, 1), build("10 times the trials, by repeating the task", 1, 10)}
}

// publishedCases pairs each row with the experiment that its name's first letter stands for.
func publishedCases(path string) []benchCase {
	experiments := map[byte]string{'S': "spontaneous", 'E': "evoked", 'M': "cued-m1"}
	rows := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(path))))).ReadAll())
	var all []benchCase
	for _, row := range rows[1:] {
		var params []string
		for k, value := range row {
			if k > 0 && value != "" {
				params = append(params, fmt.Sprintf("%q: %s", rows[0][k], value))
			}
		}
		c := reference(row[0], experiments[row[0][0]])
		c.params = "{" + strings.Join(params, ", ") + "}"
		all = append(all, c)
	}
	return all
}
