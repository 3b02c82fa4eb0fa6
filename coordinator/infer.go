package coordinator

import (
	"errors"
	"slices"
	"strings"

	"coinsweep/jobs"
	"coinsweep/model"
	"coinsweep/results"
)

// Manifests in formats 1 and 2 do not describe their models. This file finds out what it can from the program and from the tables.

// A pointKey places a point among a folder's designs.
type pointKey struct {
	design int
	number int64
}

// inferModels takes a model from the program if its version is the folder's, and otherwise infers it from the tables.
func (c *Coordinator) inferModels(program model.Catalog) (models []storedModel, err error) {
	changed := map[string]*storedModel{}
	var names []string
	for _, d := range c.sweep.Designs {
		if slices.Contains(names, d.Model) {
			continue
		}
		names = append(names, d.Model)
		if m := program.Find(d.Model); m == nil || m.Info().Version != d.Version {
			changed[d.Model] = c.outline(d.Model, m)
		}
	}
	if len(changed) > 0 {
		err = c.inferFromTables(changed)
	}
	for _, name := range names {
		if changed[name] != nil {
			models = append(models, *changed[name])
		} else {
			models = append(models, storedModelOf(program.Find(name).Info()))
		}
	}
	return models, err
}

// outline returns a model without parameters. If the program has another version of the model, that version describes the measures.
func (c *Coordinator) outline(name string, otherVersion model.Model) *storedModel {
	m := &storedModel{Name: name, Deterministic: true}
	var known model.Info
	if otherVersion != nil {
		known = *otherVersion.Info()
		m.Citation, m.Stepped = known.Citation, known.LearnerBytes != nil
	}
	if c.sweep.Data != nil {
		m.Reads = c.sweep.Data.Paradigm
	}
	var measures []string
	for _, d := range c.sweep.Designs {
		if d.Model == name {
			measures = slices.Concat(measures, d.Record, d.Weighted)
		}
	}
	if len(measures) == 0 {
		measures = []string{"output"} // every model has one
	}
	for k, name := range measures {
		if slices.Contains(measures[:k], name) {
			continue
		}
		measure := model.Measure{Name: name}
		if described := known.Measure(name); described != nil {
			measure = *described
		}
		m.Measures = append(m.Measures, measure)
	}
	return m
}

// inferFromTables gives some models their parameters, and notes the identity of every point.
// A default that no point shows stays unknown, so identities cannot be computed.
func (c *Coordinator) inferFromTables(models map[string]*storedModel) error {
	if !c.folder.Current() {
		return errors.New("its points table is not up to date, and this program has another version of one of its models; " +
			"run reduce with the program that wrote it")
	}
	fitted := map[results.FitKey][]string{}
	for _, fit := range c.folder.Fits() {
		fitted[fit.FitKey] = fit.Params
	}
	c.storedIDs = map[pointKey]string{}
	var firstPoints []results.Point
	err := c.folder.EachStoredPoint(func(id string, design int, number int64, values []results.StoredValue) {
		c.storedIDs[pointKey{design, number}] = id
		if design < 0 || design >= len(c.sweep.Designs) || models[c.sweep.Designs[design].Model] == nil {
			return
		}
		d := &c.sweep.Designs[design]
		if !slices.ContainsFunc(firstPoints, func(p results.Point) bool { return p.Design == design }) {
			firstPoints = append(firstPoints, results.Point{ID: id, Design: design, Number: number})
		}
		for _, value := range values {
			isFitted := func(pair string) bool { return strings.HasPrefix(pair, value.Param+"=") }
			given := sets(d, value.Param) || slices.ContainsFunc(fitted[results.FitKey{Label: d.Label, Number: number}], isFitted)
			models[d.Model].see(value, !given)
		}
	})
	if err != nil {
		return err
	}
	for k := range c.sweep.Designs {
		if d := &c.sweep.Designs[k]; models[d.Model] != nil {
			models[d.Model].seeDesign(d)
		}
	}
	return c.inferRandomness(models, firstPoints)
}

func sets(d *jobs.Design, param string) bool {
	return d.Sets(param) || d.Sample != nil && slices.ContainsFunc(d.Sample.Ranges, func(r jobs.Range) bool { return r.Param == param })
}

// see takes in one value of a parameter.
func (m *storedModel) see(value results.StoredValue, isDefault bool) {
	k := slices.IndexFunc(m.Params, func(p storedParam) bool { return p.Name == value.Param })
	if k < 0 {
		k = len(m.Params)
		m.Params = append(m.Params, storedParam{Name: value.Param, Kind: value.Kind})
	}
	p := &m.Params[k]
	if p.Kind == model.Choice && value.Text != "" && !slices.Contains(p.Choices, value.Text) {
		p.Choices = append(p.Choices, value.Text)
	}
	if isDefault {
		reader := p.param()
		parsed, _ := reader.Parse(value.Text) // the table's own spelling always can be
		p.Default = results.Optional(parsed)
	}
}

// seeDesign takes in the values that a design lists, since some of its points may not be finished.
func (m *storedModel) seeDesign(d *jobs.Design) {
	for _, axis := range d.Axes {
		for k := 0; k < len(axis.Values) && len(axis.Params) > 0; k++ {
			m.see(results.StoredValue{Param: axis.Params[k%len(axis.Params)], Kind: model.Choice, Text: axis.Values[k]}, false)
		}
	}
	ranges := d.Bounds
	if d.Sample != nil {
		ranges = slices.Concat(ranges, d.Sample.Ranges)
	}
	for _, r := range ranges {
		m.see(results.StoredValue{Param: r.Param, Kind: model.Real}, false)
	}
}

// inferRandomness takes a model to be random if the first point of one of its designs had several runs.
func (c *Coordinator) inferRandomness(models map[string]*storedModel, firstPoints []results.Point) error {
	owners := map[string]*storedModel{}
	for _, p := range firstPoints {
		owners[p.ID] = models[c.sweep.Designs[p.Design].Model]
	}
	see := func(pointID string, runs int64) {
		if m := owners[pointID]; m != nil && runs > 1 {
			m.Deterministic = false
		}
	}
	if c.sweep.Scored() {
		return c.folder.EachScore(func(score results.Score) { see(score.PointID, score.Runs) })
	}
	return c.folder.FirstTrialsOf(firstPoints, false, func(row *results.TrialRow) { see(row.PointID, int64(row.Runs)) })
}
