package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"coinsweep/model"
	"coinsweep/model/all"
	"coinsweep/model/random"
)

func TestSpacesKeepBoundsAndOrder(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for _, m := range all.Models() {
		for range 200 {
			var free []Dimension
			for k, p := range m.Info().Params {
				if p.Fit != nil && source.IntN(3) > 0 {
					free = append(free, Dimension{k, *p.Fit})
				}
			}
			space, x := NewSpace(m.Info().Defaults(), free), make(Point, len(free))
			for k := range x {
				x[k] = max(0, min(1.4*source.Float64()-0.2, 1))
			}
			values := space.Values(x)
			for k, d := range space.Dimensions {
				p, value := m.Info().Params[d.Param], values.List[d.Param]
				if value < max(p.Min, p.Fit.Low) || value > min(p.Max, p.Fit.High) || d.given(values).High > d.Low && math.Abs(d.Coordinate(values)-x[k]) > 1e-6 {
					t.Fatalf("%s is %v at %v, and back at %v", p.Name, value, x[k], d.Coordinate(values))
				}
			}
			for k, p := range m.Info().Params {
				if p.Fit != nil && p.Fit.AtMost != "" && values.List[k] > values.Get(p.Fit.AtMost) {
					t.Fatalf("%v is out of order", values.Changed())
				}
			}
		}
	}
}

func TestLogitReachesItsEnds(t *testing.T) {
	info := &model.Info{Params: []model.Param{{Name: "share"}}}
	space := NewSpace(info.Defaults(), []Dimension{{0, model.Fit{High: 1, Scale: model.Logit}}})
	for x, want := range map[float64]float64{0: 0, 0.5: 0.5, 0.75: 0.99, 1: 1} {
		if got := space.Values(Point{x}).List[0]; math.Abs(got-want) > 0.001*want {
			t.Errorf("%v gives %v, want %v", x, got, want)
		}
	}
}

func TestLeastSquaresFindsANarrowMinimumBesideABroadOne(t *testing.T) {
	for seed := range uint64(10) {
		narrow := Point{0.8, 1, 0.15}
		ends := LeastSquares(3, 2, 1, rand.New(rand.NewPCG(seed, 1)), func(x Point, into []float64) {
			into[0], into[1] = min(1+floats.Distance(x, Point{0.3, 0.4, 0.6}, 2), 6*floats.Distance(x, narrow, 2)), 0.5
			if x[0] < 0.1 {
				into[0] = math.NaN()
			}
		}, func(squares float64) float64 { return -math.Log(squares) })
		if !floats.EqualApprox(ends[0].Point, narrow, 1e-3) {
			t.Errorf("seed %d ends at %v", seed, ends)
		}
	}
}

// A landscape scores points with noise, and counts its runs.
type landscape struct {
	*testing.T
	height func(Point) float64
	noise  *rand.Rand
	next   int64
	spent  map[bool]int
}

func (l *landscape) Score(round Round) (scores []float64, _ error) {
	if round.First != l.next {
		l.Errorf("a round starts at point %d, want %d", round.First, l.next)
	}
	l.next += int64(len(round.Points))
	l.spent[round.Draft] += round.Runs * len(round.Points)
	for _, x := range round.Points {
		scores = append(scores, l.height(x)+5*l.noise.NormFloat64()/math.Sqrt(float64(round.Runs)))
	}
	return scores, nil
}

func (l *landscape) Advise(neighbourhoods []Neighbourhood) (advice []Advice, _ error) {
	for _, n := range neighbourhoods {
		if !n.Valid(len(n.Centre)) {
			l.Error("a worker would refuse a neighbourhood")
		}
		advice = append(advice, n.Advise())
	}
	return advice, nil
}

// The lesser peak is far broader. Every climb must reach the top of a peak, and most must find the higher one.
func TestAClimbFindsANarrowRidgeThroughNoiseWithinItsBudget(t *testing.T) {
	peak, lesser := Point{0.2, 0.7, 0, 0.5, 0.9}, Point{0.8, 0.2, 0.6, 0.5, 0.3}
	height := func(x Point) float64 {
		if x[2] > 0.9 {
			return math.NaN()
		}
		ridge := 4 * (x[0] + x[1] - peak[0] - peak[1])
		return max(-200*(math.Pow(floats.Distance(x, peak, 2), 2)+ridge*ridge), -8-100*math.Pow(floats.Distance(x, lesser, 2), 2))
	}
	found := 0
	for k, effort := range []float64{0.5, 1, 1, 1, 1, 1, 1, 2} {
		l := &landscape{T: t, height: height, noise: rand.New(rand.NewPCG(uint64(k), 2)), spent: map[bool]int{}}
		ends, err := Climb(Point{math.NaN(), math.NaN(), math.NaN(), 0.45, math.NaN()}, effort, random.Seed{byte(k)}, l)
		if err != nil {
			t.Fatal(err)
		}
		reached, top := height(ends[0].Point), height(lesser)
		if reached > top {
			found, top = found+1, height(peak)
		}
		if reached < top-0.7 || math.Abs(ends[0].Score-top) > 1.5 {
			t.Errorf("effort %v: ended at %v, which has the height %v", effort, ends, reached)
		}
		for _, load := range ClimbLoads(len(peak), effort) {
			l.spent[load.Draft] -= 2 * load.Points * load.Runs // noise can double the runs
		}
		if l.spent[true] > 0 || l.spent[false] > 0 {
			t.Errorf("effort %v: the runs beyond the budget are %v", effort, l.spent)
		}
	}
	if found < 5 {
		t.Errorf("%d of 8 climbs found the higher peak", found)
	}
}

func TestAClimbEndsOnFlatAndHopelessGround(t *testing.T) {
	for _, height := range []float64{3, math.NaN(), math.Inf(-1)} {
		for dimensions := 1; dimensions <= MaxDimensions; dimensions += 10 {
			l := &landscape{T: t, height: func(Point) float64 { return height }, noise: rand.New(rand.NewPCG(1, 2)), spent: map[bool]int{}}
			ends, err := Climb(slices.Repeat(Point{math.NaN()}, dimensions), 0.001, random.Seed{}, l)
			if err != nil || math.IsNaN(ends[0].Score) == (height == 3) || floats.HasNaN(ends[0].Point) {
				t.Errorf("a height of %v in %d dimensions ends at %v, %v", height, dimensions, ends, err)
			}
		}
	}
}

func TestTheKernelsGradientIsThatOfItsPosterior(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	var observations []Observation
	for _, x := range scatter(40, 3, source) {
		observations = append(observations, Observation{x, source.Float64(), 12, -30*(x[0]-x[1])*(x[0]-x[1]) + source.NormFloat64()})
	}
	// At the usual kernel the priors are flat, which leaves the marginal likelihood.
	s := newSurrogate(observations, newKernel(3), 0.5)
	logLikelihood := func() (sum float64) {
		s.condition()
		for i, height := range s.heights {
			sum -= (height-s.floor)*s.weights[i]/2 + math.Log(s.factor[i][i])
		}
		return sum
	}
	gradient, before := s.gradient(), logLikelihood()
	for k, setting := range s.kernel.settings() {
		const nudge = 1e-6
		*setting += nudge
		if got, want := *gradient.settings()[k], (logLikelihood()-before)/nudge; math.Abs(got-want) > 1e-3 {
			t.Errorf("setting %d has the slope %v, want %v", k, got, want)
		}
		*setting -= nudge
	}
}
