// Package jobs owns the way from a sweep to its points and jobs, with their identities and seeds.
//
// A sweep is all that one spec asks for. A point is one model with one set of
// parameter values, on one task. A run is one simulated learner at a point. A
// job is the share of a sweep that a worker takes at one time.
package jobs

import (
	"slices"
	"strings"

	"coinsweep/jobs/data"
	"coinsweep/model"
	"coinsweep/model/likelihood"
)

// Limits of a sweep.
const (
	MaxRuns   = 10_000_000
	MaxPoints = 1_000_000_000_000
	// MaxTasks limits the tasks of a sweep, with each combination of settings counted.
	MaxTasks = 2000
	// MaxTaskTrials limits the trials of all those together.
	MaxTaskTrials = 5_000_000
	// MaxAxis limits the values of one list or range, and the rows of a table.
	MaxAxis = 1_000_000
	// MaxDesigns limits the entries times the tasks, and MaxValues the values of all their axes.
	MaxDesigns = 20_000
	MaxValues  = 50_000_000
	// MaxJobRows limits what one job gives. A cohort's rows cannot be shared between jobs.
	MaxJobRows = 1 << 27
)

// A Sweep holds all that a worker needs.
type Sweep struct {
	Settings
	Tasks []Task
}

// A Request is a sweep as a user asks for it, with what only the coordinator needs.
type Request struct {
	Sweep
	// People holds those of a data file, in the order of Data.Participants.
	People []*data.Person
	// Simulated is the number of people to simulate from each label's fits, and then to fit.
	Simulated int64
	// RunsGiven is set if the spec says how many. Otherwise a folder keeps the number that it has.
	RunsGiven bool
	// IgnoreDisk starts the sweep even if it seems too large for the disk.
	IgnoreDisk bool
}

// SetPeople makes the task of a data file.
func (r *Request) SetPeople(people []*data.Person) {
	participants := make([]data.Participant, len(people))
	for k, p := range people {
		participants[k] = p.Participant
	}
	r.People, r.Tasks = people, []Task{NewTask(model.DataTask, participants)}
}

// CurrentScoring is sequential Monte Carlo. Folders in formats 1 and 2 have the version 0, which averaged independent runs.
const CurrentScoring = 1

// Settings is the resolved spec, as the manifest records it.
type Settings struct {
	Name      string `json:"name"`
	Seed      uint64 `json:"seed"`
	Runs      int64  `json:"runs"`
	StoreRuns bool   `json:"store_runs"`
	// Fit is nil unless the parameter values are to be searched for.
	Fit *Fit `json:"fit,omitempty"`
	// Scoring is the version of the method behind the scores of models that can be stepped. It is CurrentScoring unless a folder is older.
	Scoring int `json:"scoring,omitempty"`
	// Refine says how precise the scores in the fits table must be. A later run may ask for more.
	Refine likelihood.Precision `json:"refine,omitzero"`
	// Data is nil unless the task comes from a file.
	Data *data.Summary `json:"data,omitempty"`
	// Schedules spells out each task that does not.
	Schedules map[string]string `json:"tasks,omitempty"`
	Designs   []Design          `json:"designs"`
}

// A Task is a named task and the people who did it. One that does not come from
// a file has one participant, with no name and no adaptation.
type Task struct {
	Name    string
	Cohorts []Cohort
}

// A Cohort is the participants who had the same schedule. They share its runs.
type Cohort struct {
	Schedule model.Schedule
	Members  []data.Participant
	// Digest identifies the schedule in seeds.
	Digest [32]byte
	// Ensembles is set if the cohort is one member whose runs are spent in ensembles, which follow that member's responses.
	// Such a cohort gives the member's score and weighted measures, and no plain measures.
	Ensembles bool
}

// NewTask groups participants into cohorts.
func NewTask(name string, participants []data.Participant) Task {
	task, places := Task{Name: name}, map[[32]byte]int{}
	for _, p := range participants {
		digest := scheduleDigest(p.Schedule)
		if len(p.Schedule) == 0 {
			digest = hash("task", name)
		}
		k, known := places[digest]
		if !known {
			k, places[digest] = len(task.Cohorts), len(task.Cohorts)
			task.Cohorts = append(task.Cohorts, Cohort{Schedule: p.Schedule, Digest: digest})
		}
		p.Schedule = nil // the cohort has it
		task.Cohorts[k].Members = append(task.Cohorts[k].Members, p)
	}
	return task
}

// Scored reports whether the sweep has responses to score.
func (s *Settings) Scored() bool { return s.Data != nil && s.Data.Sign != "" }

// Level returns whose responses one row of the fits table explains.
func (s *Settings) Level() Level {
	if s.Fit == nil {
		return ByParticipant
	}
	return s.Fit.Level
}

// A Design is a set of points of one model on one task: every combination of
// one row from each axis and, if there is one, a point of the sample.
type Design struct {
	Label   string   `json:"label"`
	Model   string   `json:"model"`
	Version int      `json:"model_version"`
	Task    string   `json:"task"`
	Record  []string `json:"record"`
	// Weighted has the measures to record given each participant's responses.
	Weighted []string `json:"weighted,omitempty"`
	// Settings has those of a built-in task that the spec names. Task then ends in those that differ from their defaults.
	Settings map[string]float64 `json:"task_settings,omitempty"`
	Axes     []Axis             `json:"axes"`
	Sample   *Sample            `json:"sample,omitempty"`
	// Bounds holds those that a spec with a fit gives.
	Bounds []Range `json:"bounds,omitempty"`
}

// WeightedPrefix starts the name under which a weighted measure is asked for and stored.
const WeightedPrefix = "weighted_"

// Stored returns the names of the design's measures in the trials table.
func (d *Design) Stored() []string {
	names := slices.Clone(d.Record)
	for _, name := range d.Weighted {
		names = append(names, WeightedPrefix+name)
	}
	return names
}

// TaskName returns the task's name without its settings.
func (d *Design) TaskName() string {
	if name, _, _ := strings.Cut(d.Task, " "); d.Settings != nil {
		return name
	}
	return d.Task
}

// Sets reports whether an axis gives a parameter its values.
func (d *Design) Sets(param string) bool {
	return slices.ContainsFunc(d.Axes, func(a Axis) bool { return slices.Contains(a.Params, param) })
}

// Paired reports whether each point belongs to one participant.
func (d *Design) Paired() bool { return len(d.Axes) > 0 && d.Axes[0].Participants != nil }

// An Axis gives values to some parameters. A list, a range or a fixed value has
// one parameter, and a table of points has several.
type Axis struct {
	Params []string `json:"params"`
	// Values holds the rows one after another, as model.Param.Format spells them.
	Values []string `json:"values"`
	// Participants, in a design's first axis, pairs each row with one person. Groups then has theirs.
	Participants []string `json:"participants,omitempty"`
	Groups       []string `json:"groups,omitempty"`
}

// Len returns the number of rows.
func (a *Axis) Len() int { return len(a.Values) / len(a.Params) }
