// Package data owns the reading of participants' files: their columns, the
// schedules in them, and their scale and sign.
package data

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"coinsweep/jobs/input"
	"coinsweep/model"
)

// A Name is a word from the spec, with where it stands.
type Name struct {
	Text string
	input.Place
}

// Source is the data section of a spec.
type Source struct {
	Path string
	// Place is the line of the spec that names the file.
	Place input.Place
	// Columns renames the columns of some Roles. An empty list leaves a role unused.
	Columns map[string][]Name
	// Participants are the ones to keep. By default all are.
	Participants []Name
	// Scale is nil unless the spec gives it.
	Scale *Scale
	// Sign is judged from the data if it is empty.
	Sign Sign
	// MeasuredAll scores every trial even though the file has a channel column.
	MeasuredAll bool
	// Gaps says what missing trial numbers stand for. By default they are an error.
	Gaps Gaps
}

// Gaps is a meaning of missing trial numbers.
type Gaps string

// The meanings of a gap.
const (
	GapsAreChannel Gaps = "channel"
	GapsAreNothing Gaps = "nothing"
)

// A Participant is one person's schedule and responses, in model units.
type Participant struct {
	ID, Group string
	Schedule  model.Schedule
	// Adaptation is NaN on trials that are not scored, and nil if the file has no such column.
	Adaptation []float64
}

// Scored counts the trials with a response.
func (p *Participant) Scored() int {
	n := 0
	for _, a := range p.Adaptation {
		if !math.IsNaN(a) {
			n++
		}
	}
	return n
}

// Summary records what was read, and identifies it.
type Summary struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
	Scale  Scale  `json:"scale"`
	// Sign is empty if the file has no adaptation.
	Sign           Sign     `json:"sign,omitempty"`
	IgnoredColumns []string `json:"ignored_columns,omitempty"`
	// Overridden counts the perturbations and clamps that another column overrode.
	Overridden int `json:"overridden,omitempty"`
	// Unscored counts the responses left out because they are not on channel trials.
	Unscored     int      `json:"unscored,omitempty"`
	Participants []Digest `json:"participants"`
}

// A Digest identifies a participant's trials however the file was saved.
type Digest struct {
	ID     string `json:"id"`
	Group  string `json:"group,omitempty"`
	SHA256 string `json:"sha256"`
}

func (p *Participant) digest() Digest {
	text := []byte(p.Schedule.String())
	for t, a := range p.Adaptation {
		if !math.IsNaN(a) {
			text = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(text, uint32(t)), math.Float64bits(a+0))
		}
	}
	return Digest{p.ID, p.Group, checksum(text)}
}

func checksum(contents []byte) string {
	sum := sha256.Sum256(contents)
	return hex.EncodeToString(sum[:])
}

// Read returns the chosen participants, in the file's order.
func Read(s *Source) ([]Participant, *Summary, error) {
	contents, err := s.Place.ReadFile(s.Path, MaxFileSize)
	if err != nil {
		return nil, nil, err
	}
	summary := &Summary{File: filepath.Base(s.Path), SHA256: checksum(contents)}
	people, err := s.readTrials(contents, summary)
	if err != nil {
		return nil, nil, err
	}
	if err := s.toModelUnits(people, summary); err != nil {
		return nil, nil, err
	}
	if people, err = s.choose(people); err != nil {
		return nil, nil, err
	}
	for k := range people {
		summary.Participants = append(summary.Participants, people[k].digest())
	}
	return people, summary, nil
}

func (s *Source) choose(people []Participant) ([]Participant, error) {
	if s.Participants == nil {
		return people, nil
	}
	ids, chosen := make([]string, len(people)), map[string]bool{}
	for k, p := range people {
		ids[k], chosen[p.ID] = p.ID, false
	}
	for _, name := range s.Participants {
		if _, known := chosen[name.Text]; !known {
			return nil, name.Errorf("%s has no participant %q; %s", s.Path, name.Text, input.Suggest(name.Text, ids))
		}
		chosen[name.Text] = true
	}
	return slices.DeleteFunc(people, func(p Participant) bool { return !chosen[p.ID] }), nil
}

// whose names a participant in a message. A file without a participant column has one, with no name.
func whose(id string) string {
	if id == "" {
		return "the file"
	}
	return fmt.Sprintf("participant %q", id)
}
