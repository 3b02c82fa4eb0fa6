package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"coinsweep/model/fmath"
)

// population is the number of points in a generation. The better half are the parents of the next.
const population = 12

// A strategy is CMA-ES, with the default rates of Hansen (2016), "The CMA evolution
// strategy: a tutorial". It moves in an unbounded space that is folded into the unit cube.
type strategy struct {
	rates
	rng  *rand.Rand
	mean []float64
	step float64
	// covariance is root², and both are symmetric.
	covariance           *mat.SymDense
	root                 mat.Dense
	stepPath, spreadPath []float64
	// normals holds the draws behind the last generation.
	normals [population][]float64
}

type rates struct {
	weights                                      [population / 2]float64
	parents, stepPath, damping                   float64
	spreadPath, rankOne, rankMany, typicalLength float64
}

func ratesFor(dimensions int) (r rates) {
	for k := range r.weights {
		r.weights[k] = fmath.Log((population + 1) / 2.0 / float64(k+1))
	}
	floats.Scale(1/floats.Sum(r.weights[:]), r.weights[:])
	n, parents := float64(dimensions), 1/floats.Dot(r.weights[:], r.weights[:])
	r.parents, r.stepPath, r.spreadPath = parents, (parents+2)/(n+parents+5), (4+parents/n)/(n+4+2*parents/n)
	r.damping = 1 + 2*max(0, math.Sqrt((parents-1)/(n+1))-1) + r.stepPath
	r.rankOne = 2 / ((n+1.3)*(n+1.3) + parents)
	r.rankMany = min(1-r.rankOne, 2*(parents-1.75+1/parents)/((n+2)*(n+2)+parents))
	r.typicalLength = math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n))
	return r
}

// newStrategy starts at a point, with a standard deviation for each coordinate.
func newStrategy(start Point, spreads []float64, rng *rand.Rand) *strategy {
	n := len(start)
	s := &strategy{rates: ratesFor(n), rng: rng, mean: slices.Clone(start), step: 1,
		covariance: mat.NewSymDense(n, nil), stepPath: make([]float64, n), spreadPath: make([]float64, n)}
	for k, spread := range spreads {
		s.covariance.SetSym(k, k, spread*spread)
	}
	s.takeRoot()
	return s
}

func (s *strategy) takeRoot() {
	var eigen mat.EigenSym
	var axes mat.Dense
	if !eigen.Factorize(s.covariance, true) {
		return // the last root serves
	}
	eigen.VectorsTo(&axes)
	lengths := eigen.Values(nil)
	for k, variance := range lengths {
		lengths[k] = math.Sqrt(max(variance, 0))
	}
	s.root.Product(&axes, mat.NewDiagDense(len(lengths), lengths), axes.T())
	// Steps longer than the cube would only be folded back at random.
	s.step = min(s.step, 0.5/floats.Max(lengths))
}

func (s *strategy) shape(normal []float64) *mat.VecDense {
	var shaped mat.VecDense
	shaped.MulVec(&s.root, mat.NewVecDense(len(normal), normal))
	return &shaped
}

func fold(unbounded []float64) Point {
	x := make(Point, len(unbounded))
	for k, coordinate := range unbounded {
		x[k] = math.Abs(math.Remainder(coordinate, 2))
	}
	return x
}

// ask draws a generation.
func (s *strategy) ask() []Point {
	points := make([]Point, population)
	for k := range points {
		s.normals[k] = make([]float64, len(s.mean))
		for d := range s.normals[k] {
			s.normals[k][d] = s.rng.NormFloat64()
		}
		points[k] = fold(floats.AddScaledTo(make([]float64, len(s.mean)), s.mean, s.step, s.shape(s.normals[k]).RawVector().Data))
	}
	return points
}

// tell moves toward those of the last generation that scored highest.
func (s *strategy) tell(scores []float64) {
	s.covariance.ScaleSym(1-s.rankOne-s.rankMany, s.covariance)
	normal := make([]float64, len(s.mean))
	for rank, k := range ranks(scores)[:len(s.weights)] {
		floats.AddScaled(normal, s.weights[rank], s.normals[k])
		s.covariance.SymRankOne(s.covariance, s.rankMany*s.weights[rank], s.shape(s.normals[k]))
	}
	move := s.shape(normal).RawVector().Data
	floats.AddScaled(s.mean, s.step, move)

	extend := func(path []float64, rate float64, by []float64) {
		floats.Scale(1-rate, path)
		floats.AddScaled(path, math.Sqrt(rate*(2-rate)*s.parents), by)
	}
	extend(s.stepPath, s.rates.stepPath, normal)
	extend(s.spreadPath, s.rates.spreadPath, move)
	s.covariance.SymRankOne(s.covariance, s.rankOne, mat.NewVecDense(len(s.mean), s.spreadPath))
	s.step *= fmath.Exp(s.rates.stepPath / s.damping * (floats.Norm(s.stepPath, 2)/s.typicalLength - 1))
	s.takeRoot()
}
