package cli

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"coinsweep/jobs"
	"coinsweep/jobs/data"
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
			out.table(describeTrials(sweep))
			return nil
		},
	}
}

func printCosts(out printer, sweep *jobs.Sweep, grids []*jobs.Grid) {
	const bytesPerID, bytesPerValue = 24, 8
	var total jobs.Cost
	var points int64
	designs := [][]string{{"label", "model", "task", "points", "runs each", "CPU time", "recorded"}}
	for _, grid := range grids {
		cost := grid.CostOf(span.Below(grid.Len()))
		perPoint := bytesPerID * (1 + len(grid.Tables()))
		if grid.Sample != nil {
			perPoint += bytesPerValue * len(grid.Sample.Ranges)
		}
		total, points = total.Plus(1, cost).Plus(float64(grid.Len()), jobs.Cost{Bytes: float64(perPoint)}), points+grid.Len()
		designs = append(designs, []string{grid.Label, grid.Design.Model, grid.Task.Name, comma(grid.Len()), comma(grid.Runs),
			duration(cost.Seconds), strings.Join(grid.Record, " ")})
	}
	rows := [][]string{{"sweep", sweep.Name}, {"points", comma(points)}, {"runs", rounded(total.Runs)}}
	if sweep.Data != nil {
		rows = append(rows, describeData(sweep.Data)...)
	} else {
		rows = append(rows, []string{"participants", "none, so nothing is scored"}, []string{"units", "model units"})
	}
	out.table(append(rows,
		[]string{"CPU time", "about " + duration(total.Seconds)},
		[]string{"disk", "about " + humanize.SIWithDigits(total.Bytes, 1, "B")}))
	out.line("")
	out.table(designs)
}

// describeData says how a file was understood.
func describeData(d *data.Summary) [][]string {
	signs := map[data.Sign]string{
		data.Follows: "follows: adaptation has the sign of the perturbation",
		data.Opposes: "opposes: adaptation has the opposite sign to the perturbation",
		data.Aligned: "aligned: adaptation to each person's first perturbation is positive",
		"":           "none: the file has no adaptation, so nothing is scored",
	}
	rows := [][]string{
		{"participants", fmt.Sprintf("%s, from %s", comma(int64(len(d.Participants))), d.File)},
		{"units", fmt.Sprintf("scale %v: the file's units in one model unit", d.Scale)},
		{"sign", signs[d.Sign]},
	}
	if len(d.IgnoredColumns) > 0 {
		rows = append(rows, []string{"ignored columns", strings.Join(d.IgnoredColumns, ", ")})
	}
	if d.Overridden > 0 {
		rows = append(rows, []string{"overridden", counted(int64(d.Overridden), "size") + " in the file, by clamp, feedback or channel"})
	}
	if d.Unscored > 0 {
		rows = append(rows, []string{"not scored", counted(int64(d.Unscored), "response") + " in the file, off channel trials; measured: all would score them"})
	}
	return rows
}

func describeTrials(sweep *jobs.Sweep) [][]string {
	rows := [][]string{{"task", "trials", "feedback", "channel", "clamp", "cued", "stationary", "breaks", "scored"}}
	if sweep.Data != nil {
		rows[0][0] = "participant"
	}
	for _, task := range sweep.Tasks {
		for _, cohort := range task.Cohorts {
			k := countTrials(cohort.Schedule)
			for _, member := range cohort.Members {
				row := []string{task.Name}
				if sweep.Data != nil {
					row[0] = member.ID
				}
				for _, n := range []int{k.Trials, k.Feedback, k.Channel, k.Clamp, k.Cued, k.Stationary, k.Breaks, member.Scored()} {
					row = append(row, comma(int64(n)))
				}
				rows = append(rows, row)
			}
		}
	}
	return rows
}

type trialCounts struct {
	Trials     int `json:"trials"`
	Feedback   int `json:"feedback"`
	Channel    int `json:"channel"`
	Clamp      int `json:"clamp"`
	Cued       int `json:"cued"`
	Stationary int `json:"stationary"`
	Breaks     int `json:"breaks"`
}

func countTrials(schedule model.Schedule) trialCounts {
	k := trialCounts{Trials: len(schedule)}
	add := func(n *int, applies bool) {
		if applies {
			*n++
		}
	}
	for _, trial := range schedule {
		add(&k.Feedback, trial.Kind == model.Perturbed)
		add(&k.Channel, trial.Kind == model.Channel)
		add(&k.Clamp, trial.Kind == model.Clamp)
		add(&k.Cued, trial.Cue > 0)
		add(&k.Stationary, trial.Stationary)
		add(&k.Breaks, trial.Break)
	}
	return k
}
