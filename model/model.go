// Package model owns the contract between coinsweep and a model of learning:
// its parameters, tasks and measures, and how one run is simulated.
//
// Models are pure. They do no I/O and draw only from the seed they are given.
package model

import (
	"context"
	"slices"
	"time"

	"coinsweep/model/random"
)

// A Model is a family of learners, one for each choice of parameter values.
type Model interface {
	// Info describes the model. It returns the same value on every call.
	Info() *Info
	// Estimate says roughly what one run costs. It sizes jobs and never changes a result.
	Estimate(Setup) Estimate
	// Prepare does the work that all runs of a setup share.
	Prepare(Setup) (Simulation, error)
}

// A Simulation is a model at one point, on one task. One goroutine uses it at a time.
type Simulation interface {
	// Run simulates one learner and returns a Series for each of the setup's
	// measures. The next call may overwrite them. A long run must call Progress.
	Run(ctx context.Context, seed random.Seed) ([]Series, error)
}

// Info is all that the rest of the program knows about a model.
type Info struct {
	Name     string
	Summary  string
	Citation string
	// Version rises whenever a change alters the model's numbers or defaults.
	Version int
	Params  []Param
	// Measures starts with the main output.
	Measures []Measure
	// Tasks are the built-in tasks that the model can do.
	Tasks []Task
	// Reads, unless it is empty, is the paradigm in which the model can do any
	// schedule, and so be scored on a data file and fitted to it.
	Reads Paradigm
	// Noise names the parameter that is the standard deviation of measured
	// responses around the main output. Where it is unset, its best value is used.
	Noise string
	// Deterministic is set if Run ignores its seed, so that one run is enough.
	Deterministic bool
	// LearnerBytes is nil unless the model's simulations are Learners too. It returns about how much memory one takes.
	// That limits the learners in an ensemble, so a change to it changes scores.
	LearnerBytes func(Setup) int
	// Example is the spec that coinsweep example writes under the model's name. Its first line is a comment that sums it up.
	Example string
}

// Param returns the position of the named parameter, or -1.
func (in *Info) Param(name string) int {
	return slices.IndexFunc(in.Params, func(p Param) bool { return p.Name == name })
}

// Task returns the named one of the model's built-in tasks, or nil.
func (in *Info) Task(name string) *Task {
	if k := slices.IndexFunc(in.Tasks, func(t Task) bool { return t.Name == name }); k >= 0 {
		return &in.Tasks[k]
	}
	return nil
}

// CanDo reports whether a task is one of the model's own, or a schedule that it reads.
func (in *Info) CanDo(task Task) bool {
	if len(task.Schedule) > 0 {
		return in.Reads == task.Schedule.Paradigm()
	}
	return in.Task(task.Name) != nil
}

// Defaults returns every parameter at its default.
func (in *Info) Defaults() Values {
	values := Values{Info: in, List: make([]float64, len(in.Params))}
	for k := range in.Params {
		values.List[k] = in.Params[k].Default
	}
	return values
}

// Setup is everything that a run depends on, apart from its seed.
type Setup struct {
	Values Values
	Task   Task
	// Settings has those of one of the model's built-in tasks.
	Settings Values
	// Measures are the ones to compute, in the order that Run returns them.
	Measures []string
}

// Estimate is the rough cost of one run.
type Estimate struct {
	Time time.Duration
	// Cells is the number of values in one measure, on average.
	Cells int
}
