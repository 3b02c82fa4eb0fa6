package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"coinsweep/results/span"
)

// FormatVersion is that of the folders that this program writes, and the newest that it reads.
const FormatVersion = 3

const manifestName = "manifest.json"

// A Manifest describes a results folder.
type Manifest struct {
	FormatVersion int `json:"format_version"`
	Status
	// Checkpoint counts the times that shards were compacted into the tables.
	Checkpoint int `json:"checkpoint"`
	// Finished holds the points that were computed. The points table has them in this order.
	Finished Coverage `json:"finished"`
	Files    []File   `json:"files"`
	// Fits holds those that are finished, of real and of simulated people. In a sweep it holds the best points, scored again.
	Fits []Fit `json:"fits,omitempty"`
}

// Status is the part of a manifest that the coordinator decides.
type Status struct {
	ProgramVersion string         `json:"program_version"`
	ModelVersions  map[string]int `json:"model_versions"`
	// Complete is set if nothing that the last run asked for is missing.
	Complete bool `json:"complete"`
	// Failed counts the points that failed in the last run, and Failures lists the first of them.
	Failed   int64           `json:"failed"`
	Failures []Failure       `json:"failures"`
	Spec     json.RawMessage `json:"spec"`
	// Models describes the spec's models, so that the folder can be shown without them. Formats 1 and 2 lack it.
	Models json.RawMessage `json:"models,omitempty"`
}

// A Failure is a point that gave no result.
type Failure struct {
	PointID string `json:"point_id"`
	Label   string `json:"label"`
	Task    string `json:"task"`
	// Params holds the values that differ from their defaults, as name=value.
	Params []string `json:"params"`
	Reason string   `json:"reason"`
}

// Coverage holds some points of each design, by the design's position in the spec.
type Coverage map[int]span.Set

// Union returns the points in either.
func (c Coverage) Union(others ...Coverage) Coverage {
	ranges := map[int][]span.Range{}
	for _, coverage := range append(others, c) {
		for design, points := range coverage {
			ranges[design] = append(ranges[design], points...)
		}
	}
	union := Coverage{}
	for design := range ranges {
		union[design] = span.Of(ranges[design]...)
	}
	return union
}

// Len counts the points.
func (c Coverage) Len() (n int64) {
	for _, points := range c {
		n += points.Len()
	}
	return n
}

// A File is one Parquet file of a table.
type File struct {
	// Path is relative to the folder, with forward slashes.
	Path   string `json:"path"`
	Table  Table  `json:"table"`
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
	Rows   int64  `json:"rows"`
	// Points are those whose rows it holds. For the points table, see Finished.
	Points Coverage `json:"points,omitempty"`
}

// file returns the first file of a table, or nil.
func (m *Manifest) file(table Table) *File {
	if k := slices.IndexFunc(m.Files, func(f File) bool { return f.Table == table }); k >= 0 {
		return &m.Files[k]
	}
	return nil
}

// Stored returns the points whose rows a table holds.
func (m *Manifest) Stored(table Table) Coverage {
	var parts []Coverage
	for _, file := range m.Files {
		if file.Table == table {
			parts = append(parts, file.Points)
		}
	}
	return Coverage{}.Union(parts...)
}

func sameJSON(a, b *Manifest) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

// A Refusal says why a folder cannot be used. The folder is left as it was.
type Refusal struct{ Dir, Reason string }

func (r *Refusal) Error() string { return r.Dir + " " + r.Reason }

// readManifest returns nil if dir has none.
func readManifest(dir string) (*Manifest, error) {
	contents, err := os.ReadFile(filepath.Join(dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var m Manifest
	err = json.Unmarshal(contents, &m)
	if m.FormatVersion > FormatVersion {
		return nil, &Refusal{dir, fmt.Sprintf("is in format %d, and this program reads up to format %d; use a newer coinsweep", m.FormatVersion, FormatVersion)}
	}
	if err == nil {
		err = m.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged or is not coinsweep's (%w); restore it, or choose another folder", filepath.Join(dir, manifestName), err)
	}
	return &m, nil
}

func (m *Manifest) check() error {
	if m.FormatVersion < 1 {
		return errors.New("it has no format_version")
	}
	for _, file := range m.Files {
		if !filepath.IsLocal(file.Path) {
			return fmt.Errorf("%q is outside the folder", file.Path)
		}
		if file.Table == Points && file.Rows != m.Finished.Len() {
			return fmt.Errorf("%s has other points than are finished", file.Path)
		}
		for design, points := range file.Points {
			if len(points.Minus(m.Finished[design])) > 0 {
				return fmt.Errorf("%s has points that are not finished", file.Path)
			}
		}
	}
	return nil
}
