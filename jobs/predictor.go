package jobs

import (
	"math"

	"coinsweep/model"
	"coinsweep/model/likelihood"
)

// A Predictor prepares the runs that predict one subject. They give a value for each place.
type Predictor struct {
	grid    *Grid
	subject *Subject
	// shares is nil for one participant.
	shares []share
}

// A share is one simulated member's weight in each place's average. A deterministic
// model simulates all the members that have one schedule as one.
type share struct {
	*Member
	weights []float64
}

// Predictor returns the grid's predictor of a subject.
func (g *Grid) Predictor(s *Subject) *Predictor {
	p := &Predictor{grid: g, subject: s}
	if s.People == nil {
		return p
	}
	reached := make([]float64, len(s.People))
	for _, m := range s.Members {
		for place := range m.Trials {
			reached[place]++
		}
	}
	alike := map[[32]byte]int{}
	for k := range s.Members {
		m := &s.Members[k]
		if _, known := alike[m.digest]; !known || !g.Exact {
			alike[m.digest], p.shares = len(p.shares), append(p.shares, share{m, make([]float64, len(m.Trials))})
		}
		for place, t := range m.Trials {
			// A place where nobody responded is still predicted, for all who reached it.
			if weights := p.shares[alike[m.digest]].weights; s.People[place] == 0 {
				weights[place] += 1 / reached[place]
			} else if !math.IsNaN(m.Adaptation[t]) {
				weights[place] += 1 / s.People[place]
			}
		}
	}
	return p
}

func (p *Predictor) setups(values model.Values, measures []string) []model.Setup {
	setup := func(m *Member) model.Setup {
		return model.Setup{Values: values, Task: model.Task{Name: model.DataTask, Schedule: m.Schedule}, Measures: measures}
	}
	if p.shares == nil {
		return []model.Setup{setup(&p.subject.Members[0])}
	}
	setups := make([]model.Setup, len(p.shares))
	for k, s := range p.shares {
		setups[k] = setup(s.Member)
	}
	return setups
}

// Cost estimates one run.
func (p *Predictor) Cost(values model.Values) (cost Cost) {
	for _, setup := range p.setups(values, p.grid.MainOutput()) {
		cost = cost.Plus(1, Cost{Seconds: p.grid.Model.Estimate(setup).Time.Seconds(), Runs: 1})
	}
	return cost
}

// LearnerBytes returns the memory of one of the subject's learners, in a stepped grid.
func (p *Predictor) LearnerBytes(values model.Values) (bytes int) {
	for _, setup := range p.setups(values, nil) {
		bytes += values.Info.LearnerBytes(setup)
	}
	return bytes
}

// EnsembleSize returns the size of the ensembles in which to spend some runs. An independent run is an ensemble of one.
func (p *Predictor) EnsembleSize(values model.Values, runs int64) int64 {
	if !p.grid.Stepped {
		return 1
	}
	return likelihood.EnsembleSize(runs, p.LearnerBytes(values))
}

// Prepare returns a simulation of some measures. A group has only the main output.
func (p *Predictor) Prepare(values model.Values, measures []string) (model.Simulation, error) {
	var members []model.Simulation
	for _, setup := range p.setups(values, measures) {
		simulation, err := p.grid.Model.Prepare(setup)
		if err != nil || p.shares == nil {
			return simulation, err
		}
		members = append(members, simulation)
	}
	return newAverage(p.shares, members, len(p.subject.People)), nil
}
