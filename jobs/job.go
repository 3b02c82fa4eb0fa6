package jobs

import (
	"coinsweep/results"
	"coinsweep/results/span"
)

// A Job is some whole points of one design, a part of one point, or a query.
type Job struct {
	// ID is unique within one use of the queue.
	ID     uint64
	Design int
	Points span.Set
	// Tables are the ones to fill.
	Tables []results.Table
	// Part is nil if the points are whole.
	Part *Part
	// Query is nil unless the job is a step of a fit, or of scoring a best point. It then has no points or tables.
	Query *Query
}

// A Part is some runs of some cohorts. Either it has all the runs, or it has
// one cohort and starts at a multiple of a power of two that it does not exceed.
// That power is at least the size of an ensemble.
// Statistics are folded over a binary tree of runs, so the cut changes no bit.
type Part = results.Part

// A Result is a worker's answer to a job.
type Result struct {
	Job uint64
	// Files holds Parquet files.
	Files results.Files
	// Tallies holds the statistics of a part that has only some of the runs. Its only file is that of single runs.
	Tallies []byte
	// Answer is that to a query.
	Answer []byte
	// Failures are in the order of their points.
	Failures []Failure
	// Lost, unless it is empty, says why nothing of the job was done.
	Lost string
	// Fatal is set if the job has killed a process.
	Fatal bool
}

// A Failure is a point that gave no result.
type Failure struct {
	Point  int64
	Reason string
}

// Whole returns the part that is all of a point.
func (g *Grid) Whole(point int64) Part {
	return Part{Cohorts: span.Range{To: int64(len(g.Cohorts(point)))}, Runs: span.Range{To: g.Runs}}
}

// Tables lists the ones that the grid's points have rows in.
func (g *Grid) Tables() []results.Table {
	var tables []results.Table
	if len(g.Record)+len(g.Weighted) > 0 {
		tables = append(tables, results.Trials)
		if g.storeRuns && len(g.Record) > 0 {
			tables = append(tables, results.Runs)
		}
	}
	switch {
	case g.Fit != nil:
		tables = append(tables, results.Predictions) // its scores follow from the manifest's fits
	case g.scored:
		tables = append(tables, results.Scores)
	}
	return tables
}
