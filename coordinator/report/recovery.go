package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"coinsweep/model/robust"
	"coinsweep/results"
)

// place returns an item's position in a list, after adding it if need be.
func place[T comparable](list *[]T, item T) int {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
	return slices.Index(*list, item)
}

// Recovery returns the tables of model recovery and of parameter recovery.
func Recovery(r results.Reduction) []Table {
	var labels []string
	wins, own, reached := map[[2]string]int64{}, map[string]int{}, map[string]int{}
	for _, m := range r.Models {
		if place(&labels, m.Label); m.Best {
			wins[[2]string{m.Source, m.Label}]++
		}
		if m.Label == m.Source {
			if own[m.Label]++; m.LogLikelihood >= float64(m.Truth)-1e-6 {
				reached[m.Label]++
			}
		}
	}
	rows := [][]string{slices.Concat([]string{"simulated from"}, labels, []string{"fit reached the truth's loglik"})}
	for _, source := range labels {
		row := []string{source}
		for _, label := range labels {
			row = append(row, fmt.Sprint(wins[[2]string{source, label}]))
		}
		rows = append(rows, append(row, fmt.Sprintf("%d of %d", reached[source], own[source])))
	}
	return []Table{{"Model recovery: simulated people, by the label with the lowest BIC", rows}, {"Parameter recovery: true values against fitted ones", describeParameters(r.Parameters)}}
}

func describeParameters(parameters []results.RecoveredParameter) [][]string {
	var names [][2]string
	truths, fitted := map[int][]float64{}, map[int][]float64{}
	for _, p := range parameters {
		k := place(&names, [2]string{p.Label, p.Parameter})
		truths[k], fitted[k] = append(truths[k], p.True), append(fitted[k], p.Fitted)
	}
	rows := [][]string{{"label", "parameter", "median true", "median fitted", "rank correlation", ""}}
	for k, name := range names {
		correlation, verdict := stat.Correlation(ranks(truths[k]), ranks(fitted[k]), nil), ""
		if math.IsNaN(correlation) {
			verdict = "the values do not vary"
		} else if correlation < 0.5 {
			verdict = "poorly recovered"
		}
		rows = append(rows, []string{name[0], name[1], fmt.Sprintf("%.4g", robust.Median(truths[k])), fmt.Sprintf("%.4g", robust.Median(fitted[k])),
			Decimals(correlation, 2), verdict})
	}
	return rows
}

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted, ranks := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for k, value := range values {
		first, _ := slices.BinarySearch(sorted, value)
		beyond, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		ranks[k] = float64(first+beyond) / 2
	}
	return ranks
}
