package jobs

import (
	"time"

	"coinsweep/model"
	"coinsweep/model/fmath"
	"coinsweep/results/span"
)

// Cost is an estimate of some work.
type Cost struct {
	Seconds, Runs float64
	// Rows counts those of the trials, runs and scores tables, and Bytes what all tables take.
	Rows, Bytes float64
}

// Plus returns the cost of c and n times other.
func (c Cost) Plus(n float64, other Cost) Cost {
	add := func(a, b float64) float64 { return fmath.MulAdd(n, b, a) }
	return Cost{add(c.Seconds, other.Seconds), add(c.Runs, other.Runs), add(c.Rows, other.Rows), add(c.Bytes, other.Bytes)}
}

// costs returns what each of a cohort's runs costs, and what the cohort costs besides.
func (g *Grid) costs(values model.Values, cohort *Cohort) (perRun, once Cost) {
	const perRow, perScore, perCohort = 300 * time.Nanosecond, 2 * time.Nanosecond, 3 * time.Microsecond
	estimate := g.Model.Estimate(g.Setup(values, cohort))
	members, cells := float64(len(cohort.Members)), float64(estimate.Cells)
	row := func(bytes float64) Cost { return Cost{Seconds: perRow.Seconds(), Rows: 1, Bytes: bytes} }
	numbers := row(17)
	if g.Runs == 1 {
		numbers = row(9) // without a spread
	}

	perRun, once = Cost{Seconds: estimate.Time.Seconds(), Runs: 1}, Cost{Seconds: perCohort.Seconds()}
	if cohort.Ensembles {
		perRun.Seconds *= ensembleOverhead
	} else {
		rows := members * cells * float64(len(g.Record))
		once = once.Plus(rows, numbers)
		if g.storeRuns {
			perRun = perRun.Plus(rows, row(9))
		}
	}
	if g.Scores(cohort) {
		perRun = perRun.Plus(members*float64(len(cohort.Schedule)+2*estimate.Cells*len(g.Weighted)), Cost{Seconds: perScore.Seconds()})
		once = once.Plus(members*float64(1+estimate.Cells*len(g.Weighted)), numbers)
	}
	return perRun, once
}

// ensembleOverhead is the cost of a run in an ensemble against an independent run. It pays for the pilot and for copying.
const ensembleOverhead = 1.4

// Cost estimates a part of one point.
func (g *Grid) Cost(point int64, part Part) Cost {
	var total Cost
	values := g.Values(point)
	for c := part.Cohorts.From; c < part.Cohorts.To; c++ {
		perRun, once := g.costs(values, &g.Cohorts(point)[c])
		total = total.Plus(float64(part.Runs.Len()), perRun).Plus(float64(part.Runs.Len())/float64(g.Runs), once)
	}
	return total
}

// LeastRows returns those of the first point's largest job, when it is cut as finely as can be.
func (g *Grid) LeastRows() (rows float64) {
	values, cohorts := g.Values(0), g.Cohorts(0)
	for c := range cohorts {
		perRun, once := g.costs(values, &cohorts[c])
		rows = max(rows, perRun.Rows+once.Rows)
	}
	return rows
}

// CostOf estimates whole points, from a few hundred of them.
func (g *Grid) CostOf(points span.Set) Cost {
	const probes, stride = 256, 1_000_003 // a prime, so that no axis is always met at one value
	var total Cost
	size := points.Len()
	n := min(size, probes)
	for k := range n {
		from, to := k*size/n, (k+1)*size/n
		if point := points.At(from + k*stride%(to-from)); g.Fit == nil {
			total = total.Plus(float64(to-from), g.Cost(point, g.Whole(point)))
		} else {
			total = total.Plus(float64(to-from), g.FitCost(g.Subjects[point]))
		}
	}
	const bytesPerID, bytesPerValue = 24, 8
	return total.Plus(float64(size), Cost{Bytes: float64(bytesPerID*(1+len(g.Tables())) + bytesPerValue*len(g.dimensions))})
}
