package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/model/robust"
)

// Scale is the number of the file's units in one model unit.
type Scale struct {
	// Perturbation also applies to clamps.
	Perturbation float64 `json:"perturbation"`
	Adaptation   float64 `json:"adaptation"`
}

func (s Scale) String() string {
	if s.Perturbation == s.Adaptation {
		return fmt.Sprint(s.Adaptation)
	}
	return fmt.Sprintf("{perturbation: %v, adaptation: %v}", s.Perturbation, s.Adaptation)
}

// Units turn a person's responses from model units back into the file's.
type Units struct {
	// Factor is the scale, negative if the responses were turned.
	Factor, Baseline float64
}

// Response returns the response that an adaptation in model units stands for.
func (u Units) Response(adaptation float64) float64 {
	return fmath.MulAdd(u.Factor, adaptation, u.Baseline)
}

// decideUnits judges scale and sign from everyone in the file. If both are in doubt, it asks for both.
func (s *Source) decideUnits(people []*Person, summary *Summary) error {
	if s.Paradigm != model.Adaptation {
		return s.decideResponseScale(people, summary)
	}
	var signErr, scaleErr error
	if people[0].Adaptation != nil {
		summary.Sign, signErr = s.decideSign(people)
	}
	summary.Scale, scaleErr = s.decideScale(people)
	for _, p := range people {
		p.Units.Factor = summary.Sign.factor(&p.Participant) * summary.Scale.Adaptation
	}
	return errors.Join(signErr, scaleErr)
}

// decideResponseScale is for conditioning and choices, in which a response of 1 stands for a certain outcome.
func (s *Source) decideResponseScale(people []*Person, summary *Summary) error {
	summary.Scale = *cmp.Or(s.Scale, &Scale{1, 1})
	var sizes []float64
	for _, p := range people {
		if p.Units.Factor = summary.Scale.Adaptation; p.Adaptation != nil {
			summary.Sign = Follows
		}
		for _, response := range p.Adaptation {
			if !math.IsNaN(response) {
				sizes = append(sizes, math.Abs(response))
			}
		}
	}
	if slices.Sort(sizes); s.Scale == nil && sizes != nil {
		if large := sizes[len(sizes)*95/100]; large < 0.25 || large > 2 {
			return s.Place.Errorf("the larger responses are about %.2g, and a model's go from 0 to 1; under data, write scale: with the response to a certain outcome", large)
		}
	}
	return nil
}

func (s *Source) toModelUnits(p *Person, scale Scale) error {
	largest := 0.0
	for t := range p.Schedule {
		if p.Schedule[t].Kind != model.Outcome {
			p.Schedule[t].Size /= scale.Perturbation
		}
		largest = max(largest, math.Abs(p.Schedule[t].Size))
	}
	for t, a := range p.Adaptation {
		if !math.IsNaN(a) {
			p.Adaptation[t] = (a - p.Units.Baseline) / p.Units.Factor
			largest = max(largest, math.Abs(p.Adaptation[t]))
		}
	}
	if largest > model.MaxSize {
		return s.Place.Errorf("with scale %v, %s has a value of %g model units, above the limit of %g; correct the value or the scale",
			scale, whose(p.ID), largest, model.MaxSize)
	}
	return nil
}

func (s *Source) decideScale(people []*Person) (Scale, error) {
	if s.Scale != nil {
		return *s.Scale, nil
	}
	var sizes, shares []float64
	for _, p := range people {
		size := 0.0
		for _, trial := range p.Schedule {
			size = max(size, math.Abs(trial.Size))
		}
		if size > 0 {
			sizes = append(sizes, size)
		}
		if share, ok := lateShare(p); ok {
			shares = append(shares, share)
		}
	}
	if len(sizes) == 0 {
		return Scale{1, 1}, nil
	}
	smallest, largest := slices.Min(sizes), slices.Max(sizes)
	if largest > 2*smallest {
		return Scale{}, s.Place.Errorf("people's largest perturbations range from %g to %g; under data, write scale: with the size that is one model unit", smallest, largest)
	}
	if len(shares) > 0 {
		if share := robust.Median(shares); share < 0.25 || share > 2 {
			return Scale{}, s.Place.Errorf("late adaptation is %.2g times the perturbation, so their units may differ; under data, write scale: %g if they do not, "+
				"or scale: {perturbation: %[2]g, adaptation: …} with the response that cancels it in full", share, largest)
		}
	}
	return Scale{largest, largest}, nil
}

// lateShare returns the size of a person's adaptation, beyond baseline, as a
// share of the perturbation in the last third of their longest exposure to one.
func lateShare(p *Person) (float64, bool) {
	const shortest = 10
	from, to := longestExposure(p.Schedule)
	if p.Adaptation == nil || to-from < shortest {
		return 0, false
	}
	late, ok := meanResponse(p.Adaptation[to-(to-from)/3 : to])
	baseline, _ := meanResponse(p.Adaptation[:firstPerturbed(p.Schedule)])
	return math.Abs((late - baseline) / p.Schedule[from].Size), ok
}

// longestExposure finds the longest stretch of one non-zero perturbation. Channel trials do not end it.
func longestExposure(schedule model.Schedule) (from, to int) {
	start := 0
	for t, trial := range schedule {
		if trial.Kind == model.Channel {
			continue
		}
		if trial.Kind != schedule[start].Kind || trial.Size != schedule[start].Size {
			start = t
		}
		if trial.Kind == model.Perturbed && trial.Size != 0 && t+1-start > to-from {
			from, to = start, t+1
		}
	}
	return from, to
}

// firstPerturbed returns the first trial with a non-zero perturbation or clamp, or else the first trial.
func firstPerturbed(schedule model.Schedule) int {
	return max(0, slices.IndexFunc(schedule, func(t model.Trial) bool { return t.Size != 0 }))
}

func meanResponse(responses []float64) (float64, bool) {
	var sum, n float64
	for _, a := range responses {
		if !math.IsNaN(a) {
			sum, n = sum+a, n+1
		}
	}
	return sum / cmp.Or(n, 1), n > 0
}
