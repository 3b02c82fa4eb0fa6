package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"coinsweep/model"
	"coinsweep/model/robust"
	"coinsweep/results/figure"
)

// A factor is a parameter or a setting that differs between a group's points.
type factor struct {
	name string
	// levels holds its values or, if it has many, the first of each bin. Words is nil unless they are choices.
	levels []float64
	words  []string
	// level has each sample's.
	level []int
	// effect is how far it moves the outcome.
	effect float64
}

func newFactor(name string, values []float64, param *model.Param) *factor {
	const mostLevels = 16
	f := &factor{name: name}
	for k, value := range values {
		if math.IsNaN(value) {
			return nil // an unset value has no place on an axis
		}
		values[k] = value + 0
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	// A bin needs several points, or its outcome is one point's luck.
	n := len(distinct)
	if n > mostLevels {
		n = max(4, min(mostLevels, int(math.Sqrt(float64(len(values))))))
	}
	if n < 2 {
		return nil
	}
	for k := range n {
		f.levels = append(f.levels, distinct[k*len(distinct)/n])
	}
	for _, value := range values {
		k, exact := slices.BinarySearch(f.levels, value)
		if !exact {
			k--
		}
		f.level = append(f.level, k)
	}
	for k := range n {
		if f.levels[k] = distinct[(2*k+1)*len(distinct)/(2*n)]; param != nil && !param.Numeric() {
			f.words = append(f.words, param.Format(f.levels[k]))
		}
	}
	return f
}

func (c *Contents) factors(g *group) (factors []*factor) {
	info, columns := c.Grids[g.designs[0]].Model.Info(), map[string][]float64{}
	settings := map[string]float64{}
	for _, design := range g.designs {
		maps.Copy(settings, c.Grids[design].Settings)
	}
	for _, s := range g.samples {
		grid := c.Grids[s.design]
		for k, value := range grid.Values(s.number).List {
			columns[info.Params[k].Name] = append(columns[info.Params[k].Name], value)
		}
		for name := range settings {
			value, named := grid.Settings[name]
			columns["task "+name] = append(columns["task "+name], map[bool]float64{true: value, false: math.NaN()}[named])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		var param *model.Param
		if k := info.Param(name); k >= 0 {
			param = &info.Params[k]
		}
		if f := newFactor(name, columns[name], param); f != nil {
			factors = append(factors, f)
		}
	}
	return factors
}

func (f *factor) levelAxis() figure.Axis {
	axis := figure.Axis{Name: f.name, Levels: f.words}
	for k := 0; f.words == nil && k < len(f.levels); k++ {
		axis.Levels = append(axis.Levels, brief(f.levels[k]))
	}
	return axis
}

// spansDecades reports whether some values belong on a log scale.
func spansDecades(values []float64) bool {
	return slices.Min(values) > 0 && slices.Max(values) > 50*slices.Min(values)
}

// effects shows how each factor moves the outcome, and heat maps for the pairs of those that move it most.
func (c *Contents) effects(title string, g *group) []figure.Figure {
	const mostPaired = 4
	name, how, pool := "log-likelihood (nats)", "The highest summed log-likelihood", floats.Max
	if measure := c.outcomeMeasure(g); !c.Scored() && measure != "" {
		m := measureOf(c.Grids[g.designs[0]], measure)
		name, how = withUnit("late mean", m.Unit), "The mean of "+measure+" over the last quarter of a run, averaged"
		if m.Step == model.WholeRun {
			name, how = withUnit(measure, m.Unit), "The mean of "+measure
		}
		pool = func(values []float64) float64 { return stat.Mean(values, nil) }
	}
	how += fmt.Sprintf(" over the other parameters, from %d of %d points. Parameters with many values are binned.", len(g.samples), g.points)
	// pooled returns the outcome in each of some cells.
	pooled := func(cells int, cell func(sample int) int) []float64 {
		members, outcomes := make([][]float64, cells), slices.Repeat([]float64{math.NaN()}, cells)
		for k, s := range g.samples {
			members[cell(k)] = append(members[cell(k)], s.outcome)
		}
		for k := range members {
			if members[k] != nil {
				outcomes[k] = pool(members[k])
			}
		}
		return outcomes
	}
	factors, singles := c.factors(g), figure.Figure{Title: "Effect of each parameter of " + title, Caption: how, Columns: 3}
	for _, f := range factors {
		s := figure.Series{X: f.levels, Y: pooled(len(f.levels), func(k int) int { return f.level[k] })}
		panel := figure.Panel{X: figure.Axis{Name: f.name, Log: spansDecades(f.levels)}, Y: figure.Axis{Name: name}}
		if f.effect = floats.Max(s.Y) - floats.Min(s.Y); f.words != nil {
			panel.X, s.X = f.levelAxis(), floats.Span(make([]float64, len(f.levels)), 0, float64(len(f.levels)-1))
		} else {
			panel.Series = []figure.Series{s}
		}
		s.Style = figure.Dots
		panel.Series = append(panel.Series, s)
		singles.Panels = append(singles.Panels, panel)
	}
	slices.SortStableFunc(factors, func(a, b *factor) int { return cmp.Compare(b.effect, a.effect) })
	pairs := figure.Figure{Title: "Pairs of parameters of " + title, Caption: how + " White cells have no point.", Columns: 2}
	for k, a := range factors[:min(len(factors), mostPaired)] {
		for _, b := range factors[k+1 : min(len(factors), mostPaired)] {
			outcomes := pooled(len(a.levels)*len(b.levels), func(k int) int { return a.level[k]*len(b.levels) + b.level[k] })
			known := slices.DeleteFunc(slices.Clone(outcomes), math.IsNaN)
			h := &figure.Heat{Values: slices.Collect(slices.Chunk(outcomes, len(b.levels))), Name: name, Low: slices.Min(known), High: slices.Max(known),
				Left: -0.5, Right: float64(len(a.levels)) - 0.5, Bottom: -0.5, Top: float64(len(b.levels)) - 0.5}
			if c.Scored() {
				h.Low = max(h.Low, h.High-3*(h.High-robust.Median(known))) // a few hopeless cells would hide all the rest
			}
			pairs.Panels = append(pairs.Panels, figure.Panel{X: a.levelAxis(), Y: b.levelAxis(), Heat: h})
		}
	}
	return []figure.Figure{singles, pairs}
}
