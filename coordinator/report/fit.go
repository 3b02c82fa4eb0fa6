package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"coinsweep/model"
	"coinsweep/results"
	"coinsweep/results/figure"
)

func (c *Contents) describeFit(p *Page) error {
	p.section("Comparison").Tables = Comparison(c.Reduction)
	if err := c.predictions(p.section("Data and predictions")); err != nil {
		return err
	}
	p.section("Evidence").add(c.evidence())
	if err := c.fittedBeliefs(p.section("What the learners believe")); err != nil {
		return err
	}
	s := p.section("Parameters")
	for k, grid := range c.Grids {
		s.add(c.parameters(grid.Label, figure.Colour(k)))
	}
	p.section("Warnings").Tables = Warnings(c.Fits)
	s = p.section("Recovery")
	s.Tables = Recovery(c.Reduction)
	for k, grid := range c.Grids {
		s.add(c.recovered(grid.Label, figure.Colour(k)))
	}
	if len(c.Models) == 0 {
		s.Notes = []string{"No recovery has been run. Before you interpret a parameter, see whether it comes back: coinsweep recover SPEC --out DIR."}
	}
	return nil
}

func (c *Contents) labels() (labels []string) {
	for _, grid := range c.Grids {
		place(&labels, grid.Label)
	}
	return labels
}

// jitter spreads n dots across a level, in order.
func jitter(level, k, n int) float64 { return float64(level) + 0.5*((float64(k)+0.5)/float64(n)-0.5) }

func (c *Contents) evidence() figure.Figure {
	f := figure.Figure{Title: "Each label against the best", Caption: "Each dot is one " + string(c.Fit.Level) + ". Zero marks the label that fits them best, and lower is better."}
	if len(c.Comparison) < 2 {
		return f
	}
	lowest := map[string]float64{}
	for _, fit := range c.Fits {
		if best, ok := lowest[fit.Participant]; !ok || fit.BIC() < best {
			lowest[fit.Participant] = fit.BIC()
		}
	}
	panel := figure.Panel{X: figure.Axis{Name: "label", Levels: c.labels()}, Y: figure.Axis{Name: "BIC less the lowest"}, Series: make([]figure.Series, len(c.Grids))}
	for _, fit := range c.Fits {
		k := slices.Index(panel.X.Levels, fit.Label)
		s := &panel.Series[k]
		s.X, s.Y, s.Colour, s.Style = append(s.X, jitter(k, len(s.X), len(lowest))), append(s.Y, fit.BIC()-lowest[fit.Participant]), figure.Colour(k), figure.Dots
	}
	f.Panels = []figure.Panel{panel}
	return f
}

var predicted = map[model.Paradigm]string{
	model.Adaptation: "adaptation (file's units)", model.Conditioning: "response (file's units)", model.Choices: "probability of the choice made",
}

func (c *Contents) predictions(s *Section) error {
	const mostPeople, perFigure = 96, 12
	var people []string
	for _, fit := range c.Fits {
		if len(people) <= mostPeople {
			place(&people, fit.Participant)
		}
	}
	if len(people) > mostPeople {
		people, s.Notes = people[:mostPeople], []string{fmt.Sprintf("These are the first %d. The predictions table has everyone.", mostPeople)}
	}
	labels, panels, scoredBy := c.labels(), map[string]*figure.Panel{}, map[string]string{}
	for _, name := range people {
		panels[name] = &figure.Panel{Title: name, X: trialAxis, Y: figure.Axis{Name: predicted[c.Data.Paradigm]}, Series: make([]figure.Series, 1+len(labels))}
		panels[name].Series[0] = figure.Series{Colour: figure.Dark, Style: figure.Dots}
	}
	err := c.Folder.EachPrediction(func(row *results.Prediction) {
		panel := panels[row.Participant]
		if panel == nil {
			return
		}
		k := slices.Index(labels, row.Label)
		// The first label is drawn last, on top.
		line, dots := &panel.Series[len(labels)-k], &panel.Series[0]
		line.X, line.Y, line.Colour = append(line.X, float64(row.Trial)), append(line.Y, row.Predicted), figure.Colour(k)
		if scoredBy[panel.Title] = cmp.Or(scoredBy[panel.Title], labels[k]); row.Scored && scoredBy[panel.Title] == row.Label {
			dots.X, dots.Y = append(dots.X, float64(row.Trial)), append(dots.Y, row.Adaptation)
		}
	})
	legend := []figure.Key{{Name: "scored responses", Colour: figure.Dark, Style: figure.Dots}}
	units := ", in the data file's own units and sign."
	if c.Data.Paradigm == model.Choices {
		legend, units = nil, ", given the choices and rewards before."
	}
	for k, label := range labels {
		legend = append(legend, figure.Key{Name: label, Colour: figure.Colour(k)})
	}
	for some := range slices.Chunk(people, perFigure) {
		f := figure.Figure{Title: "Data and predictions", Columns: columnsFor(len(people)), Legend: legend,
			Caption: "Each line is the plain mean over runs at that " + string(c.Level()) + "'s best values" + units}
		for _, name := range some {
			f.Panels = append(f.Panels, *panels[name])
		}
		s.add(f)
	}
	return err
}

