package likelihood

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestLogLikelihood(t *testing.T) {
	responses, predictions := []float64{0.1, math.NaN(), 0.7, -0.2}, []float64{0, 99, 1, 0}
	noise := distuv.Normal{Sigma: 0.2}
	person := Responses{Values: responses}
	group := Responses{Values: responses, People: []float64{4, 0, 1, 1}}
	for name, c := range map[string][2]float64{
		"given noise":  {person.LogLikelihood(gaussian(0.04), predictions), noise.LogProb(0.1) + noise.LogProb(0.3) + noise.LogProb(0.2)},
		"a group":      {group.LogLikelihood(gaussian(0.04), predictions), distuv.Normal{Sigma: 0.1}.LogProb(0.1) + noise.LogProb(0.3) + noise.LogProb(0.2)},
		"best noise":   {person.LogLikelihood(Noise{}, predictions), -1.5 * (math.Log(2*math.Pi*0.14/3) + 1)},
		"choices":      {person.LogLikelihood(Noise{categorical: true}, []float64{0.5, 0, 0.2, 1}), math.Log(0.1)},
		"no responses": {Responses{Values: responses[1:2]}.LogLikelihood(Noise{}, predictions), 0},
		"no residual":  {Responses{Values: predictions}.LogLikelihood(Noise{}, predictions), 4 * distuv.Normal{Sigma: 1e-6}.LogProb(0)},
	} {
		if !(math.Abs(c[0]-c[1]) < 1e-12) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func summarise(values []float64) Estimate {
	if len(values) == 1 {
		return EstimateOf(values[0], 1)
	}
	return summarise(values[:len(values)/2]).Merge(summarise(values[len(values)/2:]))
}

func normals(source *rand.Rand, n int, mean, sd float64) []float64 {
	values := make([]float64, n)
	for k := range values {
		values[k] = mean + sd*source.NormFloat64()
	}
	return values
}

func TestAnEstimateIsTheLogOfTheMeanLikelihood(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		values := normals(source, 1+source.IntN(50), 1e4*source.NormFloat64(), math.Pow(10, 5*source.Float64()-2))
		if got, want := summarise(values).LogLikelihood(), floats.LogSumExp(values)-math.Log(float64(len(values))); !(math.Abs(got-want) < 1e-9) {
			t.Fatalf("%v: got %v, want %v", values, got, want)
		}
	}
}

func TestStandardErrorFollowsTheSpreadOverSeeds(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for _, runs := range []int{30, 100, 1000} {
		for _, sd := range []float64{0.05, 1, 3, 10, 100} {
			var estimates, variances []float64
			for range 400 {
				s := summarise(normals(source, runs, 0, sd))
				estimates, variances = append(estimates, s.LogLikelihood()), append(variances, math.Pow(s.StandardError(), 2))
			}
			if ratio := math.Sqrt(stat.Mean(variances, nil)) / stat.StdDev(estimates, nil); !(ratio > 0.85 && ratio < 2) {
				t.Errorf("%d runs that spread by %v: the standard error is %.2f times the spread", runs, sd, ratio)
			}
		}
	}
	if !math.IsNaN(EstimateOf(3, 1).StandardError()) || summarise([]float64{3, 3, 3}).StandardError() != 0 {
		t.Error("one run must give an unknown error, and equal runs none")
	}
}

func TestEnsemblesWeighByTheirRuns(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var pooled Estimate
		var likelihoods, sizes []float64
		for _, value := range normals(source, 2+source.IntN(20), 0, 0.01) {
			size := 1 + source.IntN(256)
			pooled = pooled.Merge(EstimateOf(value, size))
			likelihoods = append(likelihoods, math.Exp(value))
			sizes = append(sizes, float64(size))
		}
		mean, ensembles := stat.Mean(likelihoods, sizes), float64(len(sizes))
		var scatter float64
		for k, size := range sizes {
			gap := size * (likelihoods[k] - mean)
			scatter += gap * gap
		}
		standardError := math.Sqrt(scatter*ensembles/(ensembles-1)) / (mean * floats.Sum(sizes))
		if math.Abs(pooled.LogLikelihood()-math.Log(mean)) > 1e-12 || math.Abs(pooled.StandardError()/standardError-1) > 0.01 {
			t.Fatalf("got %v ± %v, want %v ± %v", pooled.LogLikelihood(), pooled.StandardError(), math.Log(mean), standardError)
		}
	}
}

func TestRefiningEndsAtItsTargetOrItsBudget(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		p := Precision{StandardError: 0.01 + source.Float64()/10, MaxRuns: 1 + source.Int64N(20_000)}
		first, spread := 1+source.IntN(2000), 3*source.Float64()
		e := summarise(normals(source, first, 0, spread))
		for more := p.MoreRuns(e); more > 0; more = p.MoreRuns(e) {
			e = e.Merge(summarise(normals(source, int(more), 0, spread)))
		}
		spent := 3*e.Runs > p.MaxRuns // a step at most trebles the runs
		if e.Runs > max(p.MaxRuns, int64(first)) || !(e.StandardError() <= p.StandardError) && !spent {
			t.Fatalf("%+v ends at %d runs, with an error of %v", p, e.Runs, e.StandardError())
		}
	}
}
