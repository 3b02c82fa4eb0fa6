package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kind is the type of a parameter's values.
type Kind string

// Every kind is held in a float64: a Bool as 0 or 1, and a Choice as its position.
const (
	Real    Kind = "real"
	Integer Kind = "integer"
	Bool    Kind = "bool"
	Choice  Kind = "choice"
)

// Unset is the default of a Real parameter that may be left without a value.
var Unset = math.NaN()

// A Param is one setting of a model. Variants of a model are parameters too.
type Param struct {
	Name    string
	Summary string
	Kind    Kind
	Default float64
	// Min and Max bound a Real or an Integer, both ends included.
	Min, Max float64
	// Choices names the values of a Choice.
	Choices []string
	// Fit is nil unless a fit frees the parameter by default.
	Fit *Fit
	// Draft, if it is not zero, is a lower value that makes runs cheaper but rougher. A search starts with it.
	Draft float64
}

// Number returns a Real parameter.
func Number(name string, byDefault, low, high float64, summary string) Param {
	return Param{Name: name, Kind: Real, Default: byDefault, Min: low, Max: high, Summary: summary}
}

// Count returns an Integer parameter.
func Count(name string, byDefault, low, high int, summary string) Param {
	return Param{Name: name, Kind: Integer, Default: float64(byDefault), Min: float64(low), Max: float64(high), Summary: summary}
}

// Switch returns a Bool parameter.
func Switch(name string, byDefault bool, summary string) Param {
	return Param{Name: name, Kind: Bool, Default: map[bool]float64{true: 1}[byDefault], Summary: summary}
}

// OneOf returns a Choice parameter. The first choice is its default.
func OneOf(name, summary string, choices ...string) Param {
	return Param{Name: name, Kind: Choice, Choices: choices, Summary: summary}
}

// Free returns the parameter as one that a fit frees by default.
func (p Param) Free(fit Fit) Param {
	p.Fit = &fit
	return p
}

// Idle reports whether some values are a variant in which the parameter does nothing.
// A fit does not free it there, and it does not count in k.
func (p *Param) Idle(values Values) bool {
	if p.Fit == nil {
		return false
	}
	changed := values.Changed()
	return slices.ContainsFunc(strings.Fields(p.Fit.Unless), func(variant string) bool { return slices.Contains(changed, variant) })
}

// Numeric reports whether the values lie on a scale, so that a range of them makes sense.
func (p *Param) Numeric() bool { return p.Kind == Real || p.Kind == Integer }

func (p *Param) words() []string {
	if p.Kind == Bool {
		return []string{"false", "true"}
	}
	return p.Choices
}

// Format returns the one spelling of a value that identities and seeds hash. Unset is empty.
func (p *Param) Format(value float64) string {
	switch {
	case !p.Numeric():
		return p.words()[int(value)]
	case math.IsNaN(value):
		return ""
	case value == math.Trunc(value) && math.Abs(value) < 1e9:
		return strconv.Itoa(int(value))
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// Parse reads and checks a value. Empty text gives the default.
func (p *Param) Parse(text string) (float64, error) {
	if text == "" {
		return p.Default, nil
	}
	if p.Numeric() {
		value, err := strconv.ParseFloat(text, 64)
		if err == nil && value >= p.Min && value <= p.Max && (p.Kind == Real || value == math.Trunc(value)) {
			return value, nil
		}
	} else if k := slices.Index(p.words(), strings.ToLower(text)); k >= 0 {
		return float64(k), nil
	}
	return 0, fmt.Errorf("%s cannot be %q; give %s", p.Name, text, p.Allowed())
}

// Allows reports whether a value is within the parameter's range, or is Unset where that is the default.
func (p *Param) Allows(value float64) bool {
	if !p.Numeric() {
		return value >= 0 && value < float64(len(p.words()))
	}
	return value >= p.Min && value <= p.Max || math.IsNaN(value) && math.IsNaN(p.Default)
}

// Allowed describes the values that the parameter takes.
func (p *Param) Allowed() string {
	switch p.Kind {
	case Real:
		return fmt.Sprintf("a number from %s to %s", p.Format(p.Min), p.Format(p.Max))
	case Integer:
		return fmt.Sprintf("a whole number from %s to %s", p.Format(p.Min), p.Format(p.Max))
	default:
		return strings.Join(p.words(), " or ")
	}
}

// Values gives each of a model's parameters a value.
type Values struct {
	Info *Info
	// List follows the order of Info.Params.
	List []float64
}

// Get returns a parameter's value. It panics if the model has no such parameter.
func (v Values) Get(name string) float64 { return v.List[v.Info.Param(name)] }

// Int returns the value of an Integer parameter.
func (v Values) Int(name string) int { return int(v.Get(name)) }

// On returns the value of a Bool parameter.
func (v Values) On(name string) bool { return v.Get(name) != 0 }

// Text returns a parameter's value as Format spells it.
func (v Values) Text(name string) string {
	k := v.Info.Param(name)
	return v.Info.Params[k].Format(v.List[k])
}

// Changed lists the values that differ from their defaults, as name=value, sorted by name.
func (v Values) Changed() []string {
	var changed []string
	for k, value := range v.List {
		p := &v.Info.Params[k]
		if value != p.Default && !math.IsNaN(value) {
			changed = append(changed, p.Name+"="+p.Format(value))
		}
	}
	slices.Sort(changed)
	return changed
}

// With returns a copy in which one parameter has another value.
func (v Values) With(name string, value float64) Values {
	v.List = slices.Clone(v.List)
	v.List[v.Info.Param(name)] = value
	return v
}

// Draft returns the values that make runs cheaper but rougher.
func (v Values) Draft() Values {
	for _, p := range v.Info.Params {
		if p.Draft != 0 {
			v = v.With(p.Name, min(p.Draft, v.Get(p.Name)))
		}
	}
	return v
}

// ValuesOf reads what Changed lists.
func (in *Info) ValuesOf(changed []string) (values Values, err error) {
	values = in.Defaults()
	for _, pair := range changed {
		name, text, _ := strings.Cut(pair, "=")
		k := in.Param(name)
		if k < 0 {
			return values, fmt.Errorf("%s has no parameter %q", in.Name, name)
		}
		if values.List[k], err = in.Params[k].Parse(text); err != nil {
			return values, err
		}
	}
	return values, nil
}
