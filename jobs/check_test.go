package jobs

import (
	"testing"

	"coinsweep/model/all"
	"coinsweep/results"
	"coinsweep/results/span"
)

func TestWhatNoCoordinatorWouldSendIsRefused(t *testing.T) {
	g := newGrid(t, 10, 2, nil, &Sample{Sobol, 1 << 30, []Range{{Param: "rho_context", To: 0.5}}})
	one, huge := span.Below(1), g.Values(0).With("particles", 1e12).List
	if err := (&Job{Points: one, Part: new(g.Whole(0))}).Check([]*Grid{g}); err != nil {
		t.Fatal(err)
	}
	fit := *g
	fit.Fit, fit.Subjects = &Fit{ByParticipant, 1}, []*Subject{{}}
	for name, job := range map[string]Job{
		"no points":       {},
		"outside":         {Points: span.Set{{From: -1, To: 1}}},
		"all at once":     {Points: span.Below(1 << 30)},
		"another table":   {Points: one, Tables: []results.Table{"../x"}},
		"endless runs":    {Points: one, Part: &Part{Cohorts: span.Range{To: 1}, Runs: span.Range{To: 1 << 50}}},
		"huge particles":  {Design: 1, Query: &Query{Step: Judge, Runs: span.Range{To: 1}, Ensemble: 1, Points: [][]float64{huge}}},
		"a huge ensemble": {Design: 1, Query: &Query{Step: Score, Runs: span.Range{To: 1 << 20}, Ensemble: 1 << 20, Points: [][]float64{g.Values(0).List}}},
		"a huge truth":    {Design: 1, Query: &Query{Who: Who{Values: huge}}},
	} {
		if job.Check([]*Grid{g, &fit}) == nil {
			t.Errorf("a job with %s is taken", name)
		}
	}
	design := Design{Model: "coin", Version: 1, Sample: &Sample{Random, 1, []Range{{"particles", 1, 1e12, false}}}}
	if _, err := (&Sweep{Settings: Settings{Runs: 1, Designs: []Design{design}}}).Grids(all.Models()); err == nil {
		t.Error("a sweep with too many particles is taken")
	}
	for name, result := range map[string]Result{
		"another point": {Failures: []Failure{{Point: 5}}},
		"no Parquet":    {Files: results.Files{results.Scores: []byte("PAR1\xff\xff\xff\x7fPAR1")}},
	} {
		if result.Check(&Job{Points: one, Tables: []results.Table{results.Scores}}) == nil {
			t.Errorf("a result with %s is taken", name)
		}
	}
}
