package jobs

import (
	"fmt"

	"coinsweep/model/search"
	"coinsweep/results/span"
)

// A Query is the job of one step toward a row of the fits table. Its Step says which fields it has.
type Query struct {
	Who  Who
	Step Step
	// Points holds lists of parameter values.
	Points [][]float64
	// Runs numbers the runs to do, and Ensemble is the number of runs in each ensemble.
	Runs     span.Range
	Ensemble int64
	// Record asks for the measures that the design stores.
	Record bool

	Neighbourhoods []search.Neighbourhood
	Alternatives   []Alternative
}

// A Step is a kind of query.
type Step uint8

// The steps. The runs of the last three have seeds that no search or sweep has met.
const (
	// Minimise is the whole search of a deterministic model.
	Minimise Step = iota
	// Advise proposes a search's next points in some Neighbourhoods.
	Advise
	// Judge gives each of a search's points a rough score, from one Ensemble. Runs numbers the points.
	Judge
	// Probe finds the parameters whose Alternatives change the output at none of the points.
	Probe
	// Simulate tallies independent runs at one point. Unless the grid is stepped, they give a score and a forecast too.
	Simulate
	// Score tallies the score of one point, and any weighted measures.
	Score
	// Forecast tallies the forecast of a stepped grid at one point.
	Forecast
)

// An Alternative is some of the values that a sweep gives a parameter.
type Alternative struct {
	Param  int
	Values []float64
}

// Who names a subject, or a simulated one with the same schedule and missing responses.
type Who struct {
	Subject int
	// Values is nil for a real subject. Otherwise it has the parameter values at which the
	// Source design made the responses, and Person tells such simulations apart.
	Values []float64
	Source int
	Person int64
}

// Digest identifies the query among those of its fit.
func (q *Query) Digest() [32]byte { return hash("query", fmt.Sprint(*q)) }
