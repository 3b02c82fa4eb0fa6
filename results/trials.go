package results

import (
	"bytes"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/parquet/file"

	"coinsweep/model"
)

// A TrialRow is one of the trials table. Its strings are valid only during the call that it is passed to.
type TrialRow struct {
	PointID, Participant, Measure string
	model.Cell
	// SD is NaN if it is unknown.
	Mean, SD float64
	Runs     int32
}

func orNaN(column *array.Float64, row int) float64 {
	if column.IsNull(row) {
		return math.NaN()
	}
	return column.Value(row)
}

func orZero(column *array.Int32, row int) int32 {
	if column.IsNull(row) {
		return 0
	}
	return column.Value(row)
}

// readTrials passes on the rows of the row groups that choose picks, one after another.
func (f *Folder) readTrials(listed *File, choose func(source *file.Reader, group int) bool, use func(*TrialRow)) error {
	var each writeFunc = func(record arrow.Record) error {
		c := record.Columns()
		point, participant, measure := c[0].(*array.String), c[1].(*array.String), c[4].(*array.String)
		trial, index, mean, sd, runs := c[3].(*array.Int32), c[5].(*array.Int32), c[6].(*array.Float64), c[7].(*array.Float64), c[8].(*array.Int32)
		var r TrialRow
		for row := range point.Len() {
			r = TrialRow{point.Value(row), participant.Value(row), measure.Value(row),
				model.Cell{Trial: orZero(trial, row), Index: orZero(index, row)}, mean.Value(row), orNaN(sd, row), runs.Value(row)}
			use(&r)
		}
		return nil
	}
	return listed.open(f.dir, func(contents *io.SectionReader) error {
		source, err := file.NewParquetReader(contents)
		for group := 0; err == nil && group < source.NumRowGroups(); group++ {
			if choose(source, group) {
				err = readGroups(source, schemas[Trials], nil, []int{group}, each)
			}
		}
		return err
	})
}

// FirstTrialsOf passes on the rows of a few points, for each one's first participant. It reads only the row groups that have them.
// If scattered is set, a participant's rows need not stand together, and all the rows of each point are read.
func (f *Folder) FirstTrialsOf(points []Point, scattered bool, use func(*TrialRow)) error {
	for _, listed := range f.manifest.Files {
		// wanted has each point until its rows have passed, with its participant once that is known.
		wanted := map[string]*string{}
		for _, p := range points {
			if listed.Table == Trials && listed.Points[p.Design].Contains(p.Number) {
				wanted[p.ID] = nil
			}
		}
		if len(wanted) == 0 {
			continue
		}
		choose := func(source *file.Reader, group int) bool {
			return len(wanted) > 0 && mayHold(source.RowGroup(group), wanted)
		}
		err := f.readTrials(&listed, choose, func(row *TrialRow) {
			switch first, ok := wanted[row.PointID]; {
			case !ok:
			case first == nil:
				wanted[strings.Clone(row.PointID)] = new(strings.Clone(row.Participant))
				use(row)
			case *first == row.Participant:
				use(row)
			case !scattered:
				delete(wanted, row.PointID)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// mayHold looks for some identities in the dictionary of a row group's first column.
func mayHold(group *file.RowGroupReader, ids map[string]*string) bool {
	const complete = 1 << 19 // the writer gives up on a dictionary of twice this size
	pages, err := group.GetColumnPageReader(0)
	if err != nil || !pages.Next() {
		return true
	}
	dictionary, ok := pages.Page().(*file.DictionaryPage)
	return !ok || len(dictionary.Data()) > complete ||
		slices.ContainsFunc(slices.Collect(maps.Keys(ids)), func(id string) bool { return bytes.Contains(dictionary.Data(), []byte(id)) })
}

// SampleTrials passes on all rows if there are a few million or fewer, and otherwise as many from evenly spaced row groups.
func (f *Folder) SampleTrials(use func(*TrialRow)) error {
	const mostRows, mostFiles = 6 << 20, 12
	files := slices.DeleteFunc(slices.Clone(f.manifest.Files), func(listed File) bool { return listed.Table != Trials })
	n := min(len(files), mostFiles)
	for k := range n {
		listed := &files[k*len(files)/n]
		every := 1
		if f.Tables()[Trials] > mostRows {
			every += int(listed.Rows * int64(n) / mostRows)
		}
		if err := f.readTrials(listed, func(_ *file.Reader, group int) bool { return group%every == 0 }, use); err != nil {
			return err
		}
	}
	return nil
}
