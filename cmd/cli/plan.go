package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"coinsweep/jobs"
	"coinsweep/jobs/spec"
	"coinsweep/model"
	"coinsweep/results/span"
)

func planCommand(catalog model.Catalog) *cobra.Command {
	return &cobra.Command{
		Use:   "plan SPEC",
		Short: "Check a spec and its data, and estimate what the sweep will cost",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			sweep, err := spec.Load(args[0], catalog)
			if err != nil {
				return err
			}
			grids, err := sweep.Grids(catalog)
			if err != nil {
				return err
			}
			out := printer{cmd.OutOrStdout()}
			printCosts(out, sweep, grids)
			out.line("")
			out.section("Free parameters", describeFree(grids))
			if sweep.Data != nil {
				out.table(describePeople(sweep.People))
			} else {
				out.section("", describeTasks(sweep.Tasks))
			}
			return nil
		},
	}
}

func printCosts(out printer, sweep *jobs.Request, grids []*jobs.Grid) {
	var total jobs.Cost
	var points int64
	designs := [][]string{{"label", "model", "task", "points", "runs each", "CPU time", "recorded"}}
	for _, grid := range grids {
		cost := grid.CostOf(span.Below(grid.Len())).Plus(1, grid.BestPointsCost())
		total, points = total.Plus(1, cost), points+grid.Len()
		designs = append(designs, []string{grid.Label, grid.Design.Model, grid.Task.Name, comma(grid.Len()), comma(grid.Runs),
			duration(cost.Seconds), strings.Join(grid.Stored(), " ")})
	}
	rows := [][]string{{"sweep", sweep.Name}, {"points", comma(points)}, {"runs", rounded(total.Runs)}}
	if sweep.Data != nil {
		rows = append(rows, describeData(sweep)...)
	} else {
		rows = append(rows, []string{"participants", "none, so nothing is scored"}, []string{"units", "model units"})
	}
	if sweep.Fit != nil {
		rows = append(rows, []string{"fit", sweep.Fit.String() + ": a point for each label and " + string(sweep.Fit.Level)})
	}
	if slices.ContainsFunc(grids, func(g *jobs.Grid) bool { return sweep.Scored() && !g.Exact }) {
		rows = append(rows, []string{"refine", fmt.Sprintf("each final score to a standard error of %g, with at most %s runs",
			sweep.Refine.StandardError, comma(max(sweep.Runs, sweep.Refine.MaxRuns)))})
	}
	out.table(append(append(rows, describeBreaks(grids)...),
		[]string{"CPU time", "about " + duration(total.Seconds)},
		[]string{"disk", "about " + humanize.SIWithDigits(total.Bytes, 1, "B")}))
	out.line("")
	out.table(designs)
}

// describeBreaks names the labels that treat a rest like any other trial, if some schedule has one.
func describeBreaks(grids []*jobs.Grid) [][]string {
	var labels []string
	for _, grid := range grids {
		varying := grid.Varying()
		heeds := slices.ContainsFunc(grid.Model.Info().Params, func(p model.Param) bool {
			moved := slices.Contains(varying, p.Name) || grid.Values(0).Get(p.Name) != p.Default
			return p.Fit != nil && p.Fit.Needs == model.Breaks && (moved || grid.Fit != nil && !grid.Sets(p.Name))
		})
		rests := slices.ContainsFunc(grid.Task.Cohorts, func(c jobs.Cohort) bool { return c.Schedule.Has(model.Breaks) })
		if rests && !heeds && !slices.Contains(labels, grid.Label) {
			labels = append(labels, grid.Label)
		}
	}
	if labels == nil {
		return nil
	}
	return [][]string{{"breaks", "ignored by " + strings.Join(labels, ", ")}}
}

// describeFree gives the widest bounds that each free parameter has for anyone.
func describeFree(grids []*jobs.Grid) [][]string {
	rows := [][]string{{"label", "parameter", "from", "to"}}
	for _, grid := range grids {
		bounds := map[int][2]float64{}
		if grid.Fit == nil {
			continue
		}
		for _, subject := range grid.Subjects {
			for _, d := range grid.Problem(subject).Free() {
				ends := cmp.Or(bounds[d.Param], [2]float64{d.Low, d.High})
				bounds[d.Param] = [2]float64{min(ends[0], d.Low), max(ends[1], d.High)}
			}
		}
		for _, k := range slices.Sorted(maps.Keys(bounds)) {
			rows = append(rows, []string{grid.Label, grid.Model.Info().Params[k].Name, fmt.Sprintf("%.4g", bounds[k][0]), fmt.Sprintf("%.4g", bounds[k][1])})
		}
	}
	return rows
}
