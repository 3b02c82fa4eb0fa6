package jobs

import (
	"coinsweep/jobs/data"
	"coinsweep/model"
	"coinsweep/model/likelihood"
)

// only returns the cohort with just one of its members.
func (c Cohort) only(member int) Cohort {
	c.Members = c.Members[member : member+1]
	return c
}

// withEnsembles returns the cohorts that a grid runs for some people. If the grid is stepped, the people still
// share the independent runs, but each of them needs ensembles of their own.
func (g *Grid) withEnsembles(shared []Cohort) (cohorts []Cohort) {
	if !g.Stepped {
		return shared
	}
	for _, cohort := range shared {
		if len(g.Record) > 0 {
			cohorts = append(cohorts, cohort)
		}
		for k := range cohort.Members {
			alone := cohort.only(k)
			alone.Ensembles = true
			cohorts = append(cohorts, alone)
		}
	}
	return cohorts
}

// Scores reports whether a cohort's runs give its members' scores.
func (g *Grid) Scores(cohort *Cohort) bool { return g.scored && cohort.Ensembles == g.Stepped }

// StandardError returns that of one of the grid's scores. An exact score has none, though it has only one run.
func (g *Grid) StandardError(score likelihood.Estimate) float64 {
	if g.Exact {
		return 0
	}
	return score.StandardError()
}

// EnsembleSize returns the runs in each of a cohort's ensembles. An independent run is an ensemble of one.
func (g *Grid) EnsembleSize(values model.Values, cohort *Cohort) int64 {
	if !cohort.Ensembles {
		return 1
	}
	return likelihood.EnsembleSize(g.Runs, values.Info.LearnerBytes(g.Setup(values, cohort)))
}

// pair finds each row's participant in the data, or else lets them do the task.
func (g *Grid) pair(inData bool) {
	alone := map[string]Cohort{}
	for _, cohort := range g.Task.Cohorts {
		for k, member := range cohort.Members {
			alone[member.ID] = cohort.only(k)
		}
	}
	for row, id := range g.Axes[0].Participants {
		cohort := alone[id]
		if !inData {
			cohort = g.Task.Cohorts[0]
			cohort.Members = []data.Participant{{ID: id, Group: g.Axes[0].Groups[row]}}
		}
		g.cohorts = append(g.cohorts, g.withEnsembles([]Cohort{cohort}))
	}
}

func (g *Grid) firstRow(point int64) int64 {
	return point % g.combinations / (g.combinations / g.axes[0].rows())
}

// Owner returns the participant whom a point of a paired design belongs to, and otherwise nothing.
func (g *Grid) Owner(point int64) string {
	if !g.Paired() {
		return ""
	}
	return g.Axes[0].Participants[g.firstRow(point)]
}

// Cohorts returns those that a point is run for.
func (g *Grid) Cohorts(point int64) []Cohort {
	if !g.Paired() {
		return g.cohorts[0]
	}
	return g.cohorts[g.firstRow(point)]
}
