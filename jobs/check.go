package jobs

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"coinsweep/jobs/data"
	"coinsweep/model"
	"coinsweep/model/search"
	"coinsweep/results"
	"coinsweep/results/span"
)

// This file holds what comes from the queue, or from a manifest, to the limits that a spec has.

// Contained turns a panic into an error. It is for a model's code, and for what a peer may have malformed.
func Contained(what string, do func() error) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%s: %v", what, problem)
		}
	}()
	return do()
}

// MaxEffort limits that of a fit.
const MaxEffort = 100

// Mark tells apart the builds of a model that cannot share a sweep. Queries list values by position.
func Mark(info *model.Info) string {
	names := make([]string, len(info.Params))
	for k, p := range info.Params {
		names[k] = p.Name
	}
	digest := hash(names...)
	return fmt.Sprintf("version %d (%x)", info.Version, digest[:3])
}

// Marks returns that of each model in some grids.
func Marks(grids []*Grid) map[string]string {
	marks := map[string]string{}
	for _, g := range grids {
		marks[g.Design.Model] = Mark(g.Model.Info())
	}
	return marks
}

// check refuses a sweep that no spec could give. Binding checks the values of its axes.
func (s *Sweep) check() error {
	if s.Runs < 1 || s.Runs > MaxRuns || s.Refine.MaxRuns > MaxRuns || s.Fit != nil && !(s.Fit.Effort > 0 && s.Fit.Effort <= MaxEffort && s.Scored()) {
		return errors.New("its runs or its fit are beyond the limits")
	}
	if !s.Scored() && slices.ContainsFunc(s.Designs, func(d Design) bool { return len(d.Weighted) > 0 }) {
		return errors.New("it has no responses to weight runs by")
	}
	for _, task := range s.Tasks {
		if len(task.Cohorts) == 0 || slices.ContainsFunc(task.Cohorts, func(c Cohort) bool { return !c.valid(s.Scored()) }) {
			return errors.New("a schedule is beyond the limits")
		}
	}
	return nil
}

func (c *Cohort) valid(scored bool) bool {
	odd := func(t model.Trial) bool {
		return t.Kind > model.Probe || t.Cue < 0 || t.Cue > model.MaxCues || t.Context > model.MaxCues || t.Options > model.MaxSet || t.Choice > t.Options
	}
	return len(c.Members) > 0 && len(c.Schedule) <= model.MaxTrials && !slices.ContainsFunc(c.Schedule, odd) &&
		!slices.ContainsFunc(c.Members, func(m data.Participant) bool {
			return (m.Adaptation != nil) != scored || scored && len(m.Adaptation) != len(c.Schedule)
		})
}

func (d *Design) check(info *model.Info) error {
	points, ranges := 1.0, d.Bounds
	if d.Sample != nil {
		points, ranges = float64(d.Sample.Points), slices.Concat(ranges, d.Sample.Ranges)
		if d.Sample.Method == Sobol && len(d.Sample.Ranges) > search.MaxDimensions {
			return errors.New("a sample has too many ranges")
		}
	}
	for _, r := range ranges {
		if k := info.Param(r.Param); k < 0 || !info.Params[k].Numeric() || !info.Params[k].Allows(r.From) || !info.Params[k].Allows(r.To) || r.Log && !(min(r.From, r.To) > 0) {
			return fmt.Errorf("%s is out of range", r.Param)
		}
	}
	for _, a := range d.Axes {
		if len(a.Params) == 0 || len(a.Values) != a.Len()*len(a.Params) || a.Participants != nil && (len(a.Participants) != a.Len() || len(a.Groups) != a.Len()) {
			return errors.New("an axis is not whole")
		}
		points *= float64(a.Len())
	}
	if points < 1 || points > MaxPoints {
		return errors.New("its points are beyond the limits")
	}
	for _, names := range [][]string{d.Record, d.Weighted} {
		if len(names) > len(info.Measures) || slices.ContainsFunc(names, func(name string) bool { return info.Measure(name) == nil }) {
			return fmt.Errorf("%s lacks one of the measures %q", info.Name, names)
		}
	}
	return nil
}

func within(r span.Range, n int64) bool { return 0 <= r.From && r.From < r.To && r.To <= n }

var errJob = errors.New("the job is not one of this sweep's")

// Check refuses a job that no coordinator would cut from these grids.
func (j *Job) Check(grids []*Grid) error {
	const mostPoints = 1 << 20
	if j.Design < 0 || j.Design >= len(grids) || grids[j.Design].Task == nil {
		return errJob
	}
	g := grids[j.Design]
	if j.Query != nil {
		return j.Query.check(g, grids)
	}
	inGrid := !slices.ContainsFunc(j.Points, func(r span.Range) bool { return !within(r, g.Len()) || r.Len() > mostPoints })
	if !inGrid || len(j.Points) == 0 || j.Points.Len() > mostPoints || g.Fit != nil ||
		slices.ContainsFunc(j.Tables, func(t results.Table) bool { return !slices.Contains(g.Tables(), t) }) {
		return errJob
	}
	cost := g.CostOf(j.Points)
	if first := j.Points[0].From; j.Part != nil {
		if j.Points.Len() > 1 || !within(j.Part.Runs, g.Runs) || !within(j.Part.Cohorts, g.Whole(first).Cohorts.To) {
			return errJob
		}
		cost = g.Cost(first, *j.Part)
	}
	if cost.Rows > MaxJobRows {
		return fmt.Errorf("the job has more than the limit of %d rows; record less, or take fewer participants", MaxJobRows)
	}
	return nil
}

func (q *Query) check(g *Grid, grids []*Grid) error {
	const mostInEnsemble = 1 << 12
	valid := func(g *Grid, list []float64) bool {
		return slices.EqualFunc(g.Model.Info().Params, list, func(p model.Param, value float64) bool { return p.Allows(value) })
	}
	if q.Step > Forecast || q.Step < Probe && g.Fit == nil ||
		q.Who.Source < 0 || q.Who.Source >= len(grids) || q.Who.Subject < 0 || q.Who.Subject >= len(g.Subjects) ||
		q.Who.Values != nil && !valid(grids[q.Who.Source], q.Who.Values) ||
		slices.ContainsFunc(q.Points, func(list []float64) bool { return !valid(g, list) }) {
		return errJob
	}
	if (q.Step == Judge || q.Step > Probe) && (!within(q.Runs, MaxRuns) || q.Ensemble < 1 || q.Ensemble > mostInEnsemble) {
		return errJob
	}
	for _, n := range q.Neighbourhoods {
		if q.Step != Advise || !n.Valid(len(g.Problem(g.Subjects[q.Who.Subject]).Dimensions)) {
			return errJob
		}
	}
	params := g.Model.Info().Params
	for _, a := range q.Alternatives {
		if a.Param < 0 || a.Param >= len(params) || slices.ContainsFunc(a.Values, func(value float64) bool { return !params[a.Param].Allows(value) }) {
			return errJob
		}
	}
	return nil
}

// Check refuses a result that is not one of this job's, and makes its reasons fit to print.
func (r *Result) Check(job *Job) error {
	r.Lost = plain(r.Lost)
	for k, failure := range r.Failures {
		r.Failures[k].Reason = plain(failure.Reason)
		if job.Query == nil && (!job.Points.Contains(failure.Point) || k > 0 && failure.Point <= r.Failures[k-1].Point) {
			return errors.New("a failure is not of one of the job's points")
		}
	}
	return r.Files.Check(job.Tables)
}

func plain(text string) string {
	const most = 1000
	return strings.Join(strings.FieldsFunc(text[:min(len(text), most)], unicode.IsControl), " ")
}
