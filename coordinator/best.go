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
}

// Ranking holds the best of all the points in a folder.
type Ranking struct {
	// Overall has the best few of each label by their summed log-likelihood, the best first.
	Overall []Ranked
	// Personal has each participant's best, in the order of the data.
	Personal []Ranked
	// Varying names the parameters that differ between the points of each label.
	Varying map[string][]string
}

// compare puts the better first. Ties go by identity, so that the order of rows has no say.
func compare(a, b Ranked) int {
	return cmp.Or(cmp.Compare(b.LogLikelihood, a.LogLikelihood), strings.Compare(a.ID, b.ID))
}

// A ranker takes scores one at a time, and holds only the leaders.
type ranker struct {
	few      int
	leaders  map[string][]Ranked
	personal map[string]*Ranked
	cohorts  map[string]int
	// sum is the current point's. Members of a cohort share runs, so their errors add up, and only cohorts are independent.
	sum          Ranked
	cohortErrors []float64
}

func (r *ranker) add(s results.Score) {
	if s.PointID != r.sum.ID {
		r.endPoint()
		r.sum = Ranked{Point: results.Point{ID: strings.Clone(s.PointID)}}
	}
	r.sum.LogLikelihood += s.LogLikelihood
	r.cohortErrors[r.cohorts[s.Participant]] += s.StandardError
	if best := r.personal[s.Participant]; best != nil && s.N > 0 {
		if entry := (Ranked{r.sum.Point, best.Participant, s.LogLikelihood, s.StandardError}); compare(entry, *best) < 0 {
			*best = entry
		}
	}
}

func (r *ranker) endPoint() {
	if r.sum.ID == "" {
		return
	}
	r.sum.StandardError = floats.Norm(r.cohortErrors, 2)
	clear(r.cohortErrors)
	family := jobs.Family(r.sum.ID)
	leaders := r.leaders[family]
	if place, _ := slices.BinarySearchFunc(leaders, r.sum, compare); place < r.few {
		r.leaders[family] = slices.Insert(leaders, place, r.sum)[:min(len(leaders)+1, r.few)]
	}
}

// Best ranks the points in the scores table, keeping a few for each label. Call it after Finish.
func (c *Coordinator) Best(few int) (Ranking, error) {
	if !c.sweep.Scored() {
		return Ranking{}, nil
	}
	r := ranker{few: few, leaders: map[string][]Ranked{}, personal: map[string]*Ranked{}, cohorts: map[string]int{}}
	for k, cohort := range c.sweep.Tasks[0].Cohorts {
		r.cohortErrors = append(r.cohortErrors, 0)
		for _, member := range cohort.Members {
			r.cohorts[member.ID] = k
		}
	}
	ranking := Ranking{Personal: make([]Ranked, len(c.sweep.Data.Participants)), Varying: c.varying()}
	for k, p := range c.sweep.Data.Participants {
		ranking.Personal[k] = Ranked{Participant: p.ID, LogLikelihood: math.Inf(-1)}
		r.personal[p.ID] = &ranking.Personal[k]
	}
	if err := c.folder.EachScore(r.add); err != nil {
		return Ranking{}, err
	}
	r.endPoint()
	for _, leaders := range r.leaders {
		ranking.Overall = append(ranking.Overall, leaders...)
	}
	slices.SortFunc(ranking.Overall, compare)
	ranking.Personal = slices.DeleteFunc(ranking.Personal, func(p Ranked) bool { return p.ID == "" })
	return ranking, c.describe(ranking.Overall, ranking.Personal)
}

// describe fills in each point from its identity, by way of its row in the points table.
func (c *Coordinator) describe(lists ...[]Ranked) error {
	wanted := map[string][]*Ranked{}
	for _, list := range lists {
		for k := range list {
			wanted[list[k].ID] = append(wanted[list[k].ID], &list[k])
		}
	}
	finished := c.folder.Finished()
	return c.folder.EachPointID(func(row int64, id string) {
		for _, entry := range wanted[id] {
			design, place := 0, row
			for ; place >= finished[design].Len(); design++ {
				place -= finished[design].Len()
			}
			entry.Point = c.point(design, finished[design].At(place))
		}
	})
}

func (c *Coordinator) varying() map[string][]string {
	varying, first := map[string][]string{}, map[string]*jobs.Grid{}
	for _, grid := range c.grids {
		first[grid.Label] = cmp.Or(first[grid.Label], grid)
		these, those := grid.Values(0), first[grid.Label].Values(0)
		for _, p := range these.Info.Params {
			differs := slices.Contains(grid.Varying(), p.Name) || these.Text(p.Name) != those.Text(p.Name)
			if differs && !slices.Contains(varying[grid.Label], p.Name) {
				varying[grid.Label] = append(varying[grid.Label], p.Name)
			}
		}
	}
	return varying
}
