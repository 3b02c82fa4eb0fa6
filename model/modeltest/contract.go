package modeltest

import (
	"math"
	"slices"
	"testing"

	"coinsweep/model"
	"coinsweep/model/vec"
)

// Contract checks what the runner relies on, for each of some cases in the words that Setup reads. They should be small.
// A run's bits must not depend on the runs before it, on what else is recorded, or on the processor.
// It changes vec.Chosen, so it cannot be part of a parallel test.
func Contract(t *testing.T, m model.Model, cases ...string) {
	t.Helper()
	defer func(fastest vec.Body) { vec.Chosen = fastest }(vec.Chosen)
	if err := (model.Catalog{m}).Check(); err != nil {
		t.Error(err)
	}
	checkInfo(t, m.Info())
	fastest := vec.Chosen
	for _, words := range cases {
		vec.Chosen = fastest
		if cost := m.Estimate(Setup(t, m, words)); cost.Time <= 0 || cost.Cells <= 0 {
			t.Errorf("%s: the estimate is %+v", words, cost)
		}
		whole := Run(t, m, words, 2)
		same := func(how string, got Result) {
			for name, values := range got {
				if !slices.EqualFunc(values, whole[0][name], func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }) {
					t.Errorf("%s: %s differs %s", words, name, how)
				}
			}
		}
		for name := range whole[0] {
			same("when it is recorded alone", Run(t, m, words, 1, name)[0])
		}
		same("after another run", repeated(t, m, words))
		if m.Info().LearnerBytes != nil {
			checkLearner(t, m, words)
		}
		for vec.Chosen = vec.Portable; vec.Chosen < fastest; vec.Chosen++ {
			same("with the "+vec.Chosen.String()+" body", Run(t, m, words, 1)[0])
		}
	}
}

// repeated does the first run again, in a simulation that has done another.
func repeated(t *testing.T, m model.Model, words string) Result {
	return runEach(t, m, Setup(t, m, words), []int{1, 0})[1]
}

func checkInfo(t *testing.T, info *model.Info) {
	t.Helper()
	if info.Summary == "" || info.Citation == "" || info.Version < 1 {
		t.Error("the summary, citation or version is missing")
	}
	lists := [][]model.Param{info.Params}
	for _, task := range info.Tasks {
		if task.Settings != nil {
			lists = append(lists, task.Settings.Params)
		}
	}
	for _, p := range slices.Concat(lists...) {
		if _, err := p.Parse(p.Format(p.Default)); err != nil || p.Summary == "" {
			t.Errorf("%s needs a summary, and a default within its range", p.Name)
		}
	}
}

func checkSeries(t testing.TB, m *model.Measure, s model.Series) {
	t.Helper()
	if len(s.Values) == 0 || len(s.Values) != len(s.Cells) {
		t.Fatalf("%s has %d values for %d cells", m.Name, len(s.Values), len(s.Cells))
	}
	for k, cell := range s.Cells {
		if (cell.Trial == 0) != (m.Step == model.WholeRun) || (cell.Index == 0) != (m.Index == "") || m.Levels != nil && int(cell.Index) > len(m.Levels) {
			t.Fatalf("%s has the cell %+v, which its step, index or levels do not allow", m.Name, cell)
		} else if value := s.Values[k]; math.IsInf(value, 0) || math.IsNaN(value) && !m.Sparse {
			t.Fatalf("%s is %v in the cell %+v", m.Name, value, cell)
		}
	}
}
