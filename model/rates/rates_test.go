package rates

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"coinsweep/model"
	"coinsweep/model/random"
)

func TestOutputsWorkedByHand(t *testing.T) {
	schedule := model.Schedule{{Size: 1}, {Size: 1}, {Kind: model.Channel}, {Kind: model.Clamp, Size: -1}, {}}
	for _, c := range []struct {
		model        *Model
		values, want []float64
	}{
		{Single, []float64{0.9, 0.5}, []float64{0, 0.5, 0.7, 0.63, 0.067}},
		// The fast state is 0, 0.4, 0.4, 0.2, −0.3 and the slow one 0, 0.1, 0.15, 0.15, 0.05.
		{Dual, []float64{0.5, 0.4, 1, 0.1}, []float64{0, 0.5, 0.55, 0.35, -0.25}},
	} {
		setup := model.Setup{Values: c.model.Info().Defaults(), Task: model.Task{Schedule: schedule}, Measures: []string{"motor_output"}}
		copy(setup.Values.List, c.values)
		simulation, err := c.model.Prepare(setup)
		if err != nil {
			t.Fatal(err)
		}
		for range 2 { // a run must not start where the last one ended
			if series, err := simulation.Run(t.Context(), random.Seed{}); err != nil || !floats.EqualApprox(series[0].Values, c.want, 1e-12) {
				t.Errorf("%s: got %v, %v; want %v", c.model.Info().Name, series, err, c.want)
			}
		}
	}
}
