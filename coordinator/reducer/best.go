package reducer

import (
	"math"
	"slices"
	"strconv"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/results"
)

// A Family is all the points of one label in a sweep. Choosing the best of them is a fit of a kind.
type Family struct {
	// Varying names the parameters that differ between the points.
	Varying []string
	// edges holds the lowest and highest value that lists and ranges give each parameter.
	edges map[string][2]float64
	// samples holds a few points from across the family, with the first and the last of each design.
	samples []model.Values
}

// Families returns the family of each label.
func Families(grids []*jobs.Grid) map[string]*Family {
	families := map[string]*Family{}
	for _, grid := range grids {
		if families[grid.Label] == nil {
			families[grid.Label] = &Family{edges: map[string][2]float64{}}
		}
		families[grid.Label].add(grid)
	}
	return families
}

func (f *Family) add(grid *jobs.Grid) {
	const inner, stride = 6, 1_000_003 // a prime, so that no axis is always met at one value
	for k := range min(grid.Len(), inner) {
		f.samples = append(f.samples, grid.Values(k*stride%grid.Len()))
	}
	f.samples = append(f.samples, grid.Values(grid.Len()-1))

	first, own, within := f.samples[0], grid.Values(0), grid.Varying()
	for _, p := range own.Info.Params {
		differs := slices.Contains(within, p.Name) || own.Text(p.Name) != first.Text(p.Name)
		if differs && !slices.Contains(f.Varying, p.Name) {
			f.Varying = append(f.Varying, p.Name)
		}
	}

	for _, axis := range grid.Axes {
		if len(axis.Params) > 1 || axis.Participants != nil {
			continue
		}
		for _, text := range axis.Values {
			value, err := strconv.ParseFloat(text, 64)
			if ends, known := f.edges[axis.Params[0]]; known {
				f.edges[axis.Params[0]] = [2]float64{min(ends[0], value), max(ends[1], value)}
			} else if err == nil {
				f.edges[axis.Params[0]] = [2]float64{value, value}
			}
		}
	}
}

// Describe gives a best point its free parameters, and warns of those at an edge. The free parameters
// are the ones that vary and are not idle, and noise that takes its best value.
func (f *Family) Describe(fit *results.Fit, values model.Values, idle []int) {
	info := values.Info
	fit.Free = slices.DeleteFunc(slices.Clone(f.Varying), func(name string) bool { return slices.Contains(idle, info.Param(name)) })
	if info.Noise != "" && math.IsNaN(values.Get(info.Noise)) && !slices.Contains(fit.Free, info.Noise) {
		fit.Free = append(fit.Free, info.Noise)
	}
	fit.Warnings = Bounded(slices.DeleteFunc(slices.Clone(fit.Free), func(name string) bool {
		ends, listed := f.edges[name]
		return !listed || !slices.Contains(ends[:], values.Get(name))
	}))
}

// alternatives returns the extreme values of each varying parameter in the samples. The noise is left out, since it always matters.
func (f *Family) alternatives() (list []jobs.Alternative) {
	info := f.samples[0].Info
	for _, name := range f.Varying {
		var seen []float64
		for _, sample := range f.samples {
			seen = append(seen, sample.Get(name))
		}
		if low, high := slices.Min(seen), slices.Max(seen); low < high && name != info.Noise {
			list = append(list, jobs.Alternative{Param: info.Param(name), Values: []float64{low, high}})
		}
	}
	return list
}

// ScoreBest scores a sweep's best point on seeds that the ranking has not met.
// If an earlier fit has the same point, its score is kept, and the evaluation is nil.
func (f *Fitter) ScoreBest(key results.FitKey, family *Family, best results.BestPoint, earlier *results.Fit) (*results.Fit, *Evaluation, error) {
	values := f.Grid.Values(best.Number)
	idle, err := f.probe(family, values)
	if err != nil {
		return nil, nil, err
	}
	fit := f.newFit(key, values)
	if earlier != nil && slices.Equal(earlier.Params, fit.Params) {
		*fit = *earlier
		fit.Best = &best
		family.Describe(fit, values, idle)
		fit, err = f.Refine(*fit, values)
		return fit, nil, err
	}

	evaluation, err := f.Evaluate(values)
	if err != nil {
		return nil, nil, err
	}
	fit.Best = &best
	family.Describe(fit, values, idle)
	f.setScore(fit, evaluation.Score())
	return fit, evaluation, nil
}

// probe returns the varying parameters that do nothing for the subject, at the best point and at both ends of the family.
func (f *Fitter) probe(family *Family, best model.Values) ([]int, error) {
	query := jobs.Query{Who: f.Who, Step: jobs.Probe, Alternatives: family.alternatives()}
	if len(query.Alternatives) == 0 {
		return nil, nil
	}
	query.Points = [][]float64{best.List, family.samples[0].List, family.samples[len(family.samples)-1].List}
	answers, err := f.Ask([]Request{{Query: query}})
	if err != nil {
		return nil, err
	}
	return answers[0].Idle, nil
}
