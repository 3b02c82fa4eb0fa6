package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"coinsweep/results"
)

// A group is the points of one label on one task, whatever that task's settings.
type group struct {
	label, task string
	designs     []int
	points      int64
	traces      []*trace
	samples     []*sample
}

func (c *Contents) groups() (groups []*group) {
	finished := c.Folder.Finished()
	for design, grid := range c.Grids {
		if len(finished[design]) == 0 {
			continue
		}
		k := slices.IndexFunc(groups, func(g *group) bool { return g.label == grid.Label && g.task == grid.TaskName() })
		if k < 0 {
			k, groups = len(groups), append(groups, &group{label: grid.Label, task: grid.TaskName()})
		}
		groups[k].designs, groups[k].points = append(groups[k].designs, design), groups[k].points+finished[design].Len()
	}
	return groups
}

// choose takes a group's best points if it has any, and otherwise a few that are evenly spaced.
func (c *Contents) choose(g *group) (caption string) {
	const most = 6
	for _, best := range c.Best {
		if best.Label == g.label {
			g.traces, caption = append(g.traces, &trace{Point: best.Point}), "The best points."
		}
	}
	finished, n := c.Folder.Finished(), min(most, g.points)
	for k := int64(0); k < n && caption == ""; k++ {
		place, designs := k*(g.points-1)/max(n-1, 1), g.designs
		for ; place >= finished[designs[0]].Len(); designs = designs[1:] {
			place -= finished[designs[0]].Len()
		}
		g.traces = append(g.traces, &trace{Point: c.Point(designs[0], finished[designs[0]].At(place))})
	}
	for _, t := range g.traces {
		t.name = cmp.Or(c.Grids[t.Design].Owner(t.Number), differences(t.Point, g.traces), g.label)
	}
	if n < g.points {
		return cmp.Or(caption, fmt.Sprintf("%d of %d points, evenly spaced.", n, g.points))
	}
	return cmp.Or(caption, "Every point.")
}

// settingsOf returns a point's parameter values and its task's settings, by name.
func settingsOf(p results.Point) (names []string, values map[string]string) {
	values = map[string]string{}
	for k, param := range p.Values.Info.Params {
		if names, values[param.Name] = append(names, param.Name), brief(p.Values.List[k]); !param.Numeric() {
			values[param.Name] = p.Values.Text(param.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Settings)) {
		names, values[name] = append(names, name), brief(p.Settings[name])
	}
	return names, values
}

// differences spells what sets a point apart from some others.
func differences(p results.Point, others []*trace) string {
	names, values := settingsOf(p)
	var parts []string
	for _, name := range names {
		if slices.ContainsFunc(others, func(t *trace) bool { _, theirs := settingsOf(t.Point); return theirs[name] != values[name] }) {
			parts = append(parts, name+" = "+values[name])
		}
	}
	return strings.Join(parts, ", ")
}

func (c *Contents) describeSweep(p *Page) error {
	const mostGroups, mostBeliefs = 24, 4
	groups := c.groups()
	if len(groups) > mostGroups {
		p.Notes, groups = append(p.Notes, fmt.Sprintf("This shows the first %d of %d pairs of label and task.", mostGroups, len(groups))), groups[:mostGroups]
	}
	var traces []*trace
	captions := make([]string, len(groups))
	for k, g := range groups {
		captions[k] = c.choose(g)
		traces = append(traces, g.traces...)
	}
	if err := c.readTraces(traces); err != nil {
		return err
	} else if err := c.sampleOutcomes(groups); err != nil {
		return err
	}
	p.section("Best points").Tables = slices.Concat([]Table{c.bestPoints()}, Comparison(c.Reduction), Warnings(c.Fits))
	if len(c.Fits) > 0 && c.Folder.Tables()[results.Predictions] > 0 {
		if err := c.predictions(p.section("Data and predictions")); err != nil {
			return err
		}
	}
	for k, g := range groups {
		title := g.label + " on " + g.task
		s := p.section(title)
		if who := g.traces[0].participant; who != nil && *who != "" && !c.Grids[g.designs[0]].Paired() {
			captions[k] += fmt.Sprintf(" The schedule is that of participant %s.", *who)
		}
		s.add(c.curves("Curves of "+title, captions[k], g.traces))
		for _, f := range c.pictures(title, g.traces) {
			s.add(f)
		}
		for _, t := range g.traces[:min(len(g.traces), mostBeliefs)] {
			s.add(c.beliefs("Beliefs of "+title, t))
		}
		for _, f := range c.effects(title, g) {
			s.add(f)
		}
		s.Notes = hint(c.Grids[g.designs[0]])
	}
	return nil
}

func (c *Contents) bestPoints() Table {
	t := Table{"The best points of each label, by log-likelihood summed over participants", [][]string{{"label", "loglik", "point_id", "values that differ from the defaults"}}}
	for _, best := range c.Best {
		names, values := settingsOf(best.Point)
		_, defaults := settingsOf(results.Point{Values: best.Values.Info.Defaults()})
		var parts []string
		for _, name := range names {
			if values[name] != defaults[name] {
				parts = append(parts, name+"="+values[name])
			}
		}
		t.Rows = append(t.Rows, []string{best.Label, Decimals(best.LogLikelihood, 1), best.ID, strings.Join(parts, ", ")})
	}
	return t
}
