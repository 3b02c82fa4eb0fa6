package likelihood

import "math/bits"

// FewEffectiveRuns is the number below which independent runs can give a score that is too low by any amount.
const FewEffectiveRuns = 5

// A Precision says how far to refine a score.
type Precision struct {
	// StandardError is the target.
	StandardError float64 `json:"se"`
	// MaxRuns is the budget for one score.
	MaxRuns int64 `json:"max_runs"`
}

// Reached reports whether an estimate's standard error is at the target, and can be believed.
//
// A few ensembles can agree by all missing the same rare event. So the standard error of
// few runs must be lower than the target, in proportion to their number.
func (p Precision) Reached(e Estimate) bool {
	const manyRuns = 3000
	caution := min(1, float64(e.Runs)/manyRuns)
	return e.EffectiveRuns() >= FewEffectiveRuns && e.StandardError() <= p.StandardError*caution
}

// MoreRuns returns the number of runs to add to an estimate next, or 0 if it is finished.
// The size of a step depends only on the runs so far, so refining in two goes gives the same bits as in one.
func (p Precision) MoreRuns(e Estimate) int64 {
	const usualStep = 1024
	step := min(powerOfTwoBelow(2*e.Runs-1), max(usualStep, powerOfTwoBelow(e.Runs/4)))
	if p.Reached(e) || e.Runs+step > p.MaxRuns {
		return 0
	}
	return step
}

// powerOfTwoBelow returns the largest power of two that is at most n, or else 1.
func powerOfTwoBelow(n int64) int64 { return 1 << (bits.Len64(uint64(max(n, 1))) - 1) }

// mostLearners is the size of the largest ensemble whose learners fit in a job's memory, at the peak of their number.
func mostLearners(learnerBytes int) int64 {
	const mostBytes, largest = 768 << 20, 256
	return min(largest, powerOfTwoBelow(int64(mostBytes/(mostGrowth*max(learnerBytes, 1)))))
}

// EnsembleSize returns the size of the ensembles in which to spend some runs. The last ensemble may be smaller.
// Large ensembles are the more exact, but the standard error needs at least four. The size is a power of two.
func EnsembleSize(runs int64, learnerBytes int) int64 {
	const leastEnsembles = 4
	return min(powerOfTwoBelow(runs/leastEnsembles), mostLearners(learnerBytes))
}

// LargestEnsemble returns the most of some runs that one ensemble can hold.
func LargestEnsemble(runs int64, learnerBytes int) int64 {
	return min(runs, mostLearners(learnerBytes))
}

// ForecastSize returns the size of the ensembles in which to spend a forecast's runs. Those ensembles never grow, so they can start larger.
func ForecastSize(learnerBytes int) int64 { return mostGrowth * mostLearners(learnerBytes) }
