package model

import (
	"context"

	"coinsweep/model/random"
)

// A Learner is a Simulation whose run can be taken one trial at a time, and copied on the way.
// A random model needs one to be scored well: package likelihood keeps many learners
// side by side, and replaces the learners that stray from a person's responses by copies of the others.
//
// Between two calls, a learner has made its output on the coming trial, and has not had the feedback yet.
type Learner interface {
	// Reset forgets everything, and stands before the first trial.
	Reset(ctx context.Context, seed random.Seed) error
	// Output returns the main output on the coming trial.
	Output() float64
	// TakesNoise reports whether the coming trial's feedback has Gaussian noise that Advance uses.
	// The answer may depend on the trial, but not on the seed.
	TakesNoise() bool
	// Advance learns from the coming trial. The caller draws the feedback's noise, in standard deviations.
	Advance(noise float64) error
	// CopyFrom takes over the state of another learner of the same setup, but not its
	// random streams or its recorded measures. Reseed is always called next.
	CopyFrom(source Learner)
	// Reseed gives the rest of the run fresh random streams.
	Reseed(seed random.Seed)
	// Series returns the setup's measures, once the last trial is done.
	Series() []Series
	// Release says that the learner will not be used again, so that its memory can go to a later learner.
	Release()
}
