package reducer

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"coinsweep/jobs"
	"coinsweep/results"
)

// A doubt holds what is known of the error in one label's summed score.
type doubt struct {
	// largestError and mostRuns are over the label's fits.
	largestError float64
	mostRuns     int64
	// unsureness is Σ se⁴/(ensembles − 1), from which the summed error gets its degrees of freedom (Satterthwaite 1946).
	unsureness float64
	// fewRuns is set if independent runs have left some score too low by an unknown amount.
	// outdated is set if some score is by the method of formats 1 and 2, or was not taken from fresh seeds.
	fewRuns, outdated bool
}

func (d *doubt) add(fit *results.FitRow) {
	d.largestError = max(d.largestError, float64(fit.StandardError))
	d.mostRuns = max(d.mostRuns, fit.Runs)
	if fit.Estimate != nil {
		d.unsureness += math.Pow(float64(fit.StandardError), 4) / float64(fit.Estimate.Ensembles-1)
	}
	d.fewRuns = d.fewRuns || slices.Contains(fit.Warnings, FewRuns)
	d.outdated = d.outdated || slices.Contains(fit.Warnings, OldScore) || slices.Contains(fit.Warnings, NotRescored)
}

// giveVerdicts takes standings in order of BIC. A label is undecided if it could change places with any other label.
func giveVerdicts(standings []results.Standing, doubts map[string]*doubt) {
	// Neighbours come first, so that a label is told of its closest rival.
	for apart := 1; apart < len(standings); apart++ {
		for k := range len(standings) - apart {
			better, worse := &standings[k], &standings[k+apart]
			reason := whyUndecided(better, worse, doubts[better.Label], doubts[worse.Label])
			if reason != "" && better.Doubt == "" {
				better.Doubt = "against " + worse.Label + ": " + reason
			}
			if reason != "" && worse.Doubt == "" {
				worse.Doubt = "against " + better.Label + ": " + reason
			}
		}
	}
}

// whyUndecided returns nothing if the order of two labels is beyond doubt.
//
// The better label must lead by three standard errors of the difference, or by more if few ensembles gave those errors. The logarithm
// of an unbiased estimate is too low by about half its variance, so the lead must also make up the whole variance of the worse label's score.
func whyUndecided(better, worse *results.Standing, betterDoubt, worseDoubt *doubt) string {
	lead := (worse.BIC - better.BIC) / 2
	noise := math.Hypot(better.StandardError, worse.StandardError)
	margin := standardErrorsNeeded(noise, betterDoubt.unsureness+worseDoubt.unsureness)*noise + worse.StandardError*worse.StandardError
	switch {
	case betterDoubt.outdated || worseDoubt.outdated:
		return "an earlier coinsweep made the scores, whose error can be far above loglik_se; run the spec again into a new folder"
	case worseDoubt.fewRuns:
		return fmt.Sprintf("too few runs carry the score of %s, so it may be too low by any amount; raise max_runs under refine, "+
			"or give the model a learner that can be stepped", worse.Label)
	case math.IsNaN(noise):
		return "one run gives no standard error; raise max_runs under refine"
	case lead > margin:
		return ""
	case noise == 0:
		return "their exact scores tie; only other data can part them"
	}

	reason := fmt.Sprintf("their BICs differ by %.1f, and noise in the scores could make up %.1f; ", 2*lead, 2*margin)
	return reason + remedy(lead/margin, max(betterDoubt.largestError, worseDoubt.largestError), max(betterDoubt.mostRuns, worseDoubt.mostRuns))
}

// remedy says how to bring the margin down to some share of its size, given the largest error of a score and the most runs behind one.
func remedy(share, largestError float64, mostRuns int64) string {
	const usualTarget, roughRuns, practicalRuns = 0.5, 20_000, jobs.MaxRuns / 10
	// A standard error falls with the root of the runs. Half of what would just do allows for the lead to move.
	shrinking := share / 2
	target, runs := shrinking*largestError, float64(mostRuns)/(shrinking*shrinking)
	if largestError > 2*usualTarget {
		// Such an error falls much faster than that, and the scores will move, so the first step is to make them precise.
		target, runs = usualTarget, min(max(roughRuns, 4*float64(mostRuns)), jobs.MaxRuns)
	} else if runs > practicalRuns || target < 0.005 {
		return "they are as good as equal, and only more data can part them"
	}
	return fmt.Sprintf("add refine: {se: %s, max_runs: %s} to the spec, and run it again", oneDigit(target, math.Floor), oneDigit(runs, math.Ceil))
}

// standardErrorsNeeded returns the value of Student's t that is as rare as three standard deviations of a Gaussian.
func standardErrorsNeeded(noise, unsureness float64) float64 {
	const gaussian, mostFreedom = 3, 1000
	freedom := math.Pow(noise, 4) / unsureness
	if !(freedom < mostFreedom) {
		return gaussian
	}
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(distuv.UnitNormal.CDF(gaussian))
}

// oneDigit rounds a positive number up or down to one significant digit.
func oneDigit(x float64, round func(float64) float64) string {
	exponent := int(math.Floor(math.Log10(x)))
	unit := math.Pow10(exponent)
	return strconv.FormatFloat(round(x/unit)*unit, 'f', max(0, -exponent), 64)
}
