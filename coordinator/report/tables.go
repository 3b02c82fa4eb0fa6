package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"coinsweep/coordinator/reducer"
	"coinsweep/results"
)

// A Table is text, for the page or the terminal. Its first row is its header, and without others it is not shown.
type Table struct {
	Title string
	Rows  [][]string
}

// Decimals spells a number that may be unknown.
func Decimals(x float64, places int) string {
	if math.IsNaN(x) {
		return "?"
	}
	return strconv.FormatFloat(x, 'f', places, 64)
}

// brief rounds to three significant digits of a number, or of its distance from 1 where that is small.
func brief(x float64) string {
	digits := 2
	if gap := 1 - x; gap > 1e-9 && gap < 0.1 {
		digits -= int(math.Log10(gap))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits, 64), 64)
	return strconv.FormatFloat(rounded, 'g', 6, 64)
}

// Few lists the first of some names, and counts the rest.
func Few(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Comparison returns its table, if there is one, and a table of the labels whose place is undecided.
func Comparison(r results.Reduction) []Table {
	if len(r.Comparison) == 0 {
		return nil
	}
	rows := [][]string{{"label", "loglik", "se", "aic", "bic", "delta_bic", "best_fitted", "frequency", "protected_exceedance", "place"}}
	undecided := Table{"The comparison is undecided", [][]string{{"label", "verdict"}}}
	for _, s := range r.Comparison {
		verdict := "decided"
		if s.Doubt != "" {
			verdict = "undecided"
			undecided.Rows = append(undecided.Rows, []string{s.Label, s.Verdict()})
		}
		rows = append(rows, []string{s.Label, Decimals(s.LogLikelihood, 1), Decimals(s.StandardError, 1), Decimals(s.AIC, 1), Decimals(s.BIC, 1),
			Decimals(s.DeltaBIC, 1), strconv.Itoa(s.BestFitted), Decimals(s.Frequency, 2), Decimals(s.ProtectedExceedance, 3), verdict})
	}
	title := fmt.Sprintf("Comparison, summed over each label's fits (%d)", r.Comparison[0].Participants)
	if shared := r.Comparison[0].Participants * len(r.Comparison); shared < len(r.Fits) {
		title += fmt.Sprintf("; %d more are left out, because some label lacks that participant", len(r.Fits)-shared)
	}
	return []Table{{title, rows}, undecided}
}

// Warnings returns a table for each kind that some fit has.
func Warnings(fits []results.FitRow) (tables []Table) {
	var kinds, labels []string
	whose := map[[2]string][]string{}
	for _, fit := range fits {
		for _, warning := range fit.Warnings {
			kind, _, _ := strings.Cut(warning, ":")
			place(&kinds, kind)
			place(&labels, fit.Label)
			whose[[2]string{kind, fit.Label}] = append(whose[[2]string{kind, fit.Label}], cmp.Or(fit.Participant, "the participant"))
		}
	}
	slices.Sort(kinds)
	for _, kind := range kinds {
		t := Table{"Warning " + kind + ": " + reducer.Meanings[kind], [][]string{{"label", "for"}}}
		for _, label := range labels {
			if names := whose[[2]string{kind, label}]; names != nil {
				t.Rows = append(t.Rows, []string{label, Few(names)})
			}
		}
		tables = append(tables, t)
	}
	return tables
}
