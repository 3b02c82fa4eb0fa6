package model

import "slices"

// Scale is the spacing along which a fit searches a parameter.
type Scale uint8

// The scales. Logit is for shares, and reaches 0 and 1.
const (
	Linear Scale = iota
	Log
	Logit
)

// A Feature is something that only some schedules have.
type Feature string

// The features.
const (
	Cues   Feature = "cues"
	Breaks Feature = "breaks"
)

// Has reports whether the schedule has a feature where it can make a difference. All have the empty one.
func (s Schedule) Has(feature Feature) bool {
	switch feature {
	case Cues:
		return slices.ContainsFunc(s, func(t Trial) bool { return t.Cue != s[0].Cue })
	case Breaks:
		return slices.ContainsFunc(s[:max(len(s)-1, 0)], func(t Trial) bool { return t.Break })
	}
	return true
}

// Fit says how a fit searches one of a model's usual free parameters. The model's
// Noise needs none: it is always free, within bounds that come from the responses.
type Fit struct {
	// Low and High are the default bounds.
	Low, High float64
	Scale     Scale
	// Floor and Ceiling, where they are not zero, are the values beyond which the parameter
	// hardly matters any more. The search gives those ends little room. On the Logit
	// scale, Floor is such a distance from both 0 and 1.
	Floor, Ceiling float64
	// AtMost names a parameter that this one may not exceed. That one has no AtMost of its own.
	AtMost string
	// Needs is what a schedule must have for the parameter to matter. Otherwise it keeps its default.
	Needs Feature
	// Unless lists the variants in which the parameter does not matter, as name=value with spaces between them.
	Unless string
}
