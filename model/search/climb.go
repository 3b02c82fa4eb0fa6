package search

import (
	"cmp"
	"math"
	"slices"

	"coinsweep/model/fmath"
	"coinsweep/model/random"
)

// A Round is some points to score.
type Round struct {
	Points []Point
	// First numbers the first point among all the points of a climb. Each point needs random numbers of its own.
	First int64
	// Runs is the number to spend on each point. Draft allows cheaper and rougher runs.
	Runs  int
	Draft bool
}

// Workers do the slow parts of a climb.
type Workers interface {
	// Score returns a noisy score for each point, or NaN. Higher is better.
	Score(Round) ([]float64, error)
	// Advise returns the advice of each neighbourhood.
	Advise([]Neighbourhood) ([]Advice, error)
}

// A start is one attempt on a peak.
type start struct {
	Advice
	// joined is set once another start has come to the same place.
	joined bool
}

type climb struct {
	workers Workers
	guess   Point
	seed    random.Seed
	stream  *random.Stream
	// observations holds every score so far. The starts share them.
	observations []Observation
	// starts has the best first, and lastEnded is the latest start to be given up.
	starts    []start
	lastEnded *start
}

// Climb maximises a noisy score. A coordinate of guess that is not NaN is known roughly.
//
// It screens the cube, and starts from the best points that lie apart. In each round, every start fits a Gaussian
// process to the scores near it, and proposes more points. Starts that meet are merged, starts that lag are given up,
// and later screens add new ones. The last stages spend their more exact scores on a few peaks. The use of several
// local surrogates follows Eriksson et al. (2019), "Scalable global optimization via local Bayesian optimization".
//
// Climb returns the best peak, and then the end of the start that came nearest to it, if there was another start.
func Climb(guess Point, effort float64, seed random.Seed, workers Workers) ([]End, error) {
	c := &climb{workers: workers, guess: guess, seed: seed, stream: seed.Stream()}
	stages := stagesFor(len(guess), effort)
	for _, s := range stages {
		if s.screened > 0 {
			if err := c.screen(s); err != nil {
				return nil, err
			}
		}
		for round := range s.rounds {
			if err := c.round(s, s.startsIn(round)); err != nil {
				return nil, err
			}
		}
	}
	return c.finish(stages[len(stages)-1])
}

// newSeed returns a different seed on each call.
func (c *climb) newSeed() random.Seed {
	c.seed = c.seed.For("next")
	return c.seed
}

func (c *climb) round(s stage, starts int) error {
	// The starts that go on may take twice their share of the points, in place of the starts that end.
	proposals := min(2*s.points/min(starts, len(c.starts))+1, s.pointsEach)
	if err := c.consult(s, proposals, starts); err != nil {
		return err
	}
	_, err := c.observe(c.choosePoints(s), s.runsAt(fmath.Exp(c.starts[0].Kernel.LogNoise)), s.roughness)
	return err
}

// hopeless stands for a score that is not a number.
const hopeless = -1e300

// observe scores some points, and keeps the scores for the surrogates.
func (c *climb) observe(points []Point, runs int, roughness float64) ([]float64, error) {
	scores, err := c.workers.Score(Round{Points: points, First: int64(len(c.observations)), Runs: runs, Draft: roughness > 0})
	for k := range scores {
		if !(scores[k] > hopeless) {
			scores[k] = hopeless
		}
		c.observations = append(c.observations, Observation{points[k], roughness, runs, scores[k]})
	}
	return scores, err
}

// consult gets new advice for every start, and keeps some of the starts.
func (c *climb) consult(s stage, proposals, keep int) error {
	roughness := c.observations[len(c.observations)-1].Roughness
	neighbourhoods := make([]Neighbourhood, len(c.starts))
	for k, start := range c.starts {
		neighbourhoods[k] = Neighbourhood{
			Centre: start.Centre, Kernel: start.Kernel, Observations: c.nearest(start, roughness, s.neighbours),
			Roughness: roughness, Distrust: s.distrust, Proposals: proposals, Temperature: s.temperature, Seed: c.newSeed(),
		}
	}
	advice, err := c.workers.Advise(neighbourhoods)
	if err != nil {
		return err
	}
	for k := range c.starts {
		c.starts[k].Advice = advice[k]
	}
	c.thin(keep, s.lag)
	return nil
}

