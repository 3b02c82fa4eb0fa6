package tally

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/stat"

	"coinsweep/model"
)

func foldRuns(values []float64) *Tally {
	fold := Fold{Sparse: []bool{false, true}, Weighted: []int{1}}
	series := model.PerTrial(1)
	for _, value := range values {
		series.Values[0] = value
		sparse := model.PerTrial(1)
		if sparse.Values[0] = value; value < 1e6 {
			sparse.Values[0] = math.NaN()
		}
		fold.AddRun([]model.Series{series, sparse}, []float64{value}, nil)
	}
	return fold.Total()
}

func TestTheCutChangesNoBit(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		values := make([]float64, 2+source.IntN(200))
		for k := range values {
			values[k] = 1e6 + source.NormFloat64()
		}
		whole := foldRuns(values)
		mean, sd := stat.MeanStdDev(values, nil)
		if gotMean, gotSD := whole.Measures[0].Mean[0], whole.Statistics(0, false).Spreads[0]; !(math.Abs(gotMean-mean) < 1e-8 && math.Abs(gotSD-sd) < 1e-8) {
			t.Fatalf("got %v ± %v, want %v ± %v", gotMean, gotSD, mean, sd)
		}

		var fold Fold
		for from, block := 0, 1<<source.IntN(8); from < len(values); from += block {
			packed, err := Encode([]*Tally{foldRuns(values[from:min(from+block, len(values))])})
			if err != nil {
				t.Fatal(err)
			}
			part, err := Decode[[]*Tally](packed)
			if err != nil {
				t.Fatal(err)
			}
			fold.Add(part[0])
		}
		if cut := fold.Total(); !reflect.DeepEqual(cut, whole) {
			t.Fatalf("parts give %v, and the whole %v", cut, whole)
		}
	}
}
