package search

import "coinsweep/model/fmath"

// A stage is one part of a climb: a screen that finds new starts, if the stage has one, and then some rounds.
type stage struct {
	// The screen scores some points, each on screenRuns draft runs. The best of them become new starts.
	screened, screenRuns, newStarts int
	// Each round scores some points, with at most pointsEach from one start.
	rounds, points, pointsEach int
	// runs is the usual number for a point. It can be multiplied by leastFactor to mostFactor, as the noise demands.
	runs                    int
	leastFactor, mostFactor float64
	// roughness is that of the rounds' scores. Unless it is 0, their runs are drafts.
	roughness float64
	// The most starts that go on falls from firstStarts to lastStarts. A start also ends if it lags the best start by more than lag.
	firstStarts, lastStarts int
	lag                     float64
	// neighbours is the number of observations in a surrogate, and the other two are a Neighbourhood's.
	// Distrust is low at first, because a start that is still far below its neighbours could not see its own slope.
	neighbours            int
	temperature, distrust float64
}

// screenRoughness is that of every screen's scores.
const screenRoughness = 1

var stages = [...]stage{
	{
		screened: 384, screenRuns: 4, newStarts: 14, rounds: 10, points: 64, pointsEach: 20, runs: 6, leastFactor: 1, mostFactor: 1, roughness: 0.9,
		firstStarts: 14, lastStarts: 5, lag: 1000, neighbours: 100, temperature: 1.5, distrust: 0.2,
	},
	{
		screened: 512, screenRuns: 6, newStarts: 6, rounds: 8, points: 44, pointsEach: 20, runs: 12, leastFactor: 1, mostFactor: 1, roughness: 0.7,
		firstStarts: 11, lastStarts: 4, lag: 40, neighbours: 150, temperature: 1.25, distrust: 0.7,
	},
	{
		screened: 256, screenRuns: 6, newStarts: 3, rounds: 6, points: 36, pointsEach: 20, runs: 12, leastFactor: 1, mostFactor: 1, roughness: 0.7,
		firstStarts: 7, lastStarts: 3, lag: 40, neighbours: 150, temperature: 1.25, distrust: 0.7,
	},
	{
		rounds: 9, points: 16, pointsEach: 16, runs: 28, leastFactor: 1, mostFactor: 2, roughness: 0.5,
		firstStarts: 4, lastStarts: 2, lag: 12, neighbours: 200, temperature: 1, distrust: 0.7,
	},
	{
		rounds: 13, points: 10, pointsEach: 10, runs: 32, leastFactor: 0.7, mostFactor: 1.7,
		firstStarts: 3, lastStarts: 2, lag: 5, neighbours: 300, temperature: 0.85, distrust: 0.7,
	},
}

// At the end, two points of each of the last starts are scored on this many times the last stage's runs.
const finalRunsFactor = 4

// stagesFor shares an effort equally between rounds, points and runs. More dimensions get more effort.
func stagesFor(dimensions int, effort float64) []stage {
	const usualDimensions = 7
	each := fmath.Exp(fmath.Log(effort*float64(dimensions)/usualDimensions) / 3)
	list := make([]stage, len(stages))
	for k, s := range stages {
		if s.screened > 0 {
			s.screened = scaled(s.screened, each*each, 8)
			s.screenRuns = scaled(s.screenRuns, each, 2)
			s.newStarts = scaled(s.newStarts, each, 1)
		}
		s.rounds = scaled(s.rounds, each, 1)
		s.points = scaled(s.points, each, 4)
		s.pointsEach = scaled(s.pointsEach, each, 4)
		s.runs = scaled(s.runs, each, 2)
		s.firstStarts = scaled(s.firstStarts, each, 1)
		s.lastStarts = scaled(s.lastStarts, each, 1)
		s.neighbours = min(scaled(s.neighbours, each, s.neighbours), mostObservations)
		list[k] = s
	}
	return list
}

// startsIn returns the most starts that go on in a round.
func (s stage) startsIn(round int) int {
	return s.firstStarts + (s.lastStarts-s.firstStarts)*round/max(s.rounds-1, 1)
}

// runsAt returns the runs for each point, given the noise that the best start has met.
// Noisy scores are too low as well, and would turn the climb away from values that need a rare event.
func (s stage) runsAt(noise float64) int {
	const ordinaryNoise = 1.6
	return scaled(s.runs, max(s.leastFactor, min(noise/ordinaryNoise, s.mostFactor)), 2)
}

// A Load is some scores of one kind.
type Load struct {
	Points, Runs int
	Draft        bool
}

// ClimbLoads lists what Climb asks for at most, if the noise is ordinary.
func ClimbLoads(dimensions int, effort float64) (loads []Load) {
	list := stagesFor(dimensions, effort)
	for _, s := range list {
		loads = append(loads, Load{s.screened, s.screenRuns, true}, Load{s.rounds * s.points, s.runs, s.roughness > 0})
	}
	last := list[len(list)-1]
	return append(loads, Load{2 * last.lastStarts, finalRunsFactor * last.runs, false})
}
