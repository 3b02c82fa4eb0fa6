package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"coinsweep/jobs"
	"coinsweep/jobs/input/damage"
	"coinsweep/jobs/spec"
	"coinsweep/model/all"
	"coinsweep/results"
	"coinsweep/results/span"
)

func packed(f *testing.F, text string, job jobs.Job) []byte {
	dir := f.TempDir()
	for name, contents := range map[string]string{"s.yaml": text, "d.csv": "perturbation,adaptation\n1,0\n1,0.3\n,0.5\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o666); err != nil {
			f.Fatal(err)
		}
	}
	request, err := spec.Load(filepath.Join(dir, "s.yaml"), all.Models())
	var message bytes.Buffer
	if err == nil {
		err = gob.NewEncoder(&message).Encode(assignment{&request.Sweep, job})
	}
	if err != nil {
		f.Fatal(err)
	}
	return message.Bytes()
}

// Whatever a sweep and a job hold, a worker refuses them or gives a result that the coordinator takes.
func FuzzMessages(f *testing.F) {
	const sweep = "{runs: 2, data: d.csv, record: [weighted_state], models: [{model: coin, design: sobol, points: 2, params: {particles: [1, 2], rho_context: {from: 0.1, to: 0.5}}}]}"
	tables := []results.Table{results.Trials, results.Scores}
	damage.Add(f, 500,
		packed(f, sweep, jobs.Job{Points: span.Below(3), Tables: tables}),
		packed(f, sweep, jobs.Job{Points: span.Below(1), Tables: tables, Part: &jobs.Part{Cohorts: span.Range{To: 1}, Runs: span.Range{To: 2}}}),
		packed(f, "{data: d.csv, fit: {}, models: [single-rate]}", jobs.Job{Query: &jobs.Query{Step: jobs.Simulate, Runs: span.Range{To: 1}, Ensemble: 1, Points: [][]float64{{0.9, 0.1, 1, 0.1}}}}))
	catalog := all.Models()
	f.Fuzz(func(t *testing.T, message []byte) {
		var a assignment
		if gob.NewDecoder(bytes.NewReader(message)).Decode(&a) != nil || a.Sweep == nil {
			return
		}
		grids, err := bind(a.Sweep, catalog)
		if err != nil || check(&a.Job, grids) != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if result, err := do(ctx, grids, a.Job, func(int64) {}); err == nil {
			if err := result.Check(&a.Job); err != nil {
				t.Errorf("%v: %s", err, strings.ToValidUTF8(string(message), "?"))
			}
		}
	})
}
