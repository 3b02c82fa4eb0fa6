package model

import (
	"fmt"
	"regexp"
	"slices"
)

// A Catalog lists the models that a program offers.
type Catalog []Model

// Find returns the named model, or nil.
func (c Catalog) Find(name string) Model {
	for _, m := range c {
		if m.Info().Name == name {
			return m
		}
	}
	return nil
}

// Names lists the models' names.
func (c Catalog) Names() []string {
	names := make([]string, len(c))
	for k, m := range c {
		names[k] = m.Info().Name
	}
	return names
}

// Tasks lists the models' built-in tasks, each once.
func (c Catalog) Tasks() []Task {
	var tasks []Task
	for _, m := range c {
		for _, task := range m.Info().Tasks {
			if !slices.ContainsFunc(tasks, func(t Task) bool { return t.Name == task.Name }) {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// Check refuses models that cannot be told apart, or whose names a spec could not spell.
func (c Catalog) Check() error {
	spellable, tasks := regexp.MustCompile(`^[a-z][a-z0-9_-]*$`), map[string]*Info{}
	for k, m := range c {
		info := m.Info()
		if slices.Contains(c[:k].Names(), info.Name) || len(info.Measures) == 0 {
			return fmt.Errorf("the model %q needs a name of its own, and a measure", info.Name)
		}
		if name, lacking := info.lacks(); lacking {
			return fmt.Errorf("%s needs a parameter %q, for its noise or for the index of a measure", info.Name, name)
		}
		names := []string{info.Name}
		for _, p := range info.Params {
			names = append(names, p.Name)
		}
		for _, measure := range info.Measures {
			names = append(names, measure.Name)
		}
		for _, task := range info.Tasks {
			if settings, known := tasks[task.Name]; known && settings != task.Settings || len(info.MeasuresOn(task.Name)) == 0 {
				return fmt.Errorf("the task %q of %s needs a measure, and a name that no different task has", task.Name, info.Name)
			}
			names, tasks[task.Name] = append(names, task.Name), task.Settings
		}
		if odd := slices.IndexFunc(names, func(name string) bool { return !spellable.MatchString(name) }); odd >= 0 {
			return fmt.Errorf("the name %q in %s must be of small letters, digits, - and _", names[odd], info.Name)
		}
	}
	return nil
}

// lacks finds a parameter that the runner will ask for in vain.
func (in *Info) lacks() (name string, lacking bool) {
	needed := []string{in.Noise}
	for _, m := range in.Measures {
		needed = append(needed, map[Index]string{ByContext: MostContexts, ByGrid: GridLimit}[m.Index])
	}
	if k := slices.IndexFunc(needed, func(name string) bool { return name != "" && in.Param(name) < 0 }); k >= 0 {
		return needed[k], true
	}
	return "", false
}
