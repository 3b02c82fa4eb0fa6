package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"coinsweep/coordinator"
	"coinsweep/results"
)

// summarise prints what a run leaves, and returns an error if that is incomplete.
func (r *runner) summarise(c *coordinator.Coordinator, outcome coordinator.Outcome) error {
	const bestOfEachLabel, mostFailures = 3, 20
	ranking, err := c.Best(bestOfEachLabel)
	if err != nil {
		return err
	}
	if len(ranking.Overall) > 0 {
		r.printRanking(ranking)
	}
	var tables [][]string
	for _, table := range []results.Table{results.Points, results.Trials, results.Runs, results.Scores} {
		if rows, ok := outcome.Rows[table]; ok {
			tables = append(tables, []string{filepath.Join(r.dir, table.Path()), counted(rows, "row")})
		}
	}
	r.out.table(tables)

	if outcome.Failed > 0 {
		for _, f := range outcome.Failures[:min(len(outcome.Failures), mostFailures)] {
			r.log.line("failed: %s (%s): %s", f.PointID, strings.Join(append([]string{f.Label, "on", f.Task}, f.Params...), " "), f.Reason)
		}
		return fmt.Errorf("%s failed, and the rest finished; %s lists the failures", counted(outcome.Failed, "point"), filepath.Join(r.dir, "manifest.json"))
	}
	if outcome.Lost > 0 {
		return fmt.Errorf("rows are missing for %s in tasks that this spec does not have; run the earlier spec again", counted(outcome.Lost, "point"))
	}
	return nil
}

func (r *runner) printRanking(ranking coordinator.Ranking) {
	cells := func(p coordinator.Ranked) []string {
		standardError := "?"
		if !math.IsNaN(p.StandardError) {
			standardError = fmt.Sprintf("%.1f", p.StandardError)
		}
		var params []string
		for _, name := range ranking.Varying[p.Label] {
			params = append(params, name+"="+short(p.Values.Text(name)))
		}
		return []string{p.Label, fmt.Sprintf("%.1f", p.LogLikelihood), standardError, p.ID, strings.Join(params, " ")}
	}
	header := []string{"label", "loglik", "se", "point_id", "parameters"}
	rows := [][]string{header}
	for _, p := range ranking.Overall {
		rows = append(rows, cells(p))
	}
	r.out.line("Best points, by log-likelihood summed over %s", counted(int64(len(ranking.Personal)), "participant"))
	r.out.table(rows)
	if len(ranking.Personal) > 1 {
		rows = [][]string{append([]string{"participant"}, header...)}
		for _, p := range ranking.Personal {
			rows = append(rows, append([]string{p.Participant}, cells(p)...))
		}
		r.out.line("\nBest point for each participant")
		r.out.table(rows)
	}
	r.out.line("")
}

// short rounds a long number for display.
func short(value string) string {
	const digits = 6
	if number, err := strconv.ParseFloat(value, 64); err == nil && len(value) > digits+4 {
		return strconv.FormatFloat(number, 'g', digits, 64)
	}
	return value
}
