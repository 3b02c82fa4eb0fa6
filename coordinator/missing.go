package coordinator

import (
	"slices"

	"coinsweep/jobs"
	"coinsweep/results"
	"coinsweep/results/span"
)

// work is some points of a design, and the tables that lack them.
type work struct {
	design int
	points span.Set
	tables []results.Table
}

// Progress counts points and their estimated cost.
type Progress struct {
	// Asked counts the spec's points. Missing counts those that the folder lacked, and any to repair.
	Asked, Missing   int64
	Computed, Failed int64
	// Rescorings counts the best points to score again and the scores to refine. Rescored includes those that failed.
	Rescorings, Rescored int64
	// Jobs counts those that have come back.
	Jobs int64
	// Total is the cost of all that was missing. Done includes Reused, the parts that an earlier run left.
	Total, Done, Reused jobs.Cost
	// Underway is what has been done of the long runs that have not come back.
	Underway jobs.Cost
}

// Finished reports whether all the work has been done, or has failed.
func (p Progress) Finished() bool {
	return p.Computed+p.Failed >= p.Missing && p.Rescored == p.Rescorings
}

func (c *Coordinator) findMissing(asked []int) {
	finished, stored := c.folder.Finished(), map[results.Table]results.Coverage{}
	for design, grid := range c.grids {
		damaged := []work{{design: design, points: finished[design]}}
		for _, table := range grid.Tables() {
			if stored[table] == nil {
				stored[table] = c.folder.Stored(table)
			}
			damaged = split(damaged, table, stored[table][design])
		}
		for _, w := range damaged {
			if len(w.tables) > 0 {
				c.want(w)
			}
		}
	}
	for _, design := range asked {
		grid := c.grids[design]
		points := span.Below(grid.Len()).Minus(finished[design])
		for other := range c.grids {
			if other != design && grid.Fit == nil && len(points) > 0 && len(finished[other]) > 0 {
				points = points.Minus(grid.Shared(c.grids[other], finished[other]))
			}
		}
		c.progress.Asked += grid.Len()
		c.want(work{design, points, grid.Tables()})
	}
}

// split divides each piece of work into the points that a table has and those that it lacks.
func split(pieces []work, table results.Table, stored span.Set) []work {
	var divided []work
	for _, w := range pieces {
		lacking := w.points.Minus(stored)
		divided = append(divided,
			work{w.design, w.points.Minus(lacking), w.tables},
			work{w.design, lacking, append(slices.Clone(w.tables), table)})
	}
	return divided
}

func (c *Coordinator) want(w work) {
	switch grid := c.grids[w.design]; {
	case grid.Task == nil:
		c.lost += w.points.Len()
	case len(w.points) > 0:
		c.missing = append(c.missing, w)
		c.progress.Missing += w.points.Len()
		c.progress.Total = c.progress.Total.Plus(1, grid.CostOf(w.points))
	}
}
