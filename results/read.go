package results

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"coinsweep/model"
)

// read passes on the rows of a table that is a single file, if it exists.
func (f *Folder) read(table Table, schema *arrow.Schema, columns []int, use writeFunc) error {
	if listed := f.manifest.file(table); listed == nil || listed.Rows == 0 {
		return nil
	}
	return f.manifest.file(table).open(f.dir, func(file *io.SectionReader) error { return readParquet(file, schema, columns, use) })
}

// open passes on a file of a folder, once it has matched its checksum.
func (listed *File) open(dir string, use func(*io.SectionReader) error) error {
	path := filepath.Join(dir, listed.Path)
	file, err := os.Open(path)
	reason := isMissing
	if err == nil {
		defer func() { _ = file.Close() }()
		reason, err = compareContents(file, listed)
	}
	if reason != "" {
		return fmt.Errorf("%s %s; run its spec again to recompute it", path, reason)
	} else if err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, listed.Bytes))
}

// EachScore passes on the rows of the scores table. Those of one point come
// together. Their strings are valid only during the call.
func (f *Folder) EachScore(use func(Score)) error {
	return f.read(Scores, schemas[Scores], nil, func(record arrow.Record) error {
		c := record.Columns()
		point, participant, group := c[0].(*array.String), c[1].(*array.String), c[2].(*array.String)
		logLikelihood, standardError := c[3].(*array.Float64), c[4].(*array.Float64)
		n, runs := c[5].(*array.Int32), c[6].(*array.Int32)
		for row := range point.Len() {
			use(Score{Key{point.Value(row), participant.Value(row), group.Value(row)},
				logLikelihood.Value(row), orNaN(standardError, row), int(n.Value(row)), int64(runs.Value(row))})
		}
		return nil
	})
}

// EachPointID passes on each finished point's identity, which is valid only during the call, and finds its number on request.
func (f *Folder) EachPointID(use func(id string, design int, number func() int64)) error {
	return f.eachPoint(arrow.NewSchema(pointFields[:1], nil), []int{0}, func(record arrow.Record, row, design int, number func() int64) {
		use(record.Column(0).(*array.String).Value(row), design, number)
	})
}

// A StoredValue is a cell of the points table that is not null, spelled as model.Param.Parse reads it.
type StoredValue struct {
	Param string
	Kind  model.Kind
	Text  string
}

// EachStoredPoint passes on each finished point as the points table has it, whatever has become of its model.
func (f *Folder) EachStoredPoint(use func(id string, design int, number int64, values []StoredValue)) error {
	return f.eachPoint(nil, nil, func(record arrow.Record, row, design int, number func() int64) {
		var values []StoredValue
		for k, column := range record.Columns() {
			for kind, arrowType := range paramTypes {
				if k >= len(pointFields) && column.IsValid(row) && arrow.TypeEqual(column.DataType(), arrowType) {
					values = append(values, StoredValue{record.ColumnName(k), kind, strings.Clone(column.ValueStr(row))})
				}
			}
		}
		use(strings.Clone(record.Column(0).ValueStr(row)), design, number(), values)
	})
}

func (f *Folder) eachPoint(schema *arrow.Schema, columns []int, use func(record arrow.Record, row, design int, number func() int64)) error {
	design, place, left := -1, int64(0), int64(0)
	number := func() int64 { return f.manifest.Finished[design].At(place) }
	designs := slices.Sorted(maps.Keys(f.manifest.Finished))
	return f.read(Points, schema, columns, func(record arrow.Record) error {
		for row := range int(record.NumRows()) {
			for ; left == 0; designs = designs[1:] {
				design, place, left = designs[0], 0, f.manifest.Finished[designs[0]].Len()
			}
			use(record, row, design, number)
			place, left = place+1, left-1
		}
		return nil
	})
}

// EachStoredFit passes on each row's number of free parameters and its warnings, as the fits table has them.
func (f *Folder) EachStoredFit(use func(label, participant string, k int, warnings []string)) error {
	return f.read(Fits, nil, nil, func(record arrow.Record) error {
		column := func(name string) arrow.Array { return record.Column(record.Schema().FieldIndices(name)[0]) }
		for row := range int(record.NumRows()) {
			var warnings []string
			if text := strings.Clone(column("warnings").ValueStr(row)); text != "" {
				warnings = strings.Split(text, "; ")
			}
			use(column("label").ValueStr(row), column("participant").ValueStr(row), int(column("k").(*array.Int32).Value(row)), warnings)
		}
		return nil
	})
}

// Dir returns the folder's path.
func (f *Folder) Dir() string { return f.dir }

// Tables lists the tables that the folder has, with their numbers of rows.
func (f *Folder) Tables() map[Table]int64 {
	rows := map[Table]int64{}
	for _, file := range f.manifest.Files {
		rows[file.Table] += file.Rows
	}
	return rows
}