// nearest returns the observations that are closest to a start. Rough observations count as further away.
func (c *climb) nearest(from start, roughness float64, n int) []Observation {
	m := from.Kernel.metric()
	centre, nearness := m.place(from.Centre, 0), make([]float64, len(c.observations))
	for k, o := range c.observations {
		nearness[k] = -(squaredDistance(centre, m.place(o.Point, 0)) + 0.01) * fmath.MulAdd(3, max(o.Roughness-roughness, 0), 1)
	}
	var near []Observation
	for _, k := range ranks(nearness)[:min(n, len(nearness))] {
		near = append(near, c.observations[k])
	}
	return near
}

// thin merges the starts that have met, and keeps at most some of the best.
func (c *climb) thin(keep int, lag float64) {
	const meeting = 0.8 // lengths
	slices.SortStableFunc(c.starts, func(a, b start) int { return cmp.Compare(b.Score, a.Score) })
	kept := []start{c.starts[0]}
	var ended []start
	for _, s := range c.starts[1:] {
		met := slices.IndexFunc(kept, func(better start) bool {
			return better.Kernel.metric().lengthsApart(better.Centre, s.Centre) < meeting*meeting
		})
		switch {
		case met >= 0:
			kept[met].joined = true
		case len(kept) < keep && s.Score > kept[0].Score-lag:
			kept = append(kept, s)
		default:
			ended = append(ended, s)
		}
	}
	c.starts = kept
	if len(ended) > 0 {
		// Scores rise from round to round, so only the distance behind the best start means anything later.
		c.lastEnded = &ended[0]
		c.lastEnded.Score -= kept[0].Score
	}
}

// choosePoints takes a round's points from the starts' proposals. While scores are cheap, a few
// points leap along one coordinate, because a higher peak often lies across a valley in just one parameter.
func (c *climb) choosePoints(s stage) (points []Point) {
	const leapShare = 0.15
	for k, start := range c.starts {
		share := (s.points + len(c.starts) - 1 - k) / len(c.starts)
		for _, x := range start.Proposals[:min(share, len(start.Proposals))] {
			if d := c.stream.Below(len(x)); s.roughness > 0 && c.stream.Chance(leapShare) && math.IsNaN(c.guess[d]) {
				x[d] = c.stream.Uniform()
			}
			points = append(points, x)
		}
	}
	return points
}

// finish chooses between the last starts' peaks and their best observed points. A surrogate's peak can lie
// just beyond a cliff, so each candidate is scored once more, and that score counts as much as the surrogate's.
func (c *climb) finish(last stage) ([]End, error) {
	if err := c.consult(last, 0, last.lastStarts); err != nil {
		return nil, err
	}
	var candidates []Point
	for _, s := range c.starts {
		candidates = append(candidates, s.Proposals[0], s.Centre)
	}
	scores, err := c.observe(candidates, finalRunsFactor*last.runs, last.roughness)
	if err != nil {
		return nil, err
	}
	for k := range c.starts {
		s := &c.starts[k]
		atPeak, atCentre := scores[2*k], scores[2*k+1]
		if atPeak >= atCentre {
			s.Centre = s.Proposals[0]
		}
		s.Score = (s.Score + max(atPeak, atCentre)) / 2
	}
	c.thin(1, last.lag)

	best := End{c.starts[0].Centre, c.starts[0].Score}
	if best.Score < hopeless/4 {
		best.Score = math.NaN()
	}
	switch {
	case c.starts[0].joined:
		return []End{best, best}, nil
	case c.lastEnded != nil:
		return []End{best, {c.lastEnded.Centre, best.Score + c.lastEnded.Score}}, nil
	}
	return []End{best}, nil
}
