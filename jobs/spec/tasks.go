package spec

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"coinsweep/jobs"
	"coinsweep/jobs/data"
	"coinsweep/jobs/input"
	"coinsweep/model"
)

func (r *reader) readTasks(list node) {
	r.sweep.Schedules = map[string]string{}
	for _, item := range list.someItems() {
		var task model.Task
		if item.is(yaml.MappingNode) {
			task = ownTask(item)
		} else {
			task = r.builtInTask(item)
		}
		if _, taken := r.sweep.Schedules[task.Name]; taken {
			item.fail("two tasks are called %q; remove one, or give a task of your own a name", task.Name)
		}
		r.sweep.Schedules[task.Name] = task.Schedule.String()
		r.sweep.Tasks = append(r.sweep.Tasks, jobs.NewTask(task.Name, []data.Participant{{Schedule: task.Schedule}}))
	}
}

func (r *reader) builtInTask(n node) model.Task {
	var names []string
	for _, task := range r.catalog.Tasks() {
		if strings.EqualFold(task.Name, n.text()) {
			return task
		}
		names = append(names, task.Name)
	}
	n.fail("there is no built-in task %q; %s", n.text(), input.Suggest(n.text(), names))
	return model.Task{}
}

func ownTask(n node) model.Task {
	fields := n.fields("name", "blocks")
	if !fields["blocks"].given() {
		n.fail("this task has no blocks; write blocks: [{trials: 50, perturbation: 0}, …]")
	}
	task, cues := model.Task{Name: fields["name"].textOr("custom")}, model.CueNumbers{}
	for _, block := range fields["blocks"].someItems() {
		block.key = "a block"
		task.Schedule = append(task.Schedule, readBlock(block, cues)...)
		if len(task.Schedule) > model.MaxTrials || len(cues) > model.MaxCues {
			block.fail("a task has at most %d trials and %d cues; shorten it", model.MaxTrials, model.MaxCues)
		}
	}
	return task
}

func readBlock(block node, cues model.CueNumbers) model.Schedule {
	fields := block.fields("trials", "perturbation", "channel", "clamp", "cue", "stationary", "break")
	trial := model.Trial{Cue: cues.Number(fields["cue"].textOr("")), Stationary: fields["stationary"].flag()}
	switch perturbation, clamp, channel := fields["perturbation"], fields["clamp"], fields["channel"].flag(); {
	case perturbation.given() && !clamp.given() && !channel:
		trial.Size = perturbation.number(-model.MaxSize, model.MaxSize)
	case clamp.given() && !perturbation.given() && !channel:
		trial.Kind, trial.Size = model.Clamp, clamp.number(-model.MaxSize, model.MaxSize)
	case channel && !perturbation.given() && !clamp.given():
		trial.Kind = model.Channel
	default:
		block.fail("a block needs exactly one of perturbation: SIZE, clamp: SIZE and channel: true")
	}
	schedule := slices.Repeat(model.Schedule{trial}, int(fields["trials"].count(model.MaxTrials)))
	schedule[len(schedule)-1].Break = fields["break"].flag()
	return schedule
}

func (r *reader) readData(n node) {
	fields := map[string]node{"file": n}
	if !n.is(yaml.ScalarNode) {
		fields = n.fields("file", "columns", "participants", "scale", "sign", "measured", "gaps")
	}
	source := data.Source{
		Path:        fields["file"].path(),
		Place:       fields["file"].Place,
		Columns:     map[string][]data.Name{},
		Scale:       readScale(fields["scale"]),
		MeasuredAll: fields["measured"].word("channel", "all") == "all",
	}
	columns := fields["columns"].fields(data.Roles...)
	for _, role := range data.Roles {
		if column := columns[role]; column.given() {
			source.Columns[role] = names(column.items())
			if len(column.items()) > 1 && role != "participant" && role != "group" {
				column.fail("%s takes one column; only participant and group can join several", role)
			}
		}
	}
	if chosen := fields["participants"]; chosen.given() {
		source.Participants = names(chosen.someItems())
	}
	if sign := fields["sign"]; sign.given() {
		source.Sign = data.Sign(sign.word(string(data.Follows), string(data.Opposes), string(data.Aligned)))
	}
	if gaps := fields["gaps"]; gaps.given() {
		source.Gaps = data.Gaps(gaps.word(string(data.GapsAreChannel), string(data.GapsAreNothing)))
	}
	participants, summary, err := data.Read(&source)
	check(err)
	r.sweep.Data, r.sweep.Tasks = summary, []jobs.Task{jobs.NewTask(jobs.DataTask, participants)}
}

func names(items []node) []data.Name {
	names := make([]data.Name, len(items))
	for k, item := range items {
		names[k] = data.Name{Text: item.text(), Place: item.Place}
	}
	return names
}

func readScale(n node) *data.Scale {
	const low, high = 1e-12, 1e12
	if !n.given() {
		return nil
	}
	perturbation, adaptation := n, n
	if n.is(yaml.MappingNode) {
		fields := n.fields("perturbation", "adaptation")
		perturbation, adaptation = fields["perturbation"], fields["adaptation"]
	}
	return &data.Scale{Perturbation: perturbation.number(low, high), Adaptation: adaptation.number(low, high)}
}