func (c *Contents) fittedBeliefs(s *Section) error {
	const mostEach = 16
	var traces []*trace
	finished := c.Folder.Finished()
	for design, grid := range c.Grids {
		s.Notes = append(s.Notes, hint(grid)...)
		indexed := slices.ContainsFunc(grid.Stored(), func(name string) bool { return measureOf(grid, name).Index != "" })
		for k := int64(0); indexed && k < min(finished[design].Len(), mostEach); k++ {
			traces = append(traces, &trace{Point: c.Point(design, finished[design].At(k))})
		}
	}
	err := c.readTraces(traces)
	for _, t := range traces {
		if t.participant != nil {
			t.name = cmp.Or(*t.participant, "the participant") + ", at their fitted values"
			s.add(c.beliefs(strings.TrimSuffix("Beliefs of "+t.Label+" for "+*t.participant, " for "), t))
		}
	}
	return err
}

func (c *Contents) parameters(label string, colour figure.Colour) figure.Figure {
	f := figure.Figure{Title: "Fitted parameters of " + label, Caption: "Each dot is one " + string(c.Fit.Level) + ", in model units.", Columns: 4}
	fits := slices.DeleteFunc(slices.Clone(c.Fits), func(fit results.FitRow) bool { return fit.Label != label })
	var names, groups []string
	sizes := map[string]int{}
	for _, fit := range fits {
		place(&groups, cmp.Or(fit.Group, "all"))
		sizes[fit.Group]++
		for _, name := range fit.Free {
			place(&names, name)
		}
	}
	for _, name := range names {
		s, seen := figure.Series{Colour: colour, Style: figure.Dots}, map[string]int{}
		for _, fit := range fits {
			if seen[fit.Group]++; slices.Contains(fit.Free, name) {
				s.X, s.Y = append(s.X, jitter(slices.Index(groups, cmp.Or(fit.Group, "all")), seen[fit.Group]-1, sizes[fit.Group])), append(s.Y, fit.Values.Get(name))
			}
		}
		f.Panels = append(f.Panels, figure.Panel{X: figure.Axis{Name: "group", Levels: groups}, Y: figure.Axis{Name: name, Log: spansDecades(s.Y)}, Series: []figure.Series{s}})
	}
	return f
}

func (c *Contents) recovered(label string, colour figure.Colour) figure.Figure {
	f := figure.Figure{Title: "Parameter recovery of " + label, Caption: "Each dot is one simulated person. On the line, a fit found the value that made them.", Columns: 4}
	var names []string
	dots := map[string]*figure.Series{}
	for _, p := range c.Parameters {
		if p.Label == label {
			place(&names, p.Parameter)
			s := cmp.Or(dots[p.Parameter], &figure.Series{Colour: colour, Style: figure.Dots})
			s.X, s.Y, dots[p.Parameter] = append(s.X, p.True), append(s.Y, p.Fitted), s
		}
	}
	for _, name := range names {
		values := slices.Concat(dots[name].X, dots[name].Y)
		ends, log := []float64{slices.Min(values), slices.Max(values)}, spansDecades(values)
		f.Panels = append(f.Panels, figure.Panel{Title: name, X: figure.Axis{Name: "true", Log: log}, Y: figure.Axis{Name: "fitted", Log: log},
			Series: []figure.Series{{X: ends, Y: ends, Colour: figure.Light}, *dots[name]}})
	}
	return f
}
