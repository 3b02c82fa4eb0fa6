//go:build unix

package cli

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func TestOtherToolsSeeTheSameRows(t *testing.T) {
	for name, tool := range map[string][4]string{
		"pandas": {"python3", "-c", "import pandas, pyarrow", "read.py"},
		"R":      {"Rscript", "-e", "library(arrow); library(dplyr)", "read.R"},
	} {
		t.Run(name, func(t *testing.T) {
			need(t, name+" with Arrow", exec.Command(tool[0], tool[1], tool[2]).Run())
			l := newLab(t)
			// Two checkpoints, each with shards that are copied and shards that are encoded again.
			spec := strings.NewReplacer("runs: 50", "runs: 14", "points: 5", "points: 40").Replace(withRuns)
			l.sweep(strings.Replace(spec, "[7, 100]", "7", 1), "out")
			l.sweep(spec, "out")
			var want string
			for _, table := range [][2]string{{"trials", "mean"}, {"runs", "value"}, {"scores", "loglik"}} {
				rows, sum := l.rows("out/"+table[0]), 0.0
				for _, r := range rows {
					sum += r.number(table[1])
				}
				want += fmt.Sprintf("%d %d %.3f\n", len(rows), len(rows)/2, sum)
			}
			got, err := exec.Command(tool[0], "testdata/"+tool[3], l.path("out")).CombinedOutput()
			if err != nil || !strings.HasSuffix(string(got), want) {
				t.Errorf("%v\ngot\n%swant\n%s", err, got, want)
			}
		})
	}
}
