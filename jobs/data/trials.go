package data

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"coinsweep/jobs/input"
	"coinsweep/model"
)

// A record is one row, before the rows are put in order.
type record struct {
	line, number int
	trial        model.Trial
	cue          string
	adaptation   float64
}

type person struct {
	id, group string
	records   []record
}

// trialReader turns a table's rows into records.
type trialReader struct {
	*Source
	*Table
	layout  layout
	summary *Summary
}

// readTrials returns everyone in the file, in the file's units.
func (s *Source) readTrials(contents []byte, summary *Summary) ([]Participant, error) {
	names := s.headerNames()
	if len(names) == 0 {
		return nil, s.Place.Errorf("columns leaves out both perturbation and clamp; name a column for one of them")
	}
	table, err := OpenTable(s.Path, contents, names)
	if err != nil {
		return nil, err
	}
	r := trialReader{Source: s, Table: table, summary: summary}
	if r.layout, summary.IgnoredColumns, err = s.findColumns(table); err != nil {
		return nil, err
	}
	people, err := r.readPeople()
	if err != nil {
		return nil, err
	}
	participants := make([]Participant, len(people))
	for k, p := range people {
		if participants[k], err = r.arrange(p); err != nil {
			return nil, err
		}
	}
	return participants, nil
}

func (r *trialReader) has(role string) bool { return r.layout.one(role) >= 0 }

func (r *trialReader) line(n int) input.Place { return input.Place{File: r.Path, Line: n} }

func (r *trialReader) readPeople() ([]*person, error) {
	var people []*person
	byID := map[string]*person{}
	for row, err := range r.Rows(r.layout.width()) {
		if err != nil {
			return nil, err
		}
		// Empty rows at the end are padding, unless a channel trial would look just like them.
		padding := row.Cells == nil && (r.has("participant") || r.has("adaptation"))
		if row.EmptyBefore > 0 && len(people) > 0 && !r.has("trial") && !padding {
			return nil, r.line(row.EmptyBefore).Errorf("this empty row could be a channel trial; remove it, write NA in it, or add a trial column")
		}
		if row.Cells == nil {
			break
		}
		id, group, err := r.identify(row)
		if err != nil {
			return nil, err
		}
		// An accent can be typed in two ways.
		p := byID[norm.NFC.String(id)]
		if p == nil {
			p = &person{id: id, group: group}
			byID[norm.NFC.String(id)], people = p, append(people, p)
		}
		if group != p.group && norm.NFC.String(group) != norm.NFC.String(p.group) {
			return nil, row.Errorf("%s is in group %q here and in %q on line %d; if they are two people, write columns: {participant: [group, participant]} under data in the spec",
				whose(id), group, p.group, p.records[0].line)
		}
		record, err := r.record(row)
		if err != nil {
			return nil, err
		}
		p.records = append(p.records, record)
	}
	if len(people) == 0 {
		return nil, r.Table.Place.Errorf("there are no rows under this header; add one row per trial")
	}
	return people, nil
}

func (r *trialReader) identify(row Row) (id, group string, err error) {
	key := func(role string) string {
		var parts []string
		for _, column := range r.layout[role] {
			cell := row.Cells[column]
			if cell == "" && role == "participant" {
				err = row.Errorf("%s is empty; fill it in on every row", r.Header[column])
			} else if strings.ContainsRune(cell, utf8.RuneError) {
				err = row.Errorf("%s is not in UTF-8; save the file as CSV in UTF-8", r.Header[column])
			}
			parts = append(parts, cell)
		}
		return strings.Join(parts, "/")
	}
	id, group = key("participant"), key("group")
	return id, group, err
}

func (r *trialReader) record(row Row) (record, error) {
	var err error
	number := func(role string) float64 {
		value, failure := r.Number(row, r.layout.one(role))
		err = cmp.Or(err, failure)
		return value
	}
	flag := func(role string, byDefault bool) bool {
		value, failure := r.flag(row, r.layout.one(role), byDefault)
		err = cmp.Or(err, failure)
		return value
	}
	out := record{line: row.Line, adaptation: number("adaptation")}
	perturbation, clamp, channel := number("perturbation"), number("clamp"), flag("channel", false)
	switch {
	case !flag("feedback", true) || channel || math.IsNaN(perturbation) && math.IsNaN(clamp):
		out.trial.Kind = model.Channel
	case !math.IsNaN(clamp):
		out.trial.Kind, out.trial.Size = model.Clamp, clamp
	default:
		out.trial.Size = perturbation
	}
	if out.trial.Kind != model.Perturbed && math.Abs(perturbation) > 0 || out.trial.Kind != model.Clamp && math.Abs(clamp) > 0 {
		r.summary.Overridden++
	}
	if r.has("channel") && !channel && !r.MeasuredAll && !math.IsNaN(out.adaptation) {
		out.adaptation = math.NaN()
		r.summary.Unscored++
	}
	out.trial.Stationary, out.trial.Break = flag("stationary", false), flag("break", false)
	if r.has("cue") {
		out.cue = row.Text(r.layout.one("cue"))
	}
	if column := r.layout.one("trial"); column >= 0 {
		trial := number("trial")
		if err == nil && (trial != math.Trunc(trial) || math.Abs(trial) > 1e15) {
			err = row.Errorf("%s is %q; give every row a whole trial number", r.Header[column], row.Cells[column])
		}
		out.number = int(trial)
	}
	return out, err
}

// arrange puts a person's records in trial order.
func (r *trialReader) arrange(p *person) (Participant, error) {
	slices.SortStableFunc(p.records, func(a, b record) int { return cmp.Compare(a.number, b.number) })
	out, cues := Participant{ID: p.id, Group: p.group}, model.CueNumbers{}
	add := func(trial model.Trial, adaptation float64) {
		out.Schedule = append(out.Schedule, trial)
		if r.has("adaptation") {
			out.Adaptation = append(out.Adaptation, adaptation)
		}
	}
	for k, next := range p.records {
		missing := 0
		if k > 0 && r.has("trial") {
			var err error
			if missing, err = r.missingBetween(p, p.records[k-1], next); err != nil {
				return out, err
			}
		}
		if len(out.Schedule)+missing >= model.MaxTrials {
			return out, r.line(next.line).Errorf("%s has more than the limit of %d trials; check the participant and trial columns", whose(p.id), model.MaxTrials)
		}
		for range missing {
			add(model.Trial{Kind: model.Channel}, math.NaN())
		}
		if next.trial.Cue = cues.Number(next.cue); next.trial.Cue > model.MaxCues {
			return out, r.line(next.line).Errorf("%s has more than the limit of %d different cues; check the cue column", whose(p.id), model.MaxCues)
		}
		add(next.trial, next.adaptation)
	}
	return out, nil
}

// missingBetween returns the number of channel trials to insert between two records.
func (r *trialReader) missingBetween(p *person, last, next record) (int, error) {
	switch missing := next.number - last.number - 1; {
	case missing < 0:
		return 0, r.line(next.line).Errorf("%s has trial %d here and on line %d; number each trial once, or name the column that tells people apart under columns: {participant: …} in the spec",
			whose(p.id), next.number, last.line)
	case missing == 0 || r.Gaps == GapsAreNothing:
		return 0, nil
	case r.Gaps == GapsAreChannel:
		return missing, nil
	}
	return 0, r.line(next.line).Errorf("%s jumps from trial %d to %d; add the missing rows or, under data in the spec, write gaps: channel if they gave no feedback or gaps: nothing if they did not take place",
		whose(p.id), last.number, next.number)
}
