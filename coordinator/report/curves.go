package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/results"
	"coinsweep/results/figure"
)

// A trace holds one point's rows for one participant: a curve for each measure and index.
type trace struct {
	results.Point
	name        string
	participant *string
	curves      map[string]map[int32]*figure.Series
}

// readTraces keeps the first participant of each point, and the values that at least half of the runs have.
func (c *Contents) readTraces(traces []*trace) error {
	byID := map[string]*trace{}
	var points []results.Point
	scattered := false
	for _, t := range traces {
		// A stepped grid's weighted measures come from other runs than its plain measures.
		scattered = scattered || c.Grids[t.Design].Stepped && len(c.Grids[t.Design].Weighted) > 0
		byID[t.ID], points, t.curves = t, append(points, t.Point), map[string]map[int32]*figure.Series{}
	}
	return c.Folder.FirstTrialsOf(points, scattered, func(row *results.TrialRow) {
		t := byID[row.PointID]
		if t.participant == nil {
			t.participant = new(strings.Clone(row.Participant))
		}
		if 2*int64(row.Runs) < c.Grids[t.Design].Runs {
			return
		}
		if t.curves[row.Measure] == nil {
			t.curves[strings.Clone(row.Measure)] = map[int32]*figure.Series{}
		}
		if t.curves[row.Measure][row.Index] == nil {
			t.curves[row.Measure][row.Index] = &figure.Series{}
		}
		s := t.curves[row.Measure][row.Index]
		s.X, s.Y, s.Spread = append(s.X, float64(row.Trial)), append(s.Y, row.Mean), append(s.Spread, row.SD)
	})
}

func measureOf(grid *jobs.Grid, stored string) *model.Measure {
	return grid.Model.Info().Measure(strings.TrimPrefix(stored, jobs.WeightedPrefix))
}

// axisOf names a measure's axis. The panel's title says which measure it is.
func axisOf(m *model.Measure) figure.Axis {
	if strings.Contains(m.Name, "probability") || m.Name == "responsibility" {
		return figure.Axis{Name: "probability"}
	}
	return figure.Axis{Name: withUnit(m.Name, m.Unit)}
}

func withUnit(name, unit string) string {
	if unit == "" {
		return name
	}
	return name + " (" + unit + ")"
}

var trialAxis = figure.Axis{Name: "trial"}

func stepAxis(m *model.Measure) figure.Axis { return figure.Axis{Name: cmp.Or(m.Step, trialAxis.Name)} }

// perturbations returns the sizes of the schedule that all the traces have, if the spec gives it.
func (c *Contents) perturbations(traces []*trace) (s figure.Series, shared bool) {
	text := c.Schedules[c.Grids[traces[0].Design].Design.Task]
	if text == "" || slices.ContainsFunc(traces, func(t *trace) bool { return c.Schedules[c.Grids[t.Design].Design.Task] != text }) {
		return s, false
	}
	s.Colour = figure.Light
	for t, size := range model.Sizes(text) {
		s.X, s.Y = append(s.X, float64(t+1)), append(s.Y, size)
	}
	return s, true
}

// curves has a panel for each measure that gives a trace one line or one dot.
func (c *Contents) curves(title, caption string, traces []*trace) figure.Figure {
	f, grid := figure.Figure{Title: title, Caption: caption + " Shading and bars are the standard deviation over runs."}, c.Grids[traces[0].Design]
	for _, name := range grid.Stored() {
		m := measureOf(grid, name)
		panel := figure.Panel{Title: name, X: stepAxis(m), Y: axisOf(m)}
		switch {
		case m.Step == model.WholeRun && m.Index != model.ByPixel && m.Index != model.ByCoordinate:
			panel.X, panel.Series = dots(m, name, traces)
			panel.Y.Zero = true
		case m.Index == "":
			if sizes, shared := c.perturbations(traces); shared && m.Name == grid.MainOutput()[0] {
				what := map[model.Paradigm]string{model.Adaptation: "perturbation", model.Conditioning: "outcome"}[grid.Model.Info().Reads]
				panel.Series, f.Legend = append(panel.Series, sizes), []figure.Key{{Name: what, Colour: figure.Light}}
			}
			for k, t := range traces {
				if s := t.curves[name][0]; s != nil {
					s.Colour = figure.Colour(k)
					panel.Series = append(panel.Series, *s)
				}
			}
		default:
			continue
		}
		f.Panels = append(f.Panels, panel)
	}
	f.Columns = columnsFor(len(f.Panels))
	for k, t := range traces {
		f.Legend = append(f.Legend, figure.Key{Name: t.name, Colour: figure.Colour(k)})
	}
	return f
}

func columnsFor(panels int) int {
	if panels == 3 || panels > 4 {
		return 3
	}
	return 2
}

// dots sets the traces side by side at each index of a measure of the whole run.
func dots(m *model.Measure, name string, traces []*trace) (axis figure.Axis, series []figure.Series) {
	if axis = (figure.Axis{Name: string(m.Index), Levels: m.Levels}); m.Index == "" {
		axis.Levels = []string{""}
	}
	for k, t := range traces {
		s := figure.Series{Colour: figure.Colour(k), Style: figure.Dots}
		for _, index := range slices.Sorted(maps.Keys(t.curves[name])) {
			cell, place := t.curves[name][index], int(index)
			if axis.Levels != nil {
				place = max(place-1, 0)
			}
			s.X, s.Y, s.Spread = append(s.X, jitter(place, k, len(traces))), append(s.Y, cell.Y[0]), append(s.Spread, cell.Spread[0])
		}
		series = append(series, s)
	}
	return axis, series
}
