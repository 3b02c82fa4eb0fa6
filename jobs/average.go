package jobs

import (
	"context"
	"math"
	"strconv"

	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/model/random"
)

// An average simulates each member of a group on a stream of their own. Its output at a place is the mean of theirs.
type average struct {
	shares  []share
	members []model.Simulation
	series  []model.Series
}

// newAverage returns a simulation that is also a model.Learner if the members' simulations are.
func newAverage(shares []share, members []model.Simulation, places int) model.Simulation {
	a := &average{shares, members, []model.Series{model.PerTrial(places)}}
	group := &groupLearner{average: a, done: make([]int, len(members))}
	for _, member := range members {
		learner, ok := member.(model.Learner)
		if !ok {
			return a
		}
		group.learners = append(group.learners, learner)
	}
	return group
}

func memberSeed(seed random.Seed, member int) random.Seed {
	return hash("member", string(seed[:]), strconv.Itoa(member))
}

// Run implements model.Simulation.
func (a *average) Run(ctx context.Context, seed random.Seed) ([]model.Series, error) {
	mean := a.series[0].Values
	clear(mean)
	for k, s := range a.shares {
		series, err := a.members[k].Run(ctx, memberSeed(seed, k))
		if err != nil {
			return nil, err
		}
		for place, t := range s.Trials {
			mean[place] = fmath.MulAdd(s.weights[place], series[0].Values[t], mean[place])
		}
	}
	return a.series, nil
}

// A groupLearner steps all the members of a group from one place to the next. It records no measures.
type groupLearner struct {
	*average
	learners []model.Learner
	// place is the coming place, and done counts each member's trials so far.
	place  int
	done   []int
	stream *random.Stream
	noises []float64
}

// Reset implements model.Learner.
func (g *groupLearner) Reset(ctx context.Context, seed random.Seed) error {
	for k, learner := range g.learners {
		if err := learner.Reset(ctx, memberSeed(seed, k)); err != nil {
			return err
		}
	}
	clear(g.done)
	g.place, g.stream = -1, seed.Stream()
	return g.Advance(g.stream.Normal())
}

// Output implements model.Learner.
func (g *groupLearner) Output() (mean float64) {
	for k, s := range g.shares {
		if g.place < len(s.Trials) {
			mean = fmath.MulAdd(s.weights[g.place], g.learners[k].Output(), mean)
		}
	}
	return mean
}

// trialsToGo counts a member's trials up to the next place. A member who has no next place stops.
func (g *groupLearner) trialsToGo(member int) int {
	if trials := g.shares[member].Trials; g.place+1 < len(trials) {
		return trials[g.place+1] - g.done[member]
	}
	return 0
}

// TakesNoise implements model.Learner. A step of several trials is taken to have noise on some of them.
func (g *groupLearner) TakesNoise() bool {
	for k, learner := range g.learners {
		if trials := g.trialsToGo(k); trials > 1 || trials == 1 && learner.TakesNoise() {
			return true
		}
	}
	return false
}

// Advance implements model.Learner. The noise is the common part of the noises of all M trials in the step.
// Each trial gets noise/√M plus a deviation of its own, and the deviations add up to zero.
// If the noise is standard normal, then the trials' noises are standard normal and independent.
func (g *groupLearner) Advance(noise float64) error {
	g.noises = g.noises[:0]
	var sum float64
	for k := range g.learners {
		for range g.trialsToGo(k) {
			normal := g.stream.Normal()
			g.noises = append(g.noises, normal)
			sum += normal
		}
	}
	trials := float64(len(g.noises))
	shift, next := noise/math.Sqrt(trials)-sum/trials, 0
	for k, learner := range g.learners {
		for range g.trialsToGo(k) {
			if err := learner.Advance(g.noises[next] + shift); err != nil {
				return err
			}
			g.done[k]++
			next++
		}
	}
	g.place++
	return nil
}

// CopyFrom implements model.Learner.
func (g *groupLearner) CopyFrom(source model.Learner) {
	other := source.(*groupLearner)
	for k, learner := range g.learners {
		learner.CopyFrom(other.learners[k])
	}
	copy(g.done, other.done)
	g.place = other.place
}

// Reseed implements model.Learner.
func (g *groupLearner) Reseed(seed random.Seed) {
	for k, learner := range g.learners {
		learner.Reseed(memberSeed(seed, k))
	}
	g.stream = seed.Stream()
}

// Series implements model.Learner.
func (g *groupLearner) Series() []model.Series { return nil }

// Release implements model.Learner.
func (g *groupLearner) Release() {
	for _, learner := range g.learners {
		learner.Release()
	}
}
