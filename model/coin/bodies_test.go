package coin

import (
	"math"
	"slices"
	"testing"

	"coinsweep/model/vec"
)

func sameBits(a, b [][]float64) bool {
	return slices.EqualFunc(a, b, func(a, b []float64) bool {
		return slices.EqualFunc(a, b, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) })
	})
}

func TestEveryBodyGivesTheSameBits(t *testing.T) {
	fastest := vec.Chosen
	if fastest == vec.Portable {
		t.Skip("this build or processor has only the portable body")
	}
	defer func() { vec.Chosen = fastest }()
	for _, name := range referenceCases() {
		setup := referenceSetup(name, allMeasures()...)
		vec.Chosen = vec.Portable
		want := simulate(t, setup, 3)
		for vec.Chosen = vec.AVX2; vec.Chosen <= fastest; vec.Chosen++ {
			for measure, got := range simulate(t, setup, 3) {
				if !sameBits(got, want[measure]) {
					t.Errorf("%s: %s differs under %v", name, measure, vec.Chosen)
				}
			}
		}
	}
}
