package spec

import (
	"coinsweep/jobs"
	"coinsweep/model/likelihood"
)

var refineKeys = []string{"se", "max_runs"}

const leastError, mostError = 0.001, 1000

var defaultPrecision = likelihood.Precision{StandardError: 0.5, MaxRuns: 7200}

// readRefine reads how precise the scores in the fits table must be.
func (r *reader) readRefine(n node) {
	if !r.Scored() {
		if n.given() {
			n.fail("refine is for scores, and this spec has no responses to score; remove refine, or add data with responses")
		}
		return
	}
	fields := n.fields(refineKeys...)
	r.Refine = defaultPrecision
	r.Refine.StandardError = fields["se"].numberOr(defaultPrecision.StandardError, leastError, mostError)
	if fields["max_runs"].given() {
		r.Refine.MaxRuns = fields["max_runs"].count(jobs.MaxRuns)
	}
}
