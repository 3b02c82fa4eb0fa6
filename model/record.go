package model

import (
	"fmt"
	"slices"
)

// A Record collects one run's measures. It drops those that nobody asked for.
// What is asked for must change no other measure, so work that Wants skips draws from a stream of its own.
type Record struct {
	setup  Setup
	series []Series
	// settled is set once a run has shown which cells there are.
	settled bool
	err     error
}

// NewRecord returns an empty record of a setup's measures. A Plain model is given one.
func NewRecord(setup Setup) *Record {
	return &Record{setup: setup, series: make([]Series, len(setup.Measures))}
}

// Restart empties the record for another run.
func (r *Record) Restart() {
	for k := range r.series {
		r.series[k].Values = r.series[k].Values[:0]
		if !r.settled {
			r.series[k].Cells = nil
		}
	}
}

// Finish ends a run. It returns an error if the run had other cells than the first run.
func (r *Record) Finish() error {
	r.settled = true
	return r.err
}

// Series returns what was recorded, in the order of the setup's measures.
func (r *Record) Series() []Series { return r.series }

// Wants reports whether any of some measures is asked for.
func (r *Record) Wants(measures ...string) bool {
	return slices.ContainsFunc(measures, func(name string) bool { return slices.Contains(r.setup.Measures, name) })
}

// Add gives a cell its value. Step and index count from 1, and 0 means that one does not apply.
func (r *Record) Add(measure string, step, index int, value float64) {
	k := slices.Index(r.setup.Measures, measure)
	if k < 0 {
		return
	}
	s, cell := &r.series[k], Cell{int32(step), int32(index)}
	if n := len(s.Values); !r.settled {
		s.Cells = append(s.Cells, cell)
	} else if n >= len(s.Cells) || s.Cells[n] != cell {
		r.err = fmt.Errorf("%s has other cells than in the first run", measure)
	}
	s.Values = append(s.Values, value)
}

// Set gives a measure of the whole run its one value.
func (r *Record) Set(measure string, value float64) { r.Add(measure, 0, 0, value) }

// SetAll gives a measure a value for each index, at one step.
func (r *Record) SetAll(measure string, step int, values ...float64) {
	for k, value := range values {
		r.Add(measure, step, k+1, value)
	}
}
