package random

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"coinsweep/model/vec"
)

const draws = 200_000

// sample draws from all the lanes in turn.
func sample(draw func(s *Streams, i vec.Lane, normal float32) float32) []float64 {
	var s Streams
	s.Start(Seed{1}.Source())
	values := make([]float64, draws)
	for k := range values {
		i := vec.Lane(k % vec.Width)
		normal, _ := s.Normals(i)
		values[k] = float64(draw(&s, i, normal))
	}
	return values
}

// checkDistribution is the Kolmogorov–Smirnov test at a level of 1 in 10,000, and a count of the far tails.
func checkDistribution(t *testing.T, name string, values []float64, cdf func(float64) float64) {
	t.Helper()
	const tail = 5e-4
	var distance, low, high float64
	for k, x := range slices.Sorted(slices.Values(values)) {
		p := cdf(x)
		distance = max(distance, math.Abs(p-(float64(k)+0.5)/draws))
		if p < tail {
			low++
		} else if p > 1-tail {
			high++
		}
	}
	if !(distance*math.Sqrt(draws) < 2.23) {
		t.Errorf("%s: the distribution is off by %.4f", name, distance)
	}
	if want := tail * draws; max(math.Abs(low-want), math.Abs(high-want)) > 4*math.Sqrt(want) {
		t.Errorf("%s: the tails hold %v and %v draws, want about %v", name, low, high, want)
	}
}

func TestUniform(t *testing.T) {
	checkDistribution(t, "uniform", sample(func(s *Streams, i vec.Lane, _ float32) float32 { return s.Uniform(i) }), distuv.UnitUniform.CDF)
	if unit(0) <= 0 || unit(math.MaxUint32) >= 1 {
		t.Error("the interval is not open")
	}
}

func TestNormals(t *testing.T) {
	for name, mix := range map[string][2]float32{"first": {1, 0}, "second": {0, 1}, "sum": {0.6, 0.8}, "difference": {0.8, -0.6}} {
		values := sample(func(s *Streams, i vec.Lane, _ float32) float32 {
			first, second := s.Normals(i)
			return mix[0]*first + mix[1]*second
		})
		checkDistribution(t, name, values, distuv.UnitNormal.CDF)
		// A lag of 1 is the next lane, and a lag of Width is the same lane's next draw.
		for _, lag := range []int{1, vec.Width} {
			if r := stat.Correlation(values[lag:], values[:draws-lag], nil); math.Abs(r) > 4/math.Sqrt(draws) {
				t.Errorf("%s: correlation %.4f at lag %d", name, r, lag)
			}
		}
	}
}

func TestGamma(t *testing.T) {
	for _, shape := range []float32{1, 1.1, 2, 7, 300, 1e5} {
		values := sample(func(s *Streams, i vec.Lane, normal float32) float32 { return s.Gamma(i, shape, normal) })
		checkDistribution(t, fmt.Sprint("shape ", shape), values, distuv.Gamma{Alpha: float64(shape), Beta: 1}.CDF)
	}
}

func TestLogGamma(t *testing.T) {
	for _, shape := range []float64{1e-4, 0.1, 1, 20} {
		values := sample(func(s *Streams, i vec.Lane, normal float32) float32 { return s.LogGamma(i, float32(shape), normal) })
		checkDistribution(t, fmt.Sprint("shape ", shape), values, func(logX float64) float64 {
			if logX < -30 { // the first term of the series
				return math.Exp(shape*logX) / math.Gamma(shape+1)
			}
			return mathext.GammaIncReg(shape, math.Exp(logX))
		})
	}
}

func TestUnitNormal(t *testing.T) {
	for _, c := range [][2]float64{{0.94, 0.001}, {0.8, 0.7}, {0.5, 1000}, {0, 0.1}, {1, 0.3}, {1.2, 0.05}, {-3, 0.15}, {30, 2}} {
		mean, sd := c[0], c[1]
		values := sample(func(s *Streams, i vec.Lane, normal float32) float32 {
			return s.UnitNormal(i, float32(mean), float32(sd), normal)
		})
		// Erfc keeps its accuracy far out in the tail on the side of the interval.
		beyond := func(x float64) float64 { return math.Erfc(math.Copysign(1, 0.5-mean) * (x - mean) / sd / math.Sqrt2) }
		checkDistribution(t, fmt.Sprint(c), values, func(x float64) float64 { return (beyond(0) - beyond(x)) / (beyond(0) - beyond(1)) })
		if slices.Min(values) < 0 || slices.Max(values) >= 1 {
			t.Errorf("%v: a draw is outside [0, 1)", c)
		}
	}
}

func TestUnitNormalEndsWhenAlmostAllIsCutOff(t *testing.T) {
	for _, mean := range []float32{-1e4, 1, 1e4} {
		values := sample(func(s *Streams, i vec.Lane, normal float32) float32 { return s.UnitNormal(i, mean, 1e-10, normal) })
		nearest := float64(vec.Clamp(mean, 0, 1))
		if low, high := slices.Min(values), slices.Max(values); !(low >= 0 && high < 1 && nearest-low < 1e-6 && high-nearest < 1e-6) {
			t.Errorf("mean %v gives draws from %v to %v", mean, low, high)
		}
	}
}
