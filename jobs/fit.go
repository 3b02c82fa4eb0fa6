package jobs

import (
	"fmt"
	"math"
	"slices"

	"coinsweep/model"
	"coinsweep/model/search"
	"coinsweep/results"
)

// Level says whose responses one fit explains.
type Level string

// The levels.
const (
	ByParticipant Level = "participant"
	ByGroup       Level = "group"
)

// Fit is the fit section of a spec. Each design of such a sweep has a point for
// each subject, whose values are searched for.
type Fit struct {
	Level Level `json:"level"`
	// Effort multiplies the runs that a search spends.
	Effort float64 `json:"effort"`
}

func (f *Fit) String() string {
	if f == nil {
		return "absent"
	}
	return fmt.Sprintf("{level: %s, effort: %g}", f.Level, f.Effort)
}

// OwnColumns returns the data file's columns that predictions carry along.
func (s *Settings) OwnColumns() results.OwnColumns {
	if s.Data == nil {
		return results.OwnColumns{}
	}
	return results.OwnColumns{Paradigm: s.Data.Paradigm, Texts: slices.Concat(s.Data.KeyColumns, s.Data.BlockColumns), Trial: s.Data.TrialColumn}
}

// A Problem is a design's free parameters for one subject.
type Problem struct {
	*search.Space
	// Guess has the coordinates that are known roughly, and NaN for the others.
	Guess search.Point
	// Noise is nil unless that is free and has a closed form, so that it is no dimension of the Space.
	Noise *search.Dimension
}

// Problem frees a model's usual parameters, unless the design fixes them, and those that the design bounds.
func (g *Grid) Problem(s *Subject) Problem {
	var problem Problem
	var free []search.Dimension
	info, fixed := g.Model.Info(), g.Values(0)
	noise, size := s.Noise()
	for k, p := range info.Params {
		d, usual := search.Dimension{Param: k}, p.Fit != nil
		if usual {
			d.Fit = *p.Fit
		}
		if p.Name == info.Noise {
			d.Low, d.High, d.Scale, usual = p.Min, p.Max, model.Log, true
			if noise = max(noise, size/100, 10*p.Min); !g.Exact {
				d.Low, d.High = min(noise/3, p.Max/2), min(max(4*noise, size), p.Max)
			}
		}
		bounded := slices.IndexFunc(g.Bounds, func(r Range) bool { return r.Param == p.Name })
		if bounded >= 0 {
			if d.Low, d.High = g.Bounds[bounded].From, g.Bounds[bounded].To; !usual && d.Low > 0 {
				d.Scale = model.Log
			}
		}
		switch {
		case bounded < 0 && !usual, g.Sets(p.Name), !s.Has(d.Needs), p.Idle(fixed):
		case p.Name == info.Noise && g.Exact:
			problem.Noise = &d
		default:
			free = append(free, d)
		}
	}
	problem.Space = search.NewSpace(fixed, free)
	for _, d := range problem.Dimensions {
		problem.Guess = append(problem.Guess, math.NaN())
		if info.Params[d.Param].Name == info.Noise {
			problem.Guess[len(problem.Guess)-1] = d.Coordinate(fixed.With(info.Noise, noise))
		}
	}
	return problem
}

// Free returns the dimensions, and the noise if that is free beside them.
func (p Problem) Free() []search.Dimension {
	if p.Noise != nil {
		return append(slices.Clone(p.Dimensions), *p.Noise)
	}
	return p.Dimensions
}
