package jobs

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"coinsweep/model"
)

// Resolve returns the subject, simulating its responses if need be.
func (w Who) Resolve(ctx context.Context, grids []*Grid) (*Subject, error) {
	source := grids[w.Source]
	actual := source.Subjects[w.Subject]
	if w.Values == nil {
		return actual, nil
	}
	values, simulated, measures := model.Values{Info: source.Model.Info(), List: w.Values}, *actual, source.MainOutput()
	if actual.Paradigm() == model.Choices {
		simulated.Members, measures = slices.Clone(actual.Members), []string{model.Chosen}
		simulated.Members[0].Schedule = yoked(actual.Members[0].Schedule)
	}
	simulation, err := source.Predictor(&simulated).Prepare(values, measures)
	if err != nil {
		return nil, err
	}
	seeds := source.seeds("simulating "+strconv.FormatInt(w.Person, 10), actual.Digest, values.Changed())
	series, err := simulation.Run(ctx, seeds.Run(0))
	if err != nil {
		return nil, err
	}
	if actual.Paradigm() == model.Choices {
		for t, choice := range series[0].Values {
			simulated.Members[0].Schedule[t].Choice = uint8(choice)
		}
		return &simulated, nil
	}
	if values.Info.Noise == "" {
		return nil, errors.New("the model names no parameter for the noise of its responses")
	}
	noise := rand.New(seeds.Run(1).Source())
	simulated.Adaptation = slices.Clone(actual.Adaptation)
	for place, response := range actual.Adaptation {
		if !math.IsNaN(response) {
			simulated.Adaptation[place] = series[0].Values[place] + noise.NormFloat64()*values.Get(values.Info.Noise)/actual.weight(place)
		}
	}
	return &simulated, nil
}

// yoked leaves a person's choices to the learner. A file does not say what the other options would have paid,
// so each pays what it paid the person on the nearest trial with the same context and cue, and else nothing.
func yoked(actual model.Schedule) model.Schedule {
	type situation struct{ context, cue, option int }
	taken := map[situation][]int{}
	for t, trial := range actual {
		if s := (situation{int(trial.Context), trial.Cue, int(trial.Choice)}); trial.Kind == model.Outcome {
			taken[s] = append(taken[s], t)
		}
	}
	free := slices.Clone(actual)
	for t := range free {
		trial := &free[t]
		trial.Choice, trial.Pays = 0, 0
		for option := 1; option <= int(trial.Options); option++ {
			trials := taken[situation{int(trial.Context), trial.Cue, option}]
			k, _ := slices.BinarySearch(trials, t)
			if k == len(trials) || k > 0 && t-trials[k-1] <= trials[k]-t {
				k--
			}
			if k >= 0 && actual[trials[k]].Pays.Has(option) {
				trial.Pays = trial.Pays.With(option)
			}
		}
	}
	return free
}
