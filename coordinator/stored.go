package coordinator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"coinsweep/model"
	"coinsweep/model/random"
	"coinsweep/results"
)

// A storedModel is what a manifest keeps of a model: enough to show its results, and nothing to run.
type storedModel struct {
	Name          string          `json:"name"`
	Citation      string          `json:"citation"`
	Reads         model.Paradigm  `json:"reads,omitempty"`
	Noise         string          `json:"noise,omitempty"`
	Deterministic bool            `json:"deterministic"`
	Stepped       bool            `json:"stepped"`
	Params        []storedParam   `json:"parameters"`
	Measures      []model.Measure `json:"measures"`
}

type storedParam struct {
	Name    string           `json:"name"`
	Kind    model.Kind       `json:"kind"`
	Default results.Optional `json:"default"`
	Choices []string         `json:"choices,omitempty"`
	Draft   float64          `json:"draft,omitempty"`
}

// param returns the parameter without its range, which matters only to new runs.
func (p storedParam) param() model.Param {
	return model.Param{
		Name: p.Name, Kind: p.Kind, Default: float64(p.Default), Choices: p.Choices, Draft: p.Draft,
		Min: -math.MaxFloat64, Max: math.MaxFloat64,
	}
}

func storedModelOf(info *model.Info) storedModel {
	m := storedModel{
		Name: info.Name, Citation: info.Citation, Reads: info.Reads, Noise: info.Noise,
		Deterministic: info.Deterministic, Stepped: info.LearnerBytes != nil, Measures: info.Measures,
	}
	for _, p := range info.Params {
		m.Params = append(m.Params, storedParam{p.Name, p.Kind, results.Optional(p.Default), p.Choices, p.Draft})
	}
	return m
}

// shown returns a model that describes itself as the stored one did.
func (m storedModel) shown(version int) (model.Model, error) {
	info := model.Info{
		Name: m.Name, Citation: m.Citation, Version: version, Reads: m.Reads, Noise: m.Noise,
		Deterministic: m.Deterministic, Measures: m.Measures,
	}
	if m.Stepped {
		info.LearnerBytes = func(model.Setup) int { return 0 }
	}
	for _, stored := range m.Params {
		p := stored.param()
		if !p.Allows(p.Default) {
			return nil, fmt.Errorf("the manifest gives %s a default that it cannot have", p.Name)
		}
		info.Params = append(info.Params, p)
	}
	return &model.Plain{
		About: info,
		Cost:  func(model.Setup) model.Estimate { return model.Estimate{} },
		Simulate: func(context.Context, model.Setup, random.Seed, *model.Record) error {
			return errors.New("a model that is only stored cannot run")
		},
	}, nil
}

// storedCatalog returns the folder's models as they were when it was written, whatever the program has now.
func (c *Coordinator) storedCatalog(program model.Catalog) (catalog model.Catalog, err error) {
	var stored []storedModel
	if c.status.Models != nil {
		err = json.Unmarshal(c.status.Models, &stored)
	} else {
		stored, err = c.inferModels(program)
	}
	if err != nil {
		return nil, err
	}
	versions := map[string]int{}
	for _, d := range c.sweep.Designs {
		versions[d.Model] = d.Version
	}
	for _, m := range stored {
		shown, err := m.shown(versions[m.Name])
		if err != nil {
			return nil, err
		}
		catalog = append(catalog, shown)
	}
	return catalog, catalog.Check()
}
