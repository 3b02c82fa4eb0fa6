package coordinator

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"coinsweep/jobs"
	"coinsweep/results"
)

// Ranked is a point with a log-likelihood: one participant's, or the sum over all.
type Ranked struct {
	results.Point
	Participant                  string
	LogLikelihood, StandardError float64

	group string
	n     int
	runs  int64
	// among counts the points that it is the best of.
	among int64
}

// Ranking holds the best of all the points in a folder.
type Ranking struct {
	// Overall has the best few of each label by their log-likelihood summed over everyone, the best first.
	Overall []Ranked
	// Personal has each participant's best by the scores in the fits table, in the order of the data.
	Personal []Ranked
	// Varying names the parameters that differ between the points of each label.
	Varying map[string][]string
	// byLabel has each label's best for each participant.
	byLabel []Ranked
}

// compare puts the better first. Ties go by identity, so that the order of rows has no say.
func compare(a, b Ranked) int {
	return cmp.Or(cmp.Compare(b.LogLikelihood, a.LogLikelihood), strings.Compare(a.ID, b.ID))
}

// A ranker takes scores one at a time, and holds only the leaders.
type ranker struct {
	families map[string]*family
	// people and cohorts give each participant's position, and their cohort's.
	people, cohorts map[string]int
	// stepped holds the families in which each participant has runs of their own.
	stepped map[string]bool
	// sum is the current point's. Members of a cohort who share runs have errors that add up, and only cohorts are independent.
	sum          Ranked
	summed       int
	current      *family
	cohortErrors []float64
}

// A family holds the leaders among the points of one label.
type family struct {
	overall, personal []Ranked
	stepped           bool
}

func (r *ranker) add(s results.Score) {
	if s.PointID != r.sum.ID {
		r.endPoint()
		r.sum, r.summed = Ranked{Point: results.Point{ID: strings.Clone(s.PointID)}}, 0
		if r.current = r.families[jobs.Family(r.sum.ID)]; r.current == nil {
			r.current = &family{personal: make([]Ranked, len(r.people)), stepped: r.stepped[jobs.Family(r.sum.ID)]}
			r.families[jobs.Family(r.sum.ID)] = r.current
		}
	}
	r.sum.LogLikelihood += s.LogLikelihood
	r.summed++
	if cohortError := &r.cohortErrors[r.cohorts[s.Participant]]; r.current.stepped {
		*cohortError = math.Hypot(*cohortError, s.StandardError)
	} else {
		*cohortError += s.StandardError
	}
	if best := &r.current.personal[r.people[s.Participant]]; s.N > 0 {
		entry := Ranked{Point: r.sum.Point, LogLikelihood: s.LogLikelihood, StandardError: s.StandardError, n: s.N, runs: s.Runs, among: best.among}
		if best.ID == "" || compare(entry, *best) < 0 {
			*best = entry
		}
		best.among++
	}
}

func (r *ranker) endPoint() {
	const few = 3
	r.sum.StandardError = floats.Norm(r.cohortErrors, 2)
	clear(r.cohortErrors)
	if r.summed < len(r.people) {
		return // it belongs to one participant
	}
	leaders := r.current.overall
	if place, _ := slices.BinarySearchFunc(leaders, r.sum, compare); place < few {
		r.current.overall = slices.Insert(leaders, place, r.sum)[:min(len(leaders)+1, few)]
	}
}

// rank goes through the scores table.
func (c *Coordinator) rank() (Ranking, error) {
	if c.ranking != nil {
		return *c.ranking, nil
	}
	everyone := c.sweep.Data.Participants
	r := ranker{families: map[string]*family{}, people: map[string]int{}, cohorts: map[string]int{}, cohortErrors: []float64{0}, stepped: map[string]bool{}}
	for _, grid := range c.grids {
		r.stepped[grid.Family()] = grid.Stepped && !c.outdated()
	}
	for k, p := range everyone {
		r.people[p.ID] = k
	}
	for _, task := range c.sweep.Tasks {
		r.cohortErrors = make([]float64, len(task.Cohorts))
		for k, cohort := range task.Cohorts {
			for _, member := range cohort.Members {
				r.cohorts[member.ID] = k
			}
		}
	}
	if err := c.folder.EachScore(r.add); err != nil {
		return Ranking{}, err
	}
	r.endPoint()
	ranking := Ranking{Varying: map[string][]string{}}
	for label, family := range c.families() {
		ranking.Varying[label] = family.Varying
	}
	for _, f := range r.families {
		ranking.Overall = append(ranking.Overall, f.overall...)
		for k, best := range f.personal {
			if best.ID != "" {
				best.Participant, best.group = everyone[k].ID, everyone[k].Group
				ranking.byLabel = append(ranking.byLabel, best)
			}
		}
	}
	if err := c.describe(ranking.Overall, ranking.byLabel); err != nil {
		return Ranking{}, err
	}
	slices.SortFunc(ranking.Overall, compare)
	slices.SortStableFunc(ranking.byLabel, func(a, b Ranked) int { return c.design(a.Label) - c.design(b.Label) })
	c.ranking = &ranking
	return ranking, nil
}

// personalBests returns each participant's best among some fits.
func (c *Coordinator) personalBests(fits []results.FitRow) (bests []Ranked) {
	leaders := map[string]Ranked{}
	for _, fit := range fits {
		entry := Ranked{
			Point:       results.Point{ID: fit.PointID, Label: fit.Label, Values: fit.Values},
			Participant: fit.Participant, LogLikelihood: fit.LogLikelihood, StandardError: float64(fit.StandardError),
		}
		if leader, known := leaders[fit.Participant]; !known || compare(entry, leader) < 0 {
			leaders[fit.Participant] = entry
		}
	}
	for _, p := range c.sweep.Data.Participants {
		if leader, known := leaders[p.ID]; known {
			bests = append(bests, leader)
		}
	}
	return bests
}

// describe fills in each point from its identity, by way of its row in the points table.
func (c *Coordinator) describe(lists ...[]Ranked) error {
	wanted := map[string][]*Ranked{}
	for _, list := range lists {
		for k := range list {
			wanted[list[k].ID] = append(wanted[list[k].ID], &list[k])
		}
	}
	err := c.folder.EachPointID(func(id string, design int, number func() int64) {
		for _, entry := range wanted[id] {
			entry.Point = c.point(design, number())
		}
		delete(wanted, id)
	})
	if err == nil && len(wanted) > 0 {
		err = c.errManifest()
	}
	return err
}
