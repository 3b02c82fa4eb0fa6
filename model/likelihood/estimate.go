package likelihood

import (
	"math"

	"coinsweep/model/fmath"
)

// tail is the most ensembles from which the weight of the likelihoods' tail is judged.
const tail = 3

// An Estimate pools independent ensembles. Ensemble i has n[i] runs and estimates the likelihood as L[i].
// The pooled likelihood is Σ n·L / Σ n, which has no bias either.
//
// The fields are stored with each fit, so that more ensembles can be added later.
type Estimate struct {
	Runs      int64 `json:"runs"`
	Ensembles int64 `json:"ensembles"`
	// Top holds the largest values of ln L in falling order, and then the lowest float64.
	Top [tail + 1]float64 `json:"top"`
	// These are Σ n·L, Σ n²·L², Σ n²·L and Σ n², with each L divided by the largest.
	Sum         float64 `json:"sum"`
	Squares     float64 `json:"squares"`
	Products    float64 `json:"products"`
	SizeSquares float64 `json:"size_squares"`
}

// EstimateOf returns the estimate of one ensemble of some runs.
func EstimateOf(logLikelihood float64, runs int) Estimate {
	const lowest = -math.MaxFloat64 // JSON has no infinity
	n := float64(runs)
	square := float64(n * n)
	return Estimate{
		Runs: int64(runs), Ensembles: 1, Top: [...]float64{logLikelihood, lowest, lowest, lowest},
		Sum: n, Squares: square, Products: square, SizeSquares: square,
	}
}

// Merge pools the ensembles of two estimates. Either may be the zero Estimate.
func (e Estimate) Merge(other Estimate) Estimate {
	if e.Runs == 0 || other.Runs > 0 && other.Top[0] > e.Top[0] {
		e, other = other, e
	}
	if other.Runs == 0 {
		return e
	}
	scale := fmath.Exp(other.Top[0] - e.Top[0])
	merged := Estimate{
		Runs:        e.Runs + other.Runs,
		Ensembles:   e.Ensembles + other.Ensembles,
		Sum:         fmath.MulAdd(other.Sum, scale, e.Sum),
		Squares:     fmath.MulAdd(other.Squares, scale*scale, e.Squares),
		Products:    fmath.MulAdd(other.Products, scale, e.Products),
		SizeSquares: e.SizeSquares + other.SizeSquares,
	}
	left, right := e.Top[:], other.Top[:]
	for k := range merged.Top {
		if left[0] < right[0] {
			left, right = right, left
		}
		merged.Top[k] = left[0]
		left = left[1:]
	}
	return merged
}

// LogLikelihood returns the logarithm of the pooled likelihood.
func (e Estimate) LogLikelihood() float64 { return e.Top[0] + fmath.Log(e.Sum/float64(e.Runs)) }

// EffectiveRuns counts the runs in as many equally likely ensembles as would share the weight as evenly (Kish 1965).
func (e Estimate) EffectiveRuns() float64 {
	return e.Sum * e.Sum / e.Squares * (float64(e.Runs) / float64(e.Ensembles))
}

// StandardError estimates the spread of LogLikelihood over seeds, as d·√(1 + b²). It is NaN for one ensemble.
//
// For K ensembles with the pooled likelihood M, the delta method gives d² = Σ n²·(L − M)² / (Σ n·L)² · K/(K − 1).
// That cannot be much above 1, and is far too small when a few ensembles carry the mean. The result
// then moves with the largest ln L, whose spread is about b, the mean excess of the top few over
// the next (Hill's estimate of the tail). The excess vanishes when many ensembles share the weight.
func (e Estimate) StandardError() float64 {
	if e.Ensembles < 2 {
		return math.NaN()
	}
	mean, ensembles := e.Sum/float64(e.Runs), float64(e.Ensembles)
	scatter := fmath.MulAdd(mean, fmath.MulAdd(mean, e.SizeSquares, float64(-2*e.Products)), e.Squares)
	delta := max(scatter, 0) / (e.Sum * e.Sum) * ensembles / (ensembles - 1)

	few := min(tail, max(1, e.Ensembles/4))
	var excess float64
	for _, top := range e.Top[:few] {
		excess += (top - e.Top[few]) / float64(few)
	}
	return math.Sqrt(delta * fmath.MulAdd(excess, excess, 1))
}
