package coordinator

import (
	"fmt"

	"coinsweep/results"
	"coinsweep/results/span"
)

// checkManifest reads the folder's fits, and refuses a manifest that was edited or damaged, and would give stored rows other parameter values.
// It compares its spec with the identities in the points table, or with some thousands of them.
func (c *Coordinator) checkManifest() error {
	const mostCompared = 10_000
	if err := c.recallFits(); err != nil {
		return &results.Refusal{Dir: c.folder.Dir(), Reason: fmt.Sprintf("cannot be read: %v", err)}
	}
	finished := c.folder.Finished()
	for design, points := range finished {
		if design < 0 || design >= len(c.grids) || len(points.Minus(span.Below(c.grids[design].MostPoints()))) > 0 {
			return c.errManifest()
		}
		if c.sweep.Fit == nil {
			continue
		}
		for number := range points.All() {
			if _, fitted := c.fits[results.FitKey{Label: c.grids[design].Label, Number: number}]; !fitted {
				return c.errManifest()
			}
		}
	}
	agrees, row, every := true, int64(0), 1+finished.Len()/mostCompared
	err := c.folder.EachPointID(func(id string, design int, number func() int64) {
		if row++; row%every == 0 {
			agrees = agrees && id == c.point(design, number()).ID
		}
	})
	if err == nil && !agrees {
		return c.errManifest()
	}
	return err
}

func (c *Coordinator) errManifest() error {
	return &results.Refusal{Dir: c.folder.Dir(), Reason: "has a manifest that does not describe its tables; restore manifest.json, or choose another folder"}
}
