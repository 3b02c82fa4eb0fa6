package model

import (
	"context"

	"coinsweep/model/random"
)

// Plain is the short way to write a Model, for one whose runs have no work to share.
type Plain struct {
	About Info
	// Cost says roughly what one run costs.
	Cost func(Setup) Estimate
	// Check, unless it is nil, refuses values that cannot go together.
	Check func(Setup) error
	// Simulate does one run. It must add the same cells, in the same order, whatever the seed.
	Simulate func(ctx context.Context, setup Setup, seed random.Seed, record *Record) error
}

// Info implements Model.
func (p *Plain) Info() *Info { return &p.About }

// Estimate implements Model.
func (p *Plain) Estimate(setup Setup) Estimate { return p.Cost(setup) }

// Prepare implements Model.
func (p *Plain) Prepare(setup Setup) (Simulation, error) {
	if p.Check != nil {
		if err := p.Check(setup); err != nil {
			return nil, err
		}
	}
	return &plainRuns{p, NewRecord(setup)}, nil
}

type plainRuns struct {
	*Plain
	record *Record
}

func (p *plainRuns) Run(ctx context.Context, seed random.Seed) ([]Series, error) {
	p.record.Restart()
	if err := p.Simulate(ctx, p.record.setup, seed, p.record); err != nil {
		return nil, err
	}
	return p.record.Series(), p.record.Finish()
}
