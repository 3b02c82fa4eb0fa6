package reducer

import (
	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/model/search"
	"coinsweep/results/span"
)

// climbWorkers has the slow parts of a climb done as queries. It implements search.Workers.
type climbWorkers struct {
	*Fitter
	problem jobs.Problem
}

// These limits let a query fit in one message.
const mostPointsInQuery, mostObservationsInQuery = 128, 600

func (w climbWorkers) Score(round search.Round) ([]float64, error) {
	var values model.Values
	points := make([][]float64, len(round.Points))
	for k, x := range round.Points {
		values = w.problem.Values(x)
		if round.Draft {
			values = values.Draft()
		}
		points[k] = values.List
	}

	runs := w.Grid.JudgedRuns(round.Runs)
	perPoint := w.Grid.Predictor(w.Subject).JudgingCost(values, runs)
	numbers := span.Range{From: round.First, To: round.First + int64(len(points))}
	var requests []Request
	for _, some := range numbers.Cut(int64(max(1, min(w.JobSeconds/perPoint.Seconds, mostPointsInQuery)))) {
		query := jobs.Query{Who: w.Who, Step: jobs.Judge, Points: points[some.From-round.First:][:some.Len()], Runs: some, Ensemble: runs}
		requests = append(requests, Request{query, jobs.Cost{}.Plus(float64(some.Len()), perPoint)})
	}

	answers, err := w.Ask(requests)
	var scores []float64
	for _, answer := range answers {
		scores = append(scores, answer.Scores...)
	}
	return scores, err
}

func (w climbWorkers) Advise(neighbourhoods []search.Neighbourhood) ([]search.Advice, error) {
	var requests []Request
	observations := mostObservationsInQuery // in the last request
	for _, n := range neighbourhoods {
		observations += len(n.Observations)
		if observations > mostObservationsInQuery {
			requests = append(requests, Request{Query: jobs.Query{Who: w.Who, Step: jobs.Advise}})
			observations = len(n.Observations)
		}
		last := &requests[len(requests)-1]
		last.Neighbourhoods = append(last.Neighbourhoods, n)
	}

	answers, err := w.Ask(requests)
	var advice []search.Advice
	for _, answer := range answers {
		advice = append(advice, answer.Advice...)
	}
	return advice, err
}
