package reducer

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"coinsweep/jobs"
	"coinsweep/jobs/data"
	"coinsweep/model"
	"coinsweep/model/search"
	"coinsweep/results"
)

// The warnings. AtBound is followed by a colon and the parameters' names.
const (
	AtBound        = "at_bound"
	StartsDisagree = "starts_disagree"
	NoLearning     = "no_learning"
	Guessing       = "guessing"
	Opposes        = "opposes"
	Outliers       = "outliers"
	FewResponses   = "few_responses"
	FewRuns        = "few_effective_runs"
	Imprecise      = "imprecise"
	// Only folders from formats 1 and 2 have these two.
	OldScore    = "old_score"
	NotRescored = "not_rescored"
)

// Meanings explains each warning.
var Meanings = map[string]string{
	AtBound:        "a parameter ended at a bound, so the data do not settle it within those",
	StartsDisagree: "no other start came near the best, so a better fit may exist; raise effort under fit",
	NoLearning:     "the responses do not clearly go with the perturbations",
	Guessing:       "by AIC, random guessing explains the choices better",
	Opposes:        "the responses go against the perturbations; check sign under data",
	Outliers:       "a few responses carry much of the residual; see outliers under data",
	FewResponses:   "there are fewer than three responses for each free parameter",
	FewRuns:        "under 5 runs carry the likelihood, so loglik is likely too low; raise max_runs under refine",
	Imprecise:      "the budget was spent before loglik_se reached its target; raise max_runs under refine",
	OldScore:       "an earlier coinsweep made this score, and it may be far too low; run the spec into a new folder",
	NotRescored:    "the best of several noisy scores is likely too high; run the spec into a new folder",
}

// Bounded returns the warning for some parameters, if there are any.
func Bounded(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return []string{AtBound + ": " + strings.Join(names, ", ")}
}

func (f *Fitter) warnings(fit *results.Fit, problem jobs.Problem, values model.Values, ends []search.End, predicted []float64) []string {
	const edge = 0.01
	var bounded []string
	for _, d := range problem.Free() {
		if x := d.Coordinate(values); x < edge || x > 1-edge {
			bounded = append(bounded, values.Info.Params[d.Param].Name)
		}
	}
	warnings := Bounded(bounded)
	warnIf := func(applies bool, warning string) {
		if applies {
			warnings = append(warnings, warning)
		}
	}
	if f.Grid.Exact {
		warnIf(ends[0].Score-ends[len(ends)-1].Score > search.Agreement, StartsDisagree)
	} else {
		warnIf(ends[0].Score-ends[min(1, len(ends)-1)].Score > 5, StartsDisagree)
	}
	if f.Who.Values == nil && f.Subject.Paradigm() == model.Adaptation {
		learning := map[data.Learning]int{}
		for _, member := range f.Subject.Members {
			learning[member.Learning()]++
		}
		warnIf(learning[data.Learns]+learning[data.Opposed] == 0, NoLearning)
		warnIf(learning[data.Opposed] > learning[data.Learns], Opposes)
	}
	if f.Subject.Paradigm() == model.Choices {
		guessing := -float64(fit.N) * math.Log(float64(f.Subject.Schedule[0].Options))
		warnIf(fit.LogLikelihood-guessing < float64(len(fit.Free)), Guessing)
	} else {
		warnIf(fewCarryMuch(f.Subject.Residuals(nil, predicted)), Outliers)
	}
	warnIf(fit.N < 3*len(fit.Free), FewResponses)
	return warnings
}

// fewCarryMuch reports whether the largest one in 50 of the residuals carry
// over a third of the sum of squares. Of Gaussian ones they carry about a seventh.
func fewCarryMuch(residuals []float64) bool {
	const fewest, least = 30, 1e-12
	squares := floats.MulTo(make([]float64, len(residuals)), residuals, residuals)
	slices.Sort(squares)
	total := floats.Sum(squares)
	return len(squares) >= fewest && total > least*float64(len(squares)) && 3*floats.Sum(squares[len(squares)-max(1, len(squares)/50):]) > total
}
