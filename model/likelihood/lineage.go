package likelihood

import (
	"context"

	"coinsweep/model"
	"coinsweep/model/random"
)

// A lineage is all that is needed to do one learner's run again. Ensembles record no measures, because most of
// their learners die. A few survivors are replayed instead, by a learner that records.
type lineage struct {
	// The learner began as a copy of parent, when the parent had taken inherited noises of its own. A first learner has no parent.
	parent    *lineage
	inherited int
	// seed and noises are what the learner was given from then on.
	seed   random.Seed
	noises []float64
}

// branch starts the lineage of a new learner, if the ensemble keeps lineages.
func (e *ensemble) branch(parent *lineage, seed random.Seed) *lineage {
	if !e.traced {
		return nil
	}
	l := &lineage{parent: parent, seed: seed}
	if parent != nil {
		l.inherited = len(parent.noises)
	}
	return l
}

// replay takes a learner through the ancestors' trials, and then through some of the lineage's own.
func (l *lineage) replay(ctx context.Context, learner model.Learner, trials int) error {
	if l.parent == nil {
		if err := learner.Reset(ctx, l.seed); err != nil {
			return err
		}
	} else {
		if err := l.parent.replay(ctx, learner, l.inherited); err != nil {
			return err
		}
		learner.Reseed(l.seed)
	}
	for _, noise := range l.noises[:trials] {
		if err := learner.Advance(noise); err != nil {
			return err
		}
	}
	return ctx.Err()
}
