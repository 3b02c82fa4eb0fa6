// Package robust owns the statistics that a few wild values cannot move.
package robust

import (
	"math"
	"slices"
)

// Median returns the median of at least one value, and sorts the values.
func Median(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// Spread estimates the standard deviation of Gaussian values around zero.
func Spread(values []float64) float64 {
	const medianSize = 0.6745 // of a standard normal value
	sizes := make([]float64, len(values))
	for k, value := range values {
		sizes[k] = math.Abs(value)
	}
	return Median(sizes) / medianSize
}
