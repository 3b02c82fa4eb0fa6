package worker

import (
	"context"
	"slices"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/model/random"
)

// probe returns the parameters that do nothing on the subject's schedule, at any of the query's points.
// Such a parameter is one that its model calls idle, or one whose other values give the same output from the same seeds.
func (q *inquiry) probe(ctx context.Context) (idle []int) {
	for _, alternative := range q.Alternatives {
		matters := false
		for point := 0; point < len(q.Points) && !matters; point++ {
			matters = q.matters(ctx, q.values(point), alternative)
		}
		if !matters {
			idle = append(idle, alternative.Param)
		}
	}
	return idle
}

func (q *inquiry) matters(ctx context.Context, values model.Values, alternative jobs.Alternative) bool {
	const seeds = 2
	param := &values.Info.Params[alternative.Param]
	if param.Idle(values) {
		return false
	}
	for run := range seeds {
		seed := random.Seed{byte(run)}
		usual, usualErr := q.output(ctx, values, seed)
		for _, value := range alternative.Values {
			other, err := q.output(ctx, values.With(param.Name, value), seed)
			if (err == nil) != (usualErr == nil) || !slices.Equal(other, usual) {
				return true
			}
		}
	}
	return false
}
