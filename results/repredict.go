package results

import (
	"bytes"
	"io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet/file"
)

// This file keeps the predictions table in step with a sweep's best points, which change as the sweep grows.

// ForgetBestPoints drops a sweep's best points and empties their predictions, so that they count as missing.
// Nothing may await a checkpoint.
func (f *Folder) ForgetBestPoints(layout *Layout) error {
	if len(f.manifest.Fits) == 0 {
		return nil
	}
	next := f.manifest
	next.Fits, next.Complete = nil, false
	next.Files = slices.Clone(next.Files)
	err := f.stageTable(&next, Predictions, nil, func(w io.Writer) (int64, error) {
		return writeParquet(w, layout.schema(Predictions), func(writeFunc) error { return nil })
	})
	if err != nil {
		return err
	}
	return f.commit(&next)
}

// replacedPredictions returns the best points that have predictions both in the table and in the journal.
func (f *Folder) replacedPredictions() map[whose]bool {
	replaced := map[whose]bool{}
	for _, fit := range f.manifest.Fits {
		if key := (whose{fit.Label, fit.Participant}); f.pending.predicted[key] {
			replaced[key] = true
		}
	}
	return replaced
}

// updatingPredictions returns a function that passes on a file of predictions without the replaced rows.
// A file in format 2 gains the forecast's columns, which are null.
func updatingPredictions(schema *arrow.Schema, replaced map[whose]bool, pass func(*io.SectionReader) error) func(*io.SectionReader) error {
	return func(from *io.SectionReader) error {
		source, err := file.NewParquetReader(from)
		if err != nil || source.NumRows() == 0 {
			return err
		}
		if len(replaced) == 0 && source.MetaData().Schema.NumColumns() == schema.NumFields() {
			return pass(from)
		}
		var updated bytes.Buffer
		_, err = writeParquet(&updated, schema, func(write writeFunc) error {
			return readGroups(source, nil, nil, nil, func(record arrow.Record) error {
				return writeUnreplaced(withForecasts(record, schema), replaced, write)
			})
		})
		if err != nil {
			return err
		}
		return pass(inMemory(updated.Bytes()))
	}
}

func withForecasts(record arrow.Record, schema *arrow.Schema) arrow.Record {
	columns := slices.Clone(record.Columns())
	if len(columns) < schema.NumFields() {
		nulls := array.NewFloat64Builder(memory.DefaultAllocator)
		nulls.AppendNulls(int(record.NumRows()))
		columns = slices.Insert(columns, firstForecastColumn, slices.Repeat([]arrow.Array{nulls.NewArray()}, forecastColumns)...)
	}
	return array.NewRecord(schema, columns, record.NumRows())
}

// writeUnreplaced writes each unbroken series of the rows that stay.
func writeUnreplaced(record arrow.Record, replaced map[whose]bool, write writeFunc) error {
	labels, participants := record.Column(0).(*array.String), record.Column(1).(*array.String)
	first := 0
	for row := 0; row <= labels.Len(); row++ {
		if row < labels.Len() && !replaced[whose{labels.Value(row), participants.Value(row)}] {
			continue
		}
		if row > first {
			if err := write(record.NewSlice(int64(first), int64(row))); err != nil {
				return err
			}
		}
		first = row + 1
	}
	return nil
}
