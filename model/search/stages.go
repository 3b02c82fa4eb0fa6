package search

import "coinsweep/model/fmath"

// A stage is one part of a climb: a screen that finds new starts, if the stage has one, and then some rounds.
type stage struct {
	// The screen scores some points, each on screenRuns draft runs. The best of them become new starts.
	screened, screenRuns, newStarts int
	// Each round scores some points, each on some runs.
	rounds, points, runs int
	// roughness is that of the rounds' scores. Unless it is 0, their runs are drafts.
	roughness float64
	// The most starts that go on falls from firstStarts to lastStarts. A start also ends if it lags the best start by more than lag.
	firstStarts, lastStarts int
	lag                     float64
	// neighbours is the number of observations in a surrogate, and temperature is a Neighbourhood's.
	neighbours  int
	temperature float64
}

// screenRoughness is that of every screen's scores.
const screenRoughness = 1

var stages = [...]stage{
	{screened: 384, screenRuns: 4, newStarts: 14, rounds: 10, points: 64, runs: 6, roughness: 0.9, firstStarts: 14, lastStarts: 5, lag: 1000, neighbours: 100, temperature: 1.5},
	{screened: 512, screenRuns: 6, newStarts: 6, rounds: 8, points: 44, runs: 12, roughness: 0.7, firstStarts: 11, lastStarts: 4, lag: 40, neighbours: 150, temperature: 1.25},
	{screened: 256, screenRuns: 6, newStarts: 3, rounds: 7, points: 36, runs: 12, roughness: 0.7, firstStarts: 7, lastStarts: 4, lag: 40, neighbours: 150, temperature: 1.25},
	{rounds: 6, points: 20, runs: 24, roughness: 0.6, firstStarts: 4, lastStarts: 3, lag: 15, neighbours: 200, temperature: 1},
	{rounds: 10, points: 13, runs: 32, firstStarts: 3, lastStarts: 2, lag: 6, neighbours: 300, temperature: 0.85},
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

// A Load is some scores of one kind.
type Load struct {
	Points, Runs int
	Draft        bool
}

// ClimbLoads lists the most that Climb asks for.
func ClimbLoads(dimensions int, effort float64) (loads []Load) {
	list := stagesFor(dimensions, effort)
	for _, s := range list {
		loads = append(loads, Load{s.screened, s.screenRuns, true}, Load{s.rounds * s.points, s.runs, s.roughness > 0})
	}
	last := list[len(list)-1]
	return append(loads, Load{2 * last.lastStarts, finalRunsFactor * last.runs, false})
}
