package coordinator

import (
	"testing"

	"coinsweep/model/likelihood"
	"coinsweep/worker/tally"
)

func TestAnOlderPartsScoresAreCompleted(t *testing.T) {
	want := likelihood.EstimateOf(-3, 1).Merge(likelihood.EstimateOf(-1, 1)).Merge(likelihood.EstimateOf(-2, 1))
	older := &tally.Tally{Scores: []likelihood.Estimate{{Runs: want.Runs, Top: want.Top, Sum: want.Sum, Squares: want.Squares}}}
	if completeEstimates([]*tally.Tally{older}); older.Scores[0] != want {
		t.Errorf("got %+v, want %+v", older.Scores[0], want)
	}
}
