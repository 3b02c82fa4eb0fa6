package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"coinsweep/model"
)

type taskItem struct {
	Name     string   `json:"name"`
	Summary  string   `json:"summary"`
	Schedule string   `json:"schedule"`
	Models   []string `json:"models"`
	trialCounts
}

func tasksCommand(catalog model.Catalog) *cobra.Command {
	var items []taskItem
	for _, task := range catalog.Tasks() {
		it := taskItem{Name: task.Name, Summary: task.Summary, Schedule: task.Schedule.String(), trialCounts: countTrials(task.Schedule)}
		for _, m := range catalog {
			if m.Info().CanDo(task) {
				it.Models = append(it.Models, m.Info().Name)
			}
		}
		items = append(items, it)
	}
	return listCommand("task", "List the built-in tasks, or show one's schedule", items)
}

func (t taskItem) heading() (string, string) { return t.Name, t.Summary }

func (t taskItem) show(out printer) {
	if t.Trials > 0 {
		out.line("%s, as trials × perturbation: %s", counted(int64(t.Trials), "trial"), t.Schedule)
	}
	out.line("Models: %s", strings.Join(t.Models, ", "))
}
