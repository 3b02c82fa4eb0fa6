// Package coordinator owns a sweep's progress: it works out what the results
// folder lacks, submits that as jobs, and collects their shards.
//
// What is missing depends only on the spec and the folder, so starting,
// resuming, retrying, widening and repairing are all the same work.
package coordinator

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/results"
)

// A Coordinator holds a results folder for one sweep.
type Coordinator struct {
	// Repaired lists the damaged files whose rows will be computed again.
	Repaired []results.Problem

	folder *results.Folder
	// sweep has the folder's earlier designs as well as the spec's.
	sweep   *jobs.Sweep
	grids   []*jobs.Grid
	columns *results.PointColumns
	status  results.Status

	missing  []work
	progress Progress
	// lost counts the finished points that lack rows, in tasks that the spec no longer has.
	lost int64
}

// Open locks a folder and works out what it lacks. A folder that cannot take the sweep gives a *results.Refusal.
func Open(dir string, sweep *jobs.Sweep, catalog model.Catalog, programVersion string) (*Coordinator, error) {
	folder, err := results.Open(dir)
	if err != nil {
		return nil, err
	}
	c := &Coordinator{folder: folder, status: results.Status{ProgramVersion: programVersion, Failures: []results.Failure{}}}
	asked, err := c.join(sweep, catalog)
	if err != nil {
		err = &results.Refusal{Dir: dir, Reason: fmt.Sprintf("holds results that conflict with this spec: %v. Undo the change, or choose another folder", err)}
	} else {
		err = c.plan(asked)
	}
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return c, nil
}

// join adds the sweep to what the folder holds, and returns the positions of its designs.
func (c *Coordinator) join(sweep *jobs.Sweep, catalog model.Catalog) ([]int, error) {
	stored := sweep.Settings
	if spec := c.folder.Spec(); spec != nil {
		stored = jobs.Settings{}
		if err := json.Unmarshal(spec, &stored); err != nil {
			return nil, err
		}
	}
	settings, asked, err := sweep.Extend(&stored)
	if err != nil {
		return nil, err
	}
	c.sweep = &jobs.Sweep{Settings: settings, Tasks: sweep.Tasks}
	c.grids, err = c.sweep.Grids(catalog)
	return asked, err
}

func (c *Coordinator) plan(asked []int) (err error) {
	var models []*model.Info
	c.status.ModelVersions = map[string]int{}
	for _, grid := range c.grids {
		models, c.status.ModelVersions[grid.Design.Model] = append(models, grid.Model.Info()), grid.Version
	}
	if c.columns, err = results.NewPointColumns(models); err != nil {
		return err
	}
	if c.status.Spec, err = json.Marshal(c.sweep.Settings); err != nil {
		return err
	}
	if c.Repaired, err = c.folder.Repair(); err != nil {
		return err
	}
	c.findMissing(asked)
	if len(c.missing) == 0 {
		return nil
	}
	return c.folder.Describe(c.status)
}

// Progress says how much was missing, and how much of that is done.
func (c *Coordinator) Progress() Progress { return c.progress }

// Scratch returns a place for temporary files.
func (c *Coordinator) Scratch() string { return c.folder.Scratch() }

// An Outcome is the state in which a run leaves the folder.
type Outcome struct {
	results.Status
	// Rows counts those of each table.
	Rows map[results.Table]int64
	// Lost counts the points that lack rows, and need a task that the spec does not have.
	Lost int64
}

// Finish brings the tables and the manifest up to date, whether or not all was collected.
func (c *Coordinator) Finish() (Outcome, error) {
	c.status.Complete = c.progress.Computed == c.progress.Missing && c.lost == 0
	slices.SortFunc(c.status.Failures, func(a, b results.Failure) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), slices.Compare(a.Params, b.Params), cmp.Compare(a.Task, b.Task))
	})
	var err error
	if c.folder.Current() {
		err = c.folder.Describe(c.status)
	} else {
		err = c.checkpoint()
	}
	return Outcome{c.status, c.folder.Tables(), c.lost}, err
}

// Close unlocks the folder.
func (c *Coordinator) Close() error { return c.folder.Close() }

func (c *Coordinator) checkpoint() error {
	return c.folder.Checkpoint(c.status, c.columns, c.points(c.folder.Finished()))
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
	values := grid.Values(number)
	return results.Point{ID: grid.PointID(values), Label: grid.Label, Task: grid.Design.Task, Values: values}
}
