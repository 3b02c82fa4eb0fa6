package jobs

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"coinsweep/model"
	"coinsweep/results/span"
)

// A Grid is a design bound to its model and task. It numbers the points from 0
// and finds any one of them without expanding the others.
type Grid struct {
	*Design
	Model model.Model
	// Task is nil in a design that a results folder keeps from an earlier spec with other tasks.
	Task *Task
	// Runs is the number for each point and cohort: 1 if the model is deterministic.
	Runs int64
	// Measures is what a run computes: Record, then the main output if only the scores need it.
	Measures []string

	seed       uint64
	storeRuns  bool
	scored     bool
	family     string
	axes       []boundAxis
	dimensions []dimension
	// combinations is the number of points for each point of the sample.
	combinations int64
}

type boundAxis struct {
	params []int
	values []float64
}

func (a *boundAxis) rows() int64 { return int64(len(a.values) / len(a.params)) }

// Grids binds each of the sweep's designs.
func (s *Sweep) Grids(catalog model.Catalog) ([]*Grid, error) {
	grids := make([]*Grid, len(s.Designs))
	for k := range s.Designs {
		var err error
		if grids[k], err = s.bind(&s.Designs[k], catalog); err != nil {
			return nil, err
		}
	}
	return grids, nil
}

func (s *Sweep) bind(d *Design, catalog model.Catalog) (*Grid, error) {
	g := &Grid{Design: d, Model: catalog.Find(d.Model), Runs: s.Runs, Measures: d.Record,
		seed: s.Seed, storeRuns: s.StoreRuns, scored: s.Scored(), family: familyOf(d), combinations: 1}
	if g.Model == nil {
		return nil, fmt.Errorf("this program has no model %q", d.Model)
	}
	info := g.Model.Info()
	if info.Version != d.Version {
		return nil, fmt.Errorf("%s was at version %d and is now at version %d, which gives other numbers", d.Model, d.Version, info.Version)
	}
	if info.Deterministic {
		g.Runs = 1
	}
	if main := info.Measures[0].Name; s.Scored() && !slices.Contains(d.Record, main) {
		g.Measures = append(slices.Clone(d.Record), main)
	}
	if k := slices.IndexFunc(s.Tasks, func(t Task) bool { return t.Name == d.Task }); k >= 0 {
		g.Task = &s.Tasks[k]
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
	if g.Sample != nil {
		return g.combinations * g.Sample.Points
	}
	return g.combinations
}

// Values returns a point's parameter values. The last axis changes fastest, and the sample slowest.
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
	return model.Setup{Values: values, Task: model.Task{Name: g.Task.Name, Schedule: cohort.Schedule}, Measures: g.Measures}
}

// Varying names the parameters that differ between points.
func (g *Grid) Varying() []string {
	var names []string
	for _, axis := range g.Axes {
		if axis.Len() > 1 {
			names = append(names, axis.Params...)
		}
	}
	for _, d := range g.dimensions {
		names = append(names, d.Param)
	}
	return names
}

// Shared returns g's numbers for those of another grid's points that g contains too.
func (g *Grid) Shared(other *Grid, points span.Set) span.Set {
	if g.Label != other.Label || g.Design.Task != other.Design.Task || len(points) == 0 {
		return nil
	}
	var shared span.Set
	if g.Sample != nil && other.Sample == nil {
		// A sample cannot be searched by value, so its points are looked up in the other grid.
		locate := other.locator()
		for point := range g.Len() {
			if there, ok := locate(g.Values(point), 0); ok && points.Contains(there) {
				shared = shared.Append(point)
			}
		}
		return shared
	}
	locate := g.locator()
	for point := range points.All() {
		here, ok := locate(other.Values(point), point/other.combinations)
		if last := len(shared) - 1; ok && last >= 0 && shared[last].To == here {
			shared[last].To++
		} else if ok {
			shared = append(shared, span.Range{From: here, To: here + 1})
		}
	}
	return span.Of(shared...)
}

// locator returns a function that finds the point with some values. In a design
// with a sample, it looks only at the sample's nth point.
func (g *Grid) locator() func(values model.Values, n int64) (int64, bool) {
	var key []byte
	add := func(value float64) { key = binary.LittleEndian.AppendUint64(key, math.Float64bits(value)) }
	rows := make([]map[string]int64, len(g.axes))
	for a, axis := range g.axes {
		rows[a] = map[string]int64{}
		for row := range slices.Chunk(axis.values, len(axis.params)) {
			key = key[:0]
			for _, value := range row {
				add(value)
			}
			rows[a][string(key)] = int64(len(rows[a]))
		}
	}
	same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	return func(values model.Values, n int64) (int64, bool) {
		var point int64
		if g.Sample != nil {
			point = n
		}
		for a, axis := range g.axes {
			key = key[:0]
			for _, param := range axis.params {
				add(values.List[param])
			}
			point = point*axis.rows() + rows[a][string(key)]
		}
		return point, point < g.Len() && slices.EqualFunc(g.Values(point).List, values.List, same)
	}
}
