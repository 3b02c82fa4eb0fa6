package reducer

import (
	"math"
	"slices"

	"coinsweep/jobs"
	"coinsweep/jobs/data"
	"coinsweep/model"
	"coinsweep/results"
)

// Predictions lays the mean of a fit's runs and its forecast beside the subject's responses, in the file's units and sign.
func Predictions(grid *jobs.Grid, subject *jobs.Subject, evaluation *Evaluation, people map[string]*data.Person, scale data.Scale) []results.Prediction {
	// A group is shown in the direction of those who were not turned.
	lead := subject.Members[slices.IndexFunc(subject.Members, func(m jobs.Member) bool { return !m.Turned })]
	person := people[lead.ID]
	units := person.Units
	if subject.People != nil {
		units.Baseline = 0
	}
	output := evaluation.Statistics(evaluation.output, grid.Exact)
	means, spreads := output.Means, output.Spreads
	rows := make([]results.Prediction, len(means))
	for place, response := range subject.Adaptation {
		p := &rows[place]
		*p = results.Prediction{
			Label: grid.Label, Participant: subject.ID, Group: subject.Group, Trial: place + 1,
			Adaptation: units.Response(response), Predicted: units.Response(means[place]), PredictedSD: spreads[place] * math.Abs(units.Factor),
			Scored: !math.IsNaN(response), Perturbation: math.NaN(), Clamp: math.NaN(), Outcome: math.NaN(),
		}
		forecast := evaluation.Forecast[place]
		p.Forecast = units.Response(forecast.Mean)
		p.ForecastSD = math.Sqrt(forecast.Variance) * math.Abs(units.Factor)
		p.LogLikelihood = math.NaN()
		if p.Scored {
			p.LogLikelihood = evaluation.Forecast.LogLikelihood(place)
		}
		if subject.People == nil {
			describeRow(p, person, place)
		} else if trial, shared := sharedTrial(subject, place); shared {
			describeTrial(p, trial, trial.Size*scale.Perturbation)
		}
	}
	return rows
}

func describeRow(p *results.Prediction, person *data.Person, t int) {
	row, trial := &person.Rows[t], person.Schedule[t]
	describeTrial(p, trial, row.Size)
	p.Adaptation, p.Own, p.Number = row.Response, slices.Concat(person.Key, row.Block), &row.Number
	p.Cue, p.Context, p.Choice = person.Names(trial)
}

func describeTrial(p *results.Prediction, trial model.Trial, size float64) {
	p.Channel, p.Stationary, p.Break = trial.Kind == model.Channel, trial.Stationary, trial.Break
	switch trial.Kind {
	case model.Perturbed:
		p.Perturbation = size
	case model.Clamp:
		p.Clamp = size
	case model.Outcome:
		if p.Outcome = trial.Size; trial.Pays != 0 {
			p.Outcome = 1
		}
	}
}

// sharedTrial returns the trial at a place, if it is the same for all who got there, apart from its cue and context.
func sharedTrial(subject *jobs.Subject, place int) (model.Trial, bool) {
	var trials []model.Trial
	for _, m := range subject.Members {
		if place < len(m.Trials) {
			trials = append(trials, m.Schedule[m.Trials[place]])
			last := &trials[len(trials)-1]
			last.Cue, last.Stimuli, last.Context = 0, 0, 0
		}
	}
	return trials[0], len(slices.Compact(trials)) == 1
}
