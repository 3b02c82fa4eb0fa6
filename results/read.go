package results

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
)

// read passes on the rows of a table that is a single file, if it exists.
func (f *Folder) read(table Table, schema *arrow.Schema, columns []int, use writeFunc) error {
	if listed := f.manifest.file(table); listed == nil || listed.Rows == 0 {
		return nil
	}
	return f.open(table, func(file *io.SectionReader) error { return readParquet(file, schema, columns, use) })
}

// open passes on a table that is a single file, once that has matched its checksum.
func (f *Folder) open(table Table, use func(*io.SectionReader) error) error {
	listed, path := f.manifest.file(table), filepath.Join(f.dir, table.Path())
	if reason, err := compare(path, listed); err != nil {
		return err
	} else if reason != "" {
		return fmt.Errorf("%s %s; run again to recompute it", path, reason)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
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
			s := Score{Key{point.Value(row), participant.Value(row), group.Value(row)},
				logLikelihood.Value(row), standardError.Value(row), int(n.Value(row)), int64(runs.Value(row))}
			if standardError.IsNull(row) {
				s.StandardError = math.NaN()
			}
			use(s)
		}
		return nil
	})
}

// EachPointID passes on the first column of the points table. Each is valid only during the call.
func (f *Folder) EachPointID(use func(row int64, id string)) error {
	var row int64
	return f.read(Points, arrow.NewSchema(pointFields[:1], nil), []int{0}, func(record arrow.Record) error {
		ids := record.Column(0).(*array.String)
		for k := range ids.Len() {
			use(row, ids.Value(k))
			row++
		}
		return nil
	})
}

// Tables lists the tables that the folder has, with their numbers of rows.
func (f *Folder) Tables() map[Table]int64 {
	rows := map[Table]int64{}
	for _, file := range f.manifest.Files {
		rows[file.Table] += file.Rows
	}
	return rows
}
