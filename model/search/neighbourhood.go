package search

import (
	"math"
	"slices"

	"coinsweep/model/fmath"
	"coinsweep/model/random"
)

// A Neighbourhood is all that one start of a climb knows. Advise turns it into the start's next points, on any worker.
type Neighbourhood struct {
	Centre       Point
	Kernel       Kernel
	Observations []Observation
	// Roughness is that of the latest scores. The surrogate is asked about such scores, and not about kinds that it has not seen.
	Roughness float64
	// Distrust says how much less the surrogate trusts low scores than high scores.
	Distrust float64
	// Proposals is the number of points to propose. If it is 0, the climb is over, and the one proposal is the surrogate's peak.
	Proposals int
	// Proposals are drawn from exp(height/Temperature).
	Temperature float64
	Seed        random.Seed
}

// Advice is what a start should do next.
type Advice struct {
	// Centre is the best point known, and Score is its expected score.
	Centre Point
	Score  float64
	Kernel Kernel
	// Proposals has the most promising first.
	Proposals []Point
}

// Limits of a neighbourhood, above what any effort asks for.
const (
	mostObservations = 600
	mostProposals    = 1000
)

// Valid reports whether a climb in some dimensions could have made the neighbourhood.
func (n *Neighbourhood) Valid(dimensions int) bool {
	misshapen := func(o Observation) bool { return len(o.Point) != dimensions }
	return len(n.Centre) == dimensions && len(n.Kernel.LogLengths) == dimensions && len(n.Kernel.Shears) == shearAt(dimensions, 0) &&
		len(n.Observations) > 0 && len(n.Observations) <= mostObservations && !slices.ContainsFunc(n.Observations, misshapen) &&
		n.Proposals >= 0 && n.Proposals <= mostProposals
}

// An explorer looks for high places on a surrogate.
type explorer struct {
	*surrogate
	roughness float64
	stream    *random.Stream
}

func (e explorer) place(x Point) []float64 { return e.metric.place(x, e.roughness) }

// Advise fits a surrogate to the observations, moves the centre to the best of them, and proposes points around it.
func (n *Neighbourhood) Advise() Advice {
	e := explorer{newSurrogate(n.Observations, n.Kernel, n.Distrust), n.Roughness, n.Seed.Stream()}
	e.tune()
	advice := Advice{Centre: e.bestObserved(n.Centre), Kernel: e.kernel}
	if n.Proposals == 0 {
		advice.Proposals = []Point{e.peak(advice.Centre)}
	} else {
		advice.Proposals = e.propose(advice.Centre, n)
	}
	advice.Score = e.scoreOf(e.height(e.place(advice.Centre)))
	return advice
}

// bestObserved returns the highest of the observed points near a centre. Going further would leave the start's own peak.
func (e explorer) bestObserved(centre Point) Point {
	const mostLengths = 1.5
	best, highest := centre, math.Inf(-1)
	for _, o := range e.observations {
		if e.metric.lengthsApart(centre, o.Point) > mostLengths*mostLengths {
			continue
		}
		if height := e.height(e.place(o.Point)); height > highest {
			best, highest = o.Point, height
		}
	}
	return best
}

// propose draws candidates from the tempered surrogate, and prefers those that may be high and are little known.
func (e explorer) propose(centre Point, n *Neighbourhood) []Point {
	const leastCandidates, steps, apart = 16, 25, 0.07
	candidates := e.around(centre, max(leastCandidates, 3*n.Proposals/2))
	promises := e.wander(candidates, centre, n.Temperature, steps)
	for k, x := range candidates {
		promises[k] += e.uncertainty(e.place(x))
	}
	return leaders(candidates, promises, n.Proposals, apart)
}

// peak anneals to the top of the surrogate, and shuns a top that rests on few observations.
func (e explorer) peak(centre Point) Point {
	const walkers = 24
	candidates := e.around(centre, walkers)
	e.wander(candidates, centre, 0.3, 30)
	heights := e.wander(candidates, centre, 0.05, 60)
	for k, x := range candidates {
		heights[k] = fmath.MulAdd(-0.5, e.uncertainty(e.place(x)), heights[k])
	}
	return candidates[ranks(heights)[0]]
}

// reach is the most lengths that a proposal may lie from its centre.
const reach = 0.8

// around scatters points close to a centre.
func (e explorer) around(centre Point, n int) []Point {
	points := make([]Point, n)
	for k := range points {
		points[k] = make(Point, len(centre))
		for d := range centre {
			points[k][d] = max(0, min(fmath.MulAdd(reach/4*e.kernel.width(d), e.stream.Between(-1, 1), centre[d]), 1))
		}
	}
	return points
}

// wander moves some walkers by the Metropolis rule, toward the distribution exp(height/temperature). It returns their heights.
func (e explorer) wander(walkers []Point, centre Point, temperature float64, steps int) []float64 {
	middle, heights := e.place(centre), make([]float64, len(walkers))
	for k, x := range walkers {
		heights[k] = e.height(e.place(x))
	}
	withinReach := func(a, b float64) bool { return 2*math.Abs(a-b) <= reach }
	for range steps {
		for k := range walkers {
			next := e.step(walkers[k], walkers)
			place := e.place(next)
			if !slices.EqualFunc(place, middle, withinReach) {
				continue
			}
			if height := e.height(place); height-heights[k] > temperature*fmath.Log(e.stream.Uniform()) {
				walkers[k], heights[k] = next, height
			}
		}
	}
	return heights
}

// step moves a point along one coordinate, or along the line between two walkers (ter Braak 2006), which follows ridges.
func (e explorer) step(x Point, walkers []Point) Point {
	const oneCoordinate, tremor = 0.3, 0.005
	next, size := slices.Clone(x), e.stream.Uniform()
	if e.stream.Chance(oneCoordinate) {
		d := e.stream.Below(len(x))
		next[d] = fmath.MulAdd(size*e.kernel.width(d), e.stream.Normal(), x[d])
		return fold(next)
	}
	a, b := walkers[e.stream.Below(len(walkers))], walkers[e.stream.Below(len(walkers))]
	for d := range next {
		next[d] += fmath.MulAdd(size*size, a[d]-b[d], e.stream.Between(-tremor, tremor))
	}
	return fold(next)
}
