package coordinator

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"coinsweep/coordinator/reducer"
	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/results"
)

// Reduce writes a folder's fits, comparison and report again, from what it stores. It needs no spec, no data and no model.
// The catalog serves only for folders in formats 1 and 2.
func Reduce(dir string, catalog model.Catalog) (outcome Outcome, err error) {
	folder, err := results.OpenExisting(dir)
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	c := &Coordinator{folder: folder, status: folder.Status(), sweep: &jobs.Sweep{}}
	if err = json.Unmarshal(c.status.Spec, &c.sweep.Settings); err == nil {
		catalog, err = c.storedCatalog(catalog)
	}
	if err == nil {
		err = c.bind(catalog)
	}
	if err != nil {
		return outcome, &results.Refusal{Dir: dir, Reason: fmt.Sprintf("cannot be read: %v", err)}
	}
	if err := c.checkManifest(); err != nil {
		return outcome, err
	}
	return c.publish()
}

func (c *Coordinator) design(label string) int {
	return slices.IndexFunc(c.grids, func(g *jobs.Grid) bool { return g.Label == label })
}

func (c *Coordinator) fitRow(fit results.Fit) (results.FitRow, error) {
	design := c.design(fit.Label)
	if design < 0 {
		return results.FitRow{}, fmt.Errorf("the manifest has a fit of %q, but no such label", fit.Label)
	}
	info := c.grids[design].Model.Info()
	if slices.ContainsFunc(fit.Free, func(name string) bool { return info.Param(name) < 0 }) {
		return results.FitRow{}, fmt.Errorf("the manifest has a fit of %q, which %s lacks", fit.Free, info.Name)
	}
	values, err := info.ValuesOf(fit.Params)
	row := results.FitRow{Fit: fit, PointID: c.grids[design].PointID(values, fit.Participant), Values: values}
	if best := fit.Best; best != nil {
		if c.sweep.Fit != nil || best.Design < 0 || best.Design >= len(c.grids) || best.Number < 0 || best.Number >= c.grids[best.Design].Len() {
			return row, fmt.Errorf("the manifest has a best point of %q that its spec lacks", fit.Label)
		}
		row.PointID = c.point(best.Design, best.Number).ID
	}
	return row, err
}

func (c *Coordinator) recallFits() error {
	c.fits = map[results.FitKey]results.FitRow{}
	for _, fit := range c.folder.Fits() {
		if err := c.remember(fit); err != nil {
			return err
		}
	}
	return nil
}

func (c *Coordinator) remember(fit results.Fit) (err error) {
	c.fits[fit.FitKey], err = c.fitRow(fit)
	return err
}

// reduce compares the fits. In a sweep those are each participant's best points.
func (c *Coordinator) reduce() (r results.Reduction, ranking Ranking, err error) {
	var simulated []results.FitRow
	fits := c.folder.Fits()
	slices.SortStableFunc(fits, func(a, b results.Fit) int { return c.design(a.Label) - c.design(b.Label) })
	for _, fit := range fits {
		if fit.Source == "" {
			r.Fits = append(r.Fits, c.fits[fit.FitKey])
		} else {
			simulated = append(simulated, c.fits[fit.FitKey])
		}
	}
	r.Models, r.Parameters = reducer.Recover(r.Fits, simulated)

	if c.sweep.Fit != nil {
		r.Scores = scoresOf(r.Fits)
	} else {
		ranking, err = c.rank()
		if err == nil && c.outdated() {
			r.Fits, err = c.outdatedBestPoints(ranking)
		}
		if err != nil {
			return r, ranking, err
		}
		ranking.Personal = c.personalBests(r.Fits)
	}
	if c.outdated() {
		c.warnOfOutdatedScores(r.Fits)
	}
	r.Comparison = reducer.Compare(r.Fits)

	// An older folder's tables stay as they are stored, unless they lack some of what it holds.
	keep := c.outdated() && !c.grown
	return r, ranking, c.folder.Reduce(c.layout, &r, keep)
}

func scoresOf(fits []results.FitRow) (scores []results.Score) {
	for _, fit := range fits {
		scores = append(scores, results.Score{
			Key:           results.Key{PointID: fit.PointID, Participant: fit.Participant, Group: fit.Group},
			LogLikelihood: fit.LogLikelihood, StandardError: float64(fit.StandardError), N: fit.N, Runs: fit.Runs,
		})
	}
	return scores
}
