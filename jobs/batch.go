package jobs

import (
	"iter"
	"math/bits"

	"coinsweep/results/span"
)

// JobSize is the most that one job should cost, in a sweep of some total cost.
// Small sweeps get small jobs, so that the cores finish together.
func JobSize(total Cost) Cost {
	return Cost{Seconds: min(max(total.Seconds/64, 0.05), 0.5), Rows: 200_000}
}

func (c Cost) exceeds(limit Cost) bool { return c.Seconds > limit.Seconds || c.Rows > limit.Rows }

// A Batch is the points of one job, or else one point and the parts that it needs.
type Batch struct {
	Points span.Set
	Parts  []Part
	Cost   Cost
}

// Batches cuts points into batches, as it is asked for them.
func (g *Grid) Batches(points span.Set, size Cost) iter.Seq[Batch] {
	// A job must fit in a message, and its rows are held in memory.
	const mostRanges, mostPoints = 512, 1 << 14
	return func(yield func(Batch) bool) {
		var batch Batch
		for point := range points.All() {
			cost := g.Cost(point, g.Whole(point))
			if batch.Points != nil && (batch.Cost.Plus(1, cost).exceeds(size) || len(batch.Points) > mostRanges || batch.Points.Len() == mostPoints) {
				if !yield(batch) {
					return
				}
				batch = Batch{}
			}
			batch.Points, batch.Cost = batch.Points.Append(point), batch.Cost.Plus(1, cost)
			if cost.exceeds(size) {
				if parts := g.parts(point, size); len(parts) > 1 {
					batch.Parts = parts
				}
			}
		}
		if batch.Points != nil {
			yield(batch)
		}
	}
}

func (g *Grid) parts(point int64, size Cost) []Part {
	var parts []Part
	var open Cost // of the last part, if more cohorts can join it
	values, cohorts := g.Values(point), g.Cohorts(point)
	for c := range int64(len(cohorts)) {
		perRun, once := g.costs(values, &cohorts[c])
		cohort, whole := span.Range{From: c, To: c + 1}, once.Plus(float64(g.Runs), perRun)
		switch {
		case whole.exceeds(size):
			// Each part's tallies must be sent and folded, so large ones are given more runs.
			seconds := max(size.Seconds, min(20*once.Seconds, 2))
			blockRuns := max(min(seconds/perRun.Seconds, size.Rows/perRun.Rows), float64(g.EnsembleSize(values, &cohorts[c])))
			for _, runs := range RunBlocks(span.Range{To: g.Runs}, blockRuns) {
				parts = append(parts, Part{Cohorts: cohort, Runs: runs})
			}
			open = Cost{}
		case open.Runs > 0 && !open.Plus(1, whole).exceeds(size):
			parts[len(parts)-1].Cohorts.To++
			open = open.Plus(1, whole)
		default:
			parts, open = append(parts, Part{Cohorts: cohort, Runs: span.Range{To: g.Runs}}), whole
		}
	}
	return parts
}

// RunBlocks cuts some runs into blocks of at most some size, and of one run at least.
// Each is a subtree of the tallies' fold, so the cut changes no bit.
func RunBlocks(runs span.Range, most float64) []span.Range {
	return runs.Cut(1 << (bits.Len64(uint64(max(1, min(most, MaxRuns)))) - 1))
}
