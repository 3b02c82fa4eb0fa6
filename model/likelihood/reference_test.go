package likelihood

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"coinsweep/model"
	"coinsweep/model/coin"
	"coinsweep/model/modeltest"
)

// A referenceCase is a simulated person of testdata.
type referenceCase struct {
	schedule        model.Schedule
	responses       []float64
	params          []string
	want, tolerance float64
}

func readLines(path ...string) [][]string {
	contents := must(os.ReadFile(filepath.Join(path...)))
	return must(csv.NewReader(strings.NewReader(string(contents))).ReadAll())
}

func number(text string) float64 { return must(strconv.ParseFloat(text, 64)) }

func readCase(name string) (c referenceCase) {
	lines := readLines("testdata", name, "person.csv")
	for _, line := range lines[1:] {
		trial := model.Trial{Kind: model.Channel}
		if line[1] != "" {
			trial = model.Trial{Size: number(line[1])}
		}
		if k := slices.Index(lines[0], "cue"); k >= 0 {
			trial.Cue = int(number(line[k]))
		}
		c.schedule = append(c.schedule, trial)
		c.responses = append(c.responses, number(line[len(line)-1]))
	}

	var params map[string]json.RawMessage
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join("testdata", name, "params.json"))), &params))
	for name, value := range params {
		c.params = append(c.params, name+"="+strings.Trim(string(value), `"`))
	}
	for _, line := range readLines("testdata", "expected.csv") {
		if line[0] == name {
			c.want, c.tolerance = number(line[1]), number(line[2])
		}
	}
	return c
}

// make acceptance takes these cases through the program, at its default precision and on ten seeds.
func TestPeopleWithAResponseOnEveryTrial(t *testing.T) {
	for _, name := range []string{"savings-s1", "savings-e3", "cued-m10"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := readCase(name)
			got := pooled(t, samplerOf(coin.Model{}, c.schedule, c.params), c.responses, 0, 4, 256)
			modeltest.Near(t, "the log-likelihood", got.LogLikelihood(), c.want, c.tolerance)
		})
	}
}
