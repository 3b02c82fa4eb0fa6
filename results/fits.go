package results

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v15/arrow/array"

	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/model/likelihood"
)

// A FitKey says which fit one is.
type FitKey struct {
	Label string `json:"label"`
	// Source is the label whose simulated person was fitted. It is empty for a real one.
	Source string `json:"source,omitempty"`
	// Number is that of the participant or group, or else of the simulated person, from 0.
	Number int64 `json:"number"`
}

func (k FitKey) String() string { return fmt.Sprintf("%q %q %d", k.Source, k.Label, k.Number) }

// A Fit is the best parameter values that were found for one participant or group, and their score.
type Fit struct {
	FitKey
	Participant string `json:"participant"`
	Group       string `json:"group,omitempty"`
	// Params holds the values that differ from their defaults, as name=value. Free names those that were chosen.
	Params []string `json:"params"`
	Free   []string `json:"free"`

	LogLikelihood float64  `json:"loglik"`
	StandardError Optional `json:"loglik_se"`
	EffectiveRuns Optional `json:"effective_runs"`
	// Truth is the log-likelihood of the values that made a simulated person, if they are this label's.
	Truth    Optional `json:"true_loglik"`
	N        int      `json:"n"`
	Runs     int64    `json:"runs"`
	Warnings []string `json:"warnings,omitempty"`

	// Estimate is what the score was taken from. It is nil if no more runs can be added to it.
	Estimate *likelihood.Estimate `json:"estimate,omitempty"`
	// Best is nil unless the values are those of a sweep's point.
	Best *BestPoint `json:"best_point,omitempty"`
}

// A BestPoint is the point of a label that has the highest score for one participant.
type BestPoint struct {
	Design int   `json:"design"`
	Number int64 `json:"number"`
	// Among counts the points that it is the best of. Once there are more, the choice must be made again.
	Among int64 `json:"among"`
}

// AIC is Akaike's information criterion.
func (f *Fit) AIC() float64 { return 2 * (float64(len(f.Free)) - f.LogLikelihood) }

// BIC is the Bayesian information criterion.
func (f *Fit) BIC() float64 {
	return fmath.MulAdd(float64(len(f.Free)), fmath.Log(float64(f.N)), float64(-2*f.LogLikelihood))
}

// Optional is a number that is NaN, and null in JSON, where it is unknown.
type Optional float64

// Unknown is the Optional without a value.
var Unknown = Optional(math.NaN())

// MarshalJSON implements json.Marshaler.
func (o Optional) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(o)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(o))
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *Optional) UnmarshalJSON(text []byte) error {
	*o = Unknown // null leaves it so
	return json.Unmarshal(text, (*float64)(o))
}

// A FitRow is a row of the fits table.
type FitRow struct {
	Fit
	PointID string
	Values  model.Values
}

var fitColumns = []column[FitRow]{
	textOf("label", func(f *FitRow) string { return f.Label }),
	textOf("model", func(f *FitRow) string { return f.Values.Info.Name }),
	textOf("participant", func(f *FitRow) string { return f.Participant }),
	textOf("group", func(f *FitRow) string { return f.Group }),
	textOf("point_id", func(f *FitRow) string { return f.PointID }),
	numberOf("loglik", func(f *FitRow) float64 { return f.LogLikelihood }),
	numberOf("loglik_se", func(f *FitRow) Optional { return f.StandardError }),
	countOf("runs", func(f *FitRow) int64 { return f.Runs }),
	numberOf("effective_runs", func(f *FitRow) Optional { return f.EffectiveRuns }),
	countOf("k", func(f *FitRow) int { return len(f.Free) }),
	countOf("n", func(f *FitRow) int { return f.N }),
	numberOf("aic", (*FitRow).AIC),
	numberOf("bic", (*FitRow).BIC),
	textOf("warnings", func(f *FitRow) string { return strings.Join(f.Warnings, "; ") }),
}

// IsFitColumn reports whether the fits table has a column of this name that is no parameter.
func IsFitColumn(name string) bool {
	return slices.ContainsFunc(fitColumns, func(c column[FitRow]) bool { return strings.EqualFold(c.field.Name, name) })
}

func (l *Layout) fitColumns() []column[FitRow] {
	columns := slices.Clone(fitColumns)
	for k, field := range l.points.Fields()[len(pointFields) : l.points.NumFields()-len(l.settings)] {
		columns = append(columns, column[FitRow]{field, func(b array.Builder, f *FitRow) { appendValue(b, f.Values, l.params[f.Values.Info.Name][k]) }})
	}
	return columns
}
