package coordinator

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	"coinsweep/coordinator/reducer"
	"coinsweep/jobs"
	"coinsweep/jobs/data"
	"coinsweep/model"
	"coinsweep/results"
)

// This file joins a spec to what a folder holds, and works out what must be done.

// join adds the sweep to what the folder holds. It returns the folder's settings so far, and the positions of the sweep's designs.
func (c *Coordinator) join(request *jobs.Request) (*jobs.Settings, []int, error) {
	stored := request.Settings
	if spec := c.folder.Spec(); spec != nil {
		stored = jobs.Settings{}
		if err := json.Unmarshal(spec, &stored); err != nil {
			return nil, nil, err
		}
	}
	if !request.RunsGiven {
		request.Runs = stored.Runs
	}
	settings, asked, err := request.Extend(&stored)
	if err != nil {
		return nil, nil, err
	}
	joined := jobs.Request{Sweep: jobs.Sweep{Settings: settings, Tasks: request.Tasks}}
	if settings.Data != nil {
		if len(settings.Data.Participants) != len(request.People) {
			return nil, nil, errors.New("the manifest lists a participant twice")
		}
		c.people = map[string]*data.Person{}
		for _, p := range request.People {
			c.people[p.ID] = p
		}
		var inOrder []*data.Person
		for _, p := range settings.Data.Participants {
			inOrder = append(inOrder, c.people[p.ID])
		}
		joined.SetPeople(inOrder)
	}
	c.sweep = &joined.Sweep
	return &stored, asked, nil
}

// bind finds the models of the sweep's designs.
func (c *Coordinator) bind(catalog model.Catalog) (err error) {
	if c.grids, err = c.sweep.Grids(catalog); err != nil {
		return err
	}
	c.families = sync.OnceValue(func() map[string]*reducer.Family { return reducer.Families(c.grids) })
	var models []*model.Info
	settings := map[string]float64{}
	c.status.ModelVersions = map[string]int{}
	for _, grid := range c.grids {
		models, c.status.ModelVersions[grid.Design.Model] = append(models, grid.Model.Info()), grid.Version
		maps.Copy(settings, grid.Settings)
	}
	c.layout, err = results.NewLayout(models, slices.Sorted(maps.Keys(settings)), c.sweep.OwnColumns())
	return err
}

// describeSpec puts the joined spec and its models into the status.
func (c *Coordinator) describeSpec() (err error) {
	var models []storedModel
	for _, grid := range c.grids {
		if !slices.ContainsFunc(models, func(m storedModel) bool { return m.Name == grid.Design.Model }) {
			models = append(models, storedModelOf(grid.Model.Info()))
		}
	}
	if c.status.Models, err = json.Marshal(models); err != nil {
		return err
	}
	c.status.Spec, err = json.Marshal(c.sweep.Settings)
	return err
}

func (c *Coordinator) plan(asked []int, request *jobs.Request, stored *jobs.Settings) (err error) {
	if err := c.describeSpec(); err != nil {
		return err
	}
	if c.Repaired, err = c.folder.Repair(); err != nil {
		return err
	}
	if err := c.checkManifest(); err != nil {
		return err
	}
	if err := c.followRenamedColumns(stored); err != nil {
		return err
	}
	c.findMissing(asked)
	c.findRecoveries(asked, request.Simulated)
	if err := c.refuseMixedScores(); err != nil {
		return err
	} else if err := c.planRescorings(); err != nil {
		return err
	}
	if c.progress.Finished() {
		return nil
	} else if !request.IgnoreDisk {
		if err := c.folder.CheckRoom(c.progress.Total.Bytes); err != nil {
			return err
		}
	}
	return c.folder.Describe(c.status)
}

// followRenamedColumns has a sweep's predictions made again if the data file's own columns, which they carry along, have other names now.
func (c *Coordinator) followRenamedColumns(stored *jobs.Settings) error {
	if len(c.fits) == 0 || reflect.DeepEqual(stored.OwnColumns(), c.sweep.OwnColumns()) || c.sweep.Fit != nil {
		return nil
	}
	if !c.folder.Current() {
		if err := c.folder.Checkpoint(c.folder.Status(), c.layout.WithOwnColumns(stored.OwnColumns()), c.points(c.folder.Finished())); err != nil {
			return err
		}
	}
	clear(c.fits)
	return c.folder.ForgetBestPoints(c.layout)
}
