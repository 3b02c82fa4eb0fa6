// Package search owns the optimisers that fit a model: LeastSquares for exact scores, and Climb for noisy ones.
// They work in a unit cube, which a Space maps to parameter values, and draw only from the generator or seed that they are given.
package search

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"coinsweep/model"
	"coinsweep/model/fmath"
)

// A Point lies in the unit cube, with a coordinate for each dimension of a Space.
type Point []float64

// An End is where one start of a search ended. A higher Score is better.
type End struct {
	Point Point
	Score float64
}

// A Space is the parameter values that a fit may choose from.
type Space struct {
	fixed model.Values
	// Dimensions has those that limit another before those that they limit.
	Dimensions []Dimension
}

// A Dimension is a free parameter.
type Dimension struct {
	Param int
	model.Fit
}

// NewSpace frees some parameters. It narrows their bounds as far as the order between parameters demands,
// which leaves Low above High if that order cannot hold.
func NewSpace(fixed model.Values, free []Dimension) *Space {
	s := &Space{fixed, slices.Clone(free)}
	find := func(param int) *Dimension {
		if k := slices.IndexFunc(s.Dimensions, func(d Dimension) bool { return d.Param == param }); k >= 0 {
			return &s.Dimensions[k]
		}
		return &Dimension{Fit: model.Fit{Low: fixed.List[param], High: fixed.List[param]}}
	}
	for k, p := range fixed.Info.Params {
		if p.Fit != nil && p.Fit.AtMost != "" {
			lower, upper := find(k), find(fixed.Info.Param(p.Fit.AtMost))
			lower.High, upper.Low = min(lower.High, upper.High), max(upper.Low, lower.Low)
		}
	}
	slices.SortStableFunc(s.Dimensions, func(a, b Dimension) int { return cmp.Compare(a.AtMost, b.AtMost) })
	return s
}

// Values returns the parameter values at a point.
func (s *Space) Values(x Point) model.Values {
	values := model.Values{Info: s.fixed.Info, List: slices.Clone(s.fixed.List)}
	for k, d := range s.Dimensions {
		d = d.given(values)
		low, high := d.stretch(d.Low), d.stretch(d.High)
		switch value := &values.List[d.Param]; {
		case x[k] <= 0:
			*value = d.Low
		case x[k] >= 1:
			*value = d.High
		default:
			*value = max(d.Low, min(d.shrink(fmath.MulAdd(x[k], high-low, low)), d.High))
		}
	}
	return values
}

// Coordinate returns where a dimension's value lies between its bounds, from 0 to 1.
func (d Dimension) Coordinate(values model.Values) float64 {
	if d = d.given(values); d.Low >= d.High {
		return 0
	}
	low, high := d.stretch(d.Low), d.stretch(d.High)
	return max(0, min((d.stretch(values.List[d.Param])-low)/(high-low), 1))
}

func (d Dimension) given(values model.Values) Dimension {
	if d.AtMost != "" {
		d.High = min(d.High, values.Get(d.AtMost))
	}
	return d
}

// bend returns a and b such that the scale is ln((value + a)/(1 + b·value)).
func (d Dimension) bend() (a, b float64) {
	if d.Scale == model.Logit {
		margin := cmp.Or(d.Floor, 1e-4)
		return margin, -1 / (1 + margin)
	}
	return d.Floor, 1 / cmp.Or(d.Ceiling, math.Inf(1))
}

func (d Dimension) stretch(value float64) float64 {
	if d.Scale == model.Linear {
		return value
	}
	a, b := d.bend()
	return fmath.Log((value + a) / fmath.MulAdd(b, value, 1))
}

func (d Dimension) shrink(stretched float64) float64 {
	if d.Scale == model.Linear {
		return stretched
	}
	a, b := d.bend()
	ratio := fmath.Exp(stretched)
	return (ratio - a) / fmath.MulAdd(-b, ratio, 1)
}

// ranks returns the positions of some scores, the highest first and NaN last. Ties keep their order.
func ranks(scores []float64) []int {
	order := make([]int, len(scores))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

func ranked(points []Point, scores []float64) (ends []End) {
	for _, k := range ranks(scores) {
		ends = append(ends, End{points[k], scores[k]})
	}
	return ends
}

// leaders returns n of the best points, passing over those that lie close to a better one while others are left.
func leaders(points []Point, scores []float64, n int, apart float64) []Point {
	var chosen, passed []Point
	for _, k := range ranks(scores) {
		near := func(other Point) bool { return floats.Distance(points[k], other, math.Inf(1)) < apart }
		if len(chosen) == n {
			break
		}
		if slices.ContainsFunc(chosen, near) {
			passed = append(passed, points[k])
		} else {
			chosen = append(chosen, points[k])
		}
	}
	return append(chosen, passed[:min(len(passed), n-len(chosen))]...)
}

// scaled multiplies a number of steps by a search's effort.
func scaled(n int, effort float64, least int) int {
	return max(int(math.Round(float64(n)*effort)), least)
}
