package jobs

import (
	"fmt"
	"slices"
	"strings"

	"coinsweep/model"
	"coinsweep/model/likelihood"
)

// A Grid is a design bound to its model and task. It numbers the points from 0
// and finds any one of them without expanding the others.
type Grid struct {
	*Design
	Model model.Model
	// Task is nil in a design that a results folder keeps from an earlier spec with other tasks.
	Task *Task
	// Exact is set if no run differs from another. Runs, the number for each point and cohort, is then 1.
	Exact bool
	Runs  int64
	// Stepped is set if scores come from ensembles of learners, and not from the independent runs that give the plain measures.
	Stepped bool
	// Measures is what an independent run computes: Record, then what only Weighted and the scores need.
	Measures []string
	// Subjects lists those who are scored, unless Task is nil. Fit is nil in a plain sweep, and a fit has a point for each subject.
	Subjects []*Subject
	Fit      *Fit
	Refine   likelihood.Precision

	seed       uint64
	storeRuns  bool
	scored     bool
	family     string
	people     int64
	settings   model.Values
	axes       []boundAxis
	dimensions []dimension
	// combinations is the number of points for each point of the sample.
	combinations int64
	// cohorts has a list for each row of a paired design's first axis, and otherwise one list for all points.
	cohorts [][]Cohort
}

type boundAxis struct {
	params []int
	values []float64
}

func (a *boundAxis) rows() int64 { return int64(len(a.values) / len(a.params)) }

// Grids checks the sweep, and binds each of its designs.
func (s *Sweep) Grids(catalog model.Catalog) ([]*Grid, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	var subjects []*Subject
	if s.Scored() && len(s.Tasks) > 0 {
		subjects = s.subjects()
	}
	grids := make([]*Grid, len(s.Designs))
	for k := range s.Designs {
		var err error
		if grids[k], err = s.bind(&s.Designs[k], catalog); err != nil {
			return nil, err
		}
		if grids[k].Fit, grids[k].Subjects = s.Fit, subjects; s.Fit != nil {
			grids[k].people = int64(len(s.Data.Participants))
		}
	}
	return grids, nil
}

func (s *Sweep) bind(d *Design, catalog model.Catalog) (*Grid, error) {
	g := &Grid{Design: d, Model: catalog.Find(d.Model), Runs: s.Runs, Refine: s.Refine, Measures: d.Record,
		seed: s.Seed, storeRuns: s.StoreRuns, scored: s.Scored(), family: familyOf(d), combinations: 1}
	if g.Model == nil {
		return nil, fmt.Errorf("this program has no model %q", d.Model)
	}
	info := g.Model.Info()
	if info.Version != d.Version {
		return nil, fmt.Errorf("%s was at version %d and is now at version %d, which gives other numbers", d.Model, d.Version, info.Version)
	} else if err := d.check(info); err != nil {
		return nil, err
	}
	if g.Exact = info.Deterministic || info.Reads == model.Choices && s.Data != nil; g.Exact {
		g.Runs = 1
	}
	g.Stepped = s.Scored() && !g.Exact && info.LearnerBytes != nil
	forScores := g.MainOutput()
	if !g.Stepped {
		forScores = slices.Concat(d.Weighted, forScores)
	}
	for _, name := range forScores {
		if s.Scored() && !slices.Contains(g.Measures, name) {
			g.Measures = append(slices.Clone(g.Measures), name)
		}
	}
	if task := info.Task(d.TaskName()); task != nil {
		var err error
		if g.settings, err = task.SettingsOf(strings.Split(d.Task, " ")[1:]); err != nil {
			return nil, err
		}
	}
	if k := slices.IndexFunc(s.Tasks, func(t Task) bool { return t.Name == d.Task }); k >= 0 {
		g.Task = &s.Tasks[k]
		if d.Paired() {
			g.pair(s.Data != nil)
		} else {
			g.cohorts = [][]Cohort{g.withEnsembles(g.Task.Cohorts)}
		}
	}
	for _, axis := range d.Axes {
		bound, err := bindAxis(axis, info)
		if err != nil {
			return nil, err
		}
		g.axes, g.combinations = append(g.axes, bound), g.combinations*bound.rows()
	}
	if d.Sample != nil {
		for k := range d.Sample.Ranges {
			g.dimensions = append(g.dimensions, d.Sample.dimension(k, info, s.Seed))
		}
	}
	return g, nil
}

// MainOutput returns the measures of a run that is only to be scored.
func (g *Grid) MainOutput() []string { return []string{g.Model.Info().Measures[0].Name} }

// Output returns the main output's position among Measures, if the sweep is scored.
func (g *Grid) Output() int { return slices.Index(g.Measures, g.Model.Info().Measures[0].Name) }

func bindAxis(axis Axis, info *model.Info) (bound boundAxis, err error) {
	for _, name := range axis.Params {
		if info.Param(name) < 0 {
			return bound, fmt.Errorf("%s has no parameter %q", info.Name, name)
		}
		bound.params = append(bound.params, info.Param(name))
	}
	bound.values = make([]float64, len(axis.Values))
	for k, text := range axis.Values {
		if bound.values[k], err = info.Params[bound.params[k%len(bound.params)]].Parse(text); err != nil {
			return bound, err
		}
	}
	return bound, nil
}

// Len returns the number of points.
func (g *Grid) Len() int64 {
	if g.Fit != nil {
		return int64(len(g.Subjects))
	} else if g.Sample != nil {
		return g.combinations * g.Sample.Points
	}
	return g.combinations
}

// MostPoints is Len, or a bound on it for a fit whose data are not at hand.
func (g *Grid) MostPoints() int64 {
	if g.Fit != nil && g.Task == nil {
		return g.people
	}
	return g.Len()
}

// Values returns a point's parameter values. The last axis changes fastest, and the sample slowest.
// In a fit it returns only the fixed values.
func (g *Grid) Values(point int64) model.Values {
	values := g.Model.Info().Defaults()
	for _, axis := range slices.Backward(g.axes) {
		row := axis.values[int(point%axis.rows())*len(axis.params):]
		for k, param := range axis.params {
			values.List[param] = row[k]
		}
		point /= axis.rows()
	}
	for k := range g.dimensions {
		values.List[g.dimensions[k].param] = g.dimensions[k].value(point)
	}
	return values
}

// Setup describes the runs of a point for one cohort.
func (g *Grid) Setup(values model.Values, cohort *Cohort) model.Setup {
	return model.Setup{Values: values, Task: model.Task{Name: g.TaskName(), Schedule: cohort.Schedule}, Settings: g.settings, Measures: g.Measures}
}

// Varying names the parameters that differ between points.
func (g *Grid) Varying() []string {
	var names []string
	for _, axis := range g.Axes {
		for k, name := range axis.Params {
			for cell := k; cell < len(axis.Values); cell += len(axis.Params) {
				if axis.Values[cell] != axis.Values[k] {
					names = append(names, name)
					break
				}
			}
		}
	}
	for _, d := range g.dimensions {
		names = append(names, d.Param)
	}
	return names
}
