// Package coordinator owns a sweep's progress: it works out what the results
// folder lacks, submits that as jobs, and collects their shards.
//
// What is missing depends only on the spec and the folder, so starting,
// resuming, retrying, widening and repairing are all the same work.
package coordinator

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"coinsweep/coordinator/reducer"
	"coinsweep/coordinator/report"
	"coinsweep/jobs"
	"coinsweep/jobs/data"
	"coinsweep/model"
	"coinsweep/results"
)

// A Coordinator holds a results folder for one sweep.
type Coordinator struct {
	// Repaired lists the damaged files whose rows will be computed again.
	Repaired []results.Problem

	folder *results.Folder
	// sweep has the folder's earlier designs as well as the spec's.
	sweep  *jobs.Sweep
	grids  []*jobs.Grid
	layout *results.Layout
	status results.Status
	people map[string]*data.Person
	fits   map[results.FitKey]results.FitRow
	// families describes the labels of a sweep.
	families func() map[string]*reducer.Family
	// ranking is nil until the scores are ranked, which is done only once no more of them will come.
	ranking *Ranking
	// storedIDs is nil unless some model had to be inferred from the tables.
	storedIDs map[pointKey]string

	missing    []work
	recoveries []recovery
	rescorings []rescoring
	// While unranked is set the rescorings are not known yet, and rescoringCost is a guess at their cost.
	unranked      bool
	rescoringCost jobs.Cost
	progress      Progress
	// grown is set once a checkpoint has added to the tables.
	grown bool
	// lost counts the finished points that lack rows, in tasks that the spec no longer has.
	lost int64
}

// Open locks a folder and works out what it lacks. A folder that cannot take the sweep gives a *results.Refusal.
func Open(dir string, request *jobs.Request, catalog model.Catalog, programVersion string) (*Coordinator, error) {
	folder, err := results.Open(dir)
	if err != nil {
		return nil, err
	}
	c := &Coordinator{folder: folder, status: results.Status{ProgramVersion: programVersion, Failures: []results.Failure{}}}
	stored, asked, err := c.join(request)
	if err == nil {
		err = c.bind(catalog)
	}
	if err != nil {
		err = &results.Refusal{Dir: dir, Reason: fmt.Sprintf("holds results that conflict with this spec: %v. Undo the change, or choose another folder", err)}
	} else {
		c.keepScoring(stored)
		err = c.plan(asked, request, stored)
	}
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return c, nil
}

// Progress says how much was missing, and how much of that is done.
func (c *Coordinator) Progress() Progress { return c.progress }

// Scratch returns a place for temporary files.
func (c *Coordinator) Scratch() string { return c.folder.Scratch() }

// An Outcome is the state in which a run leaves the folder.
type Outcome struct {
	results.Status
	results.Reduction
	// Ranking is empty unless the sweep is scored and has no fit.
	Ranking Ranking
	// Report is what was written as report.html.
	Report *report.Page
	// Rows counts those of each table.
	Rows map[results.Table]int64
	// Lost counts the points that lack rows, and need a task that the spec does not have.
	Lost int64
}

// Finish brings the tables, the manifest and the report up to date, whether or not all was collected.
func (c *Coordinator) Finish() (Outcome, error) {
	c.status.Complete = c.progress.Finished() && c.progress.Failed == 0 && c.lost == 0
	slices.SortFunc(c.status.Failures, func(a, b results.Failure) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), slices.Compare(a.Params, b.Params), cmp.Compare(a.Task, b.Task), cmp.Compare(a.Reason, b.Reason))
	})
	return c.publish()
}

func (c *Coordinator) publish() (outcome Outcome, err error) {
	if c.folder.Current() {
		err = c.folder.Describe(c.status)
	} else {
		err = c.checkpoint()
	}
	if err == nil && c.sweep.Scored() {
		outcome.Reduction, outcome.Ranking, err = c.reduce()
	}
	outcome.Status, outcome.Rows, outcome.Lost = c.status, c.folder.Tables(), c.lost
	if err == nil {
		contents := report.Contents{Settings: &c.sweep.Settings, Grids: c.grids, Folder: c.folder, Status: c.status, Reduction: outcome.Reduction, Point: c.point}
		for _, best := range outcome.Ranking.Overall {
			contents.Best = append(contents.Best, report.Best{Point: best.Point, LogLikelihood: best.LogLikelihood})
		}
		outcome.Report, err = contents.Write()
	}
	return outcome, err
}

// Close unlocks the folder.
func (c *Coordinator) Close() error { return c.folder.Close() }

func (c *Coordinator) checkpoint() error {
	c.grown = true
	return c.folder.Checkpoint(c.status, c.layout, c.points(c.folder.Finished()))
}

func (c *Coordinator) points(finished results.Coverage) iter.Seq[results.Point] {
	return func(yield func(results.Point) bool) {
		for design := range c.grids {
			for number := range finished[design].All() {
				if !yield(c.point(design, number)) {
					return
				}
			}
		}
	}
}

func (c *Coordinator) point(design int, number int64) results.Point {
	grid := c.grids[design]
	p := results.Point{Label: grid.Label, Task: grid.TaskName(), Design: design, Number: number, Settings: grid.Settings}
	if grid.Fit != nil {
		fit := c.fits[results.FitKey{Label: grid.Label, Number: number}]
		p.ID, p.Values = fit.PointID, fit.Values
	} else {
		p.Values = grid.Values(number)
		p.ID = grid.PointID(p.Values, grid.Owner(number))
	}
	if c.storedIDs != nil {
		p.ID = c.storedIDs[pointKey{design, number}]
	}
	return p
}
