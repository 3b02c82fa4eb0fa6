package reducer

import (
	"math"
	"strings"
	"testing"

	"coinsweep/model"
	"coinsweep/model/likelihood"
	"coinsweep/results"
)

// scored returns one person's fit without free parameters.
func scored(label string, logLikelihood, standardError float64, ensembles int64, warnings ...string) results.FitRow {
	fit := results.Fit{FitKey: results.FitKey{Label: label}, N: 100, Runs: 1000, Warnings: warnings,
		LogLikelihood: logLikelihood, StandardError: results.Optional(standardError)}
	if ensembles > 0 {
		fit.Estimate = &likelihood.Estimate{Ensembles: ensembles}
	}
	return results.FitRow{Fit: fit, Values: model.Values{Info: &model.Info{}}}
}

func TestAVerdictNeedsALeadBeyondTheNoise(t *testing.T) {
	exact := scored("exact", 0, 0, 0)
	for name, c := range map[string]struct {
		other results.FitRow
		want  string
	}{
		"another exact score":        {scored("other", 1e-6, 0, 0), "decided"},
		"an exact tie":               {scored("other", 0, 0, 0), "undecided against other: their exact scores tie"},
		"a clear lead":               {scored("other", 2, 0.5, 100), "decided"},
		"a slim lead":                {scored("other", 1, 0.5, 100), "undecided against other: their BICs differ by 2.0, and noise in the scores could make up 3.1; add refine: {se: 0.1, max_runs: 10000}"},
		"the same lead, from few":    {scored("other", 2, 0.5, 4), "undecided"},
		"a hair's lead":              {scored("other", 0.001, 0.5, 100), "undecided against other: their BICs differ by 0.0, and noise in the scores could make up 3.1; they are as good as equal"},
		"a noisy winner":             {scored("other", 20, 4, 100), "decided"},
		"a noisy loser, who is low":  {scored("other", -20, 4, 100), "undecided against other: their BICs differ by 40.0, and noise in the scores could make up 56.6; add refine: {se: 0.5, max_runs: 20000}"},
		"a winner with few runs":     {scored("other", 20, 1, 1000, FewRuns), "decided"},
		"a loser with few runs":      {scored("other", -200, 1, 1000, FewRuns), "undecided against other: too few runs"},
		"one run":                    {scored("other", 200, math.NaN(), 1), "undecided against other: one run"},
		"a score of an older method": {scored("other", -200, 1, 0, OldScore), "undecided against other: an earlier coinsweep"},
	} {
		standings := Compare([]results.FitRow{exact, c.other})
		for _, s := range standings {
			if s.Label == "exact" && !strings.HasPrefix(s.Verdict(), c.want) || (s.Doubt == "") != (c.want == "decided") {
				t.Errorf("%s: %s is %q, want %q", name, s.Label, s.Verdict(), c.want)
			}
		}
	}
}

func TestADoubtConcernsOnlyTheLabelsThatCouldChangePlaces(t *testing.T) {
	standings := Compare([]results.FitRow{scored("a", 100, 0.5, 100), scored("b", 0, 0, 0), scored("c", -1, 0, 0), scored("d", -2, 1, 100)})
	for k, want := range []string{"decided", "undecided against d", "undecided against d", "undecided against c"} {
		if !strings.HasPrefix(standings[k].Verdict(), want) {
			t.Errorf("%s is %q, want %q", standings[k].Label, standings[k].Verdict(), want)
		}
	}
}
