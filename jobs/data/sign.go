package data

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"coinsweep/model"
	"coinsweep/model/fmath"
)

// Sign says how the file's responses point, relative to its perturbations.
type Sign string

// The signs. With Aligned, adaptation to each person's first perturbation is positive whatever its direction.
const (
	Follows Sign = "follows"
	Opposes Sign = "opposes"
	Aligned Sign = "aligned"
)

// factor turns a person's responses so that they follow their perturbations.
func (s Sign) factor(schedule model.Schedule) float64 {
	if s == Opposes || s == Aligned && startsNegative(schedule) {
		return -1
	}
	return 1
}

func startsNegative(schedule model.Schedule) bool { return schedule[firstPerturbed(schedule)].Size < 0 }

// Evidence is in standard errors.
const clearEvidence, someEvidence = 4, 2

func (s *Source) decideSign(people []Participant) (Sign, error) {
	if s.Sign != "" {
		return s.Sign, nil
	}
	var all []float64
	byDirection := map[bool][]float64{}
	for _, p := range people {
		if z, ok := following(p); ok {
			negative := startsNegative(p.Schedule)
			all, byDirection[negative] = append(all, z), append(byDirection[negative], z)
		}
	}
	positive, negative := pool(byDirection[false]), pool(byDirection[true])
	switch evidence := pool(all); {
	case min(positive, negative) <= -clearEvidence && max(positive, negative) >= clearEvidence:
		return "", s.Place.Errorf("responses follow the perturbation for people who met one direction and oppose it for the others; " +
			"if they were already turned positive for everyone, write sign: aligned under data")
	case evidence <= -clearEvidence:
		return Opposes, nil
	case evidence <= -someEvidence:
		return "", s.Place.Errorf("responses seem to oppose the perturbation, but there is too little learning to be sure; under data, write sign: opposes or sign: follows")
	}
	return Follows, nil
}

// following returns the evidence that a person's responses rise with the recent perturbations.
func following(p Participant) (float64, bool) {
	var recent float64
	var traces, responses []float64
	for t, trial := range p.Schedule {
		if !math.IsNaN(p.Adaptation[t]) {
			traces, responses = append(traces, recent), append(responses, p.Adaptation[t])
		}
		rate := 0.1
		if trial.Kind == model.Channel {
			rate = 0.02
		}
		recent = fmath.MulAdd(rate, trial.Size-recent, recent)
	}
	if len(traces) < 3 {
		return 0, false
	}
	// The t statistic of the correlation, capped so that one person cannot outvote the rest.
	r := stat.Correlation(traces, responses, nil)
	z := r * math.Sqrt(float64(len(traces)-2)/max(1-float64(r*r), 1e-12))
	return max(-2*clearEvidence, min(z, 2*clearEvidence)), !math.IsNaN(z)
}

// pool combines people's evidence (Stouffer's method).
func pool(evidence []float64) float64 {
	if len(evidence) == 0 {
		return 0
	}
	return stat.Mean(evidence, nil) * math.Sqrt(float64(len(evidence)))
}
