// Package spec owns the reading of a spec: from YAML to a checked sweep.
package spec

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"coinsweep/jobs"
	"coinsweep/jobs/input"
	"coinsweep/model"
)

const defaultSeed = 1

// defaultRuns has more for a score, which is noisy and too low with few.
func defaultRuns(s *jobs.Settings) int64 {
	if s.Scored() {
		return 1000
	}
	return 100
}

var specKeys = []string{"name", "seed", "runs", "task", "data", "models", "fit", "refine", "record", "store_runs"}

// reader builds a sweep from one spec.
type reader struct {
	catalog model.Catalog
	jobs.Request
	// settings has those of each task, by its full name.
	settings map[string]map[string]float64
	// These count what the designs and tasks so far have.
	points         float64
	values, trials int
}

// Load reads a spec and the files that it names. Bad input gives an *input.Error.
func Load(path string, catalog model.Catalog) (request *jobs.Request, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case failure:
			request, err = nil, problem.error
		default:
			panic(problem)
		}
	}()
	root := parse(path)
	fields := root.fields(specKeys...)
	r := reader{catalog: catalog}
	r.Settings = jobs.Settings{
		Name:      fields["name"].textOr(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))),
		Seed:      seed(fields["seed"]),
		Scoring:   jobs.CurrentScoring,
		StoreRuns: fields["store_runs"].flag(),
	}
	if r.RunsGiven = fields["runs"].given(); r.RunsGiven {
		r.Runs = fields["runs"].count(jobs.MaxRuns)
	}
	switch task, data := fields["task"], fields["data"]; {
	case task.given() && data.given():
		task.fail("a data file brings its own schedule; remove either task or data, or give the blocks as schedule: under data")
	case task.given():
		r.readTasks(task)
	case data.given():
		r.readData(data, r.paradigm(fields["models"]))
	default:
		root.fail("the spec has no task; add task: spontaneous-recovery, or data: {file: …}")
	}
	if r.readFit(fields); !r.RunsGiven {
		r.Runs = defaultRuns(&r.Settings)
	}
	r.readRefine(fields["refine"])
	r.readModels(fields["models"])
	r.readRecord(fields["record"])
	for _, d := range r.Designs {
		if rows := r.bind(d).LeastRows(); rows > jobs.MaxJobRows {
			fields["record"].fail("%s on %s would store %.3g rows for one schedule, above the limit of %d; record less, or take fewer trials or participants", d.Label, d.Task, rows, jobs.MaxJobRows)
		}
	}
	if r.StoreRuns && fields["record"].given() && len(fields["record"].items()) == 0 {
		fields["store_runs"].fail("store_runs keeps the measures under record, which is empty; name a measure or remove store_runs")
	}
	return &r.Request, nil
}

func seed(n node) uint64 {
	value, err := strconv.ParseUint(n.textOr(strconv.Itoa(defaultSeed)), 10, 64)
	if err != nil {
		n.fail("seed cannot be %q; give a whole number that is not negative", n.text())
	}
	return value
}

// path resolves a file name relative to the spec.
func (n node) path() string {
	if filepath.IsAbs(n.text()) {
		return n.text()
	}
	return filepath.Join(filepath.Dir(n.File), n.text())
}

func (r *reader) measures(d *jobs.Design) []model.Measure {
	return r.catalog.Find(d.Model).Info().MeasuresOn(d.TaskName())
}

// readRecord gives each design those of the listed measures that its model has on its task.
func (r *reader) readRecord(record node) {
	var wanted, offered []string
	for _, d := range r.Designs {
		for _, m := range r.measures(&d) {
			if !slices.Contains(offered, m.Name) {
				offered = append(offered, m.Name)
			}
		}
	}
	if record.given() {
		for _, item := range record.items() {
			name := strings.ToLower(item.text())
			if base, weighted := strings.CutPrefix(name, jobs.WeightedPrefix); !slices.Contains(offered, base) {
				item.fail("no model in this spec has a measure %q on its tasks; %s", item.text(), input.Suggest(base, offered))
			} else if weighted && !r.Scored() {
				item.fail("%s needs responses to weight the runs by; add data with an adaptation column, or record %s", name, base)
			}
			wanted = append(wanted, name)
		}
	}
	for k := range r.Designs {
		d := &r.Designs[k]
		d.Record = []string{}
		for position, m := range r.measures(d) {
			if slices.Contains(wanted, m.Name) || !record.given() && (position == 0 || m.Main) && (r.Fit == nil || r.Fit.Level != jobs.ByGroup) {
				d.Record = append(d.Record, m.Name)
			}
			if slices.Contains(wanted, jobs.WeightedPrefix+m.Name) {
				d.Weighted = append(d.Weighted, m.Name)
			}
		}
		if len(wanted) > 0 && len(d.Record) == 0 && !r.Scored() {
			record.fail("%s has none of these measures on %s, so its runs would store nothing; add %s", d.Model, d.TaskName(), r.measures(d)[0].Name)
		}
	}
}
