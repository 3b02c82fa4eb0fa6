package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"coinsweep/model/robust"
)

// Cleaning says which responses to leave unscored, and what to subtract from the others.
type Cleaning struct {
	Filters []Filter
	// Limit is the largest absolute response, in the file's units, and Deviations
	// its largest distance from its neighbours. Zero sets no limit.
	Limit, Deviations float64
	// Baseline is nil if none is subtracted. Without ends, it is the trials before the first perturbation.
	Baseline *Span
}

// A Filter passes the rows whose cell in a column is one of Values or, without those, within Span.
type Filter struct {
	Column Name
	Values []Name
	Span   Span
	// matched is set for the values that some row had.
	matched []bool
}

func (f *Filter) passes(r *rowReader, column int) bool {
	if f.Values == nil {
		return f.Span.contains(r.number(column))
	}
	if f.matched == nil {
		f.matched = make([]bool, len(f.Values))
	}
	cell := plainNumber(r.row.Cells[column])
	k := slices.IndexFunc(f.Values, func(value Name) bool { return strings.EqualFold(plainNumber(value.Text), cell) })
	if k >= 0 {
		f.matched[k] = true
	}
	return k >= 0
}

func (c *Cleaning) checkMatched() error {
	for _, f := range c.Filters {
		if k := slices.Index(f.matched, false); k >= 0 {
			return f.Values[k].Errorf("no row has %q in the column %s; correct it or remove it", f.Values[k].Text, f.Column.Text)
		}
	}
	return nil
}

func (c *Cleaning) describe() (rules []string) {
	for _, f := range c.Filters {
		var values []string
		for _, value := range f.Values {
			values = append(values, value.Text)
		}
		if f.Values == nil {
			values = []string{fmt.Sprintf("from %g to %g", f.Span.From, f.Span.To)}
		}
		rules = append(rules, fmt.Sprintf("%s must be %s", f.Column.Text, strings.Join(values, " or ")))
	}
	if c.Limit > 0 {
		rules = append(rules, fmt.Sprintf("responses must be within ±%g", c.Limit))
	}
	if c.Deviations > 0 {
		rules = append(rules, fmt.Sprintf("responses must be within %g standard deviations of their neighbours", c.Deviations))
	}
	if b := c.Baseline; b != nil && b.open() {
		rules = append(rules, "the mean before the first perturbation is subtracted")
	} else if b != nil {
		rules = append(rules, fmt.Sprintf("the mean of trials %g to %g is subtracted", b.From, b.To))
	}
	return rules
}

func (s Span) open() bool { return math.IsInf(s.From, -1) && math.IsInf(s.To, 1) }

func (c *Cleaning) apply(p *Person) error {
	for t, response := range p.Adaptation {
		if p.Rows[t].LeftOut == Filtered {
			p.Adaptation[t] = math.NaN()
		} else if c.Limit > 0 && math.Abs(response) > c.Limit {
			p.Adaptation[t], p.Rows[t].LeftOut = math.NaN(), Outlier
		}
	}
	if c.Deviations > 0 {
		for _, t := range outliers(p.Adaptation, c.Deviations) {
			p.Adaptation[t], p.Rows[t].LeftOut = math.NaN(), Outlier
		}
	}
	if c.Baseline == nil || p.Scored() == 0 {
		return nil
	}
	var responses []float64
	perturbed := firstPerturbed(p.Schedule)
	for t, response := range p.Adaptation {
		if c.Baseline.contains(float64(p.Rows[t].Label)) && (t < perturbed || !c.Baseline.open()) {
			responses = append(responses, response)
		}
	}
	var found bool
	if p.Units.Baseline, found = meanResponse(responses); !found {
		return c.Baseline.Errorf("%s has no scored response in the baseline; give its trials as baseline: {from: …, to: …}, or remove baseline", whose(p.ID))
	}
	return nil
}

// outliers finds the responses that lie far from the median of the five before and the five after.
func outliers(adaptation []float64, deviations float64) (found []int) {
	const side = 5
	var trials []int
	var responses []float64
	for t, response := range adaptation {
		if !math.IsNaN(response) {
			trials, responses = append(trials, t), append(responses, response)
		}
	}
	if len(responses) <= side {
		return nil
	}
	distances := make([]float64, len(responses))
	for k, response := range responses {
		neighbours := slices.Concat(responses[max(k-side, 0):k], responses[k+1:min(k+1+side, len(responses))])
		distances[k] = response - robust.Median(neighbours)
	}
	limit := deviations * robust.Spread(distances)
	for k, distance := range distances {
		if limit > 0 && math.Abs(distance) > limit {
			found = append(found, trials[k])
		}
	}
	return found
}
