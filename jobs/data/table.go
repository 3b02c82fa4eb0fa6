package data

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"coinsweep/jobs/input"
)

// MaxFileSize is the limit of a data file or a table of points, in MiB.
const MaxFileSize = 256

// A Table is a CSV file, positioned after its header.
type Table struct {
	Header []string
	// Place is the header's.
	Place input.Place

	reader *csv.Reader
	// line is the last one read.
	line int
	// marks holds the first number seen with a decimal point and the first with a decimal comma.
	marks [2]string
}

// A Row is a line of a table that is not empty.
type Row struct {
	input.Place
	// Cells are trimmed of spaces, and are overwritten by the next row.
	Cells []string
	// EmptyBefore is the first of the empty lines just above, or 0.
	EmptyBefore int
}

// OpenTable finds the header: the first line that, under one of the usual
// separators, has a cell with one of the wanted names. Lines above it are a title.
func OpenTable(path string, contents []byte, wanted []string) (*Table, error) {
	const titleLines = 50
	file := input.Place{File: path, Line: 1}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), contents)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, file.Errorf("this is not a text file; save it as CSV in UTF-8")
	}
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))

	var found *Table
	var seen []string
	for _, separator := range ",;\t|" {
		t := &Table{Place: file, reader: csv.NewReader(bytes.NewReader(text))}
		t.reader.Comma, t.reader.FieldsPerRecord, t.reader.ReuseRecord = separator, -1, true
		t.reader.TrimLeadingSpace = separator != '\t'
		for range titleLines {
			cells, err := t.next()
			if err != nil {
				continue
			}
			t.Header, t.Place.Line = slices.Clone(cells), t.line
			if len(cells) > len(seen) {
				seen, file.Line = t.Header, t.line
			}
			matches := slices.ContainsFunc(wanted, func(name string) bool { return t.Column(name) >= 0 })
			if matches && (found == nil || len(cells) > len(found.Header)) {
				found = t
				break
			}
		}
	}
	switch {
	case found != nil:
		return found, nil
	case seen == nil:
		return nil, file.Errorf("the file is empty; it needs a header and at least one row")
	}
	return nil, file.Errorf("no column is called %q; %s", wanted[0], input.Suggest(wanted[0], seen))
}

func (t *Table) next() ([]string, error) {
	cells, err := t.reader.Read()
	if failure, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, input.Place{File: t.Place.File, Line: failure.StartLine}.Errorf("%v; close the quote, or double it inside a quoted cell", failure.Err)
	} else if err != nil {
		return nil, err
	}
	t.line, _ = t.reader.FieldPos(0)
	for k, cell := range cells {
		cells[k] = strings.TrimSpace(cell)
	}
	return cells, nil
}

// Column returns the position of the named column, whatever its letter case, or -1.
func (t *Table) Column(name string) int {
	if k := slices.Index(t.Header, name); k >= 0 {
		return k
	}
	return slices.IndexFunc(t.Header, func(h string) bool { return strings.EqualFold(h, name) })
}

// CheckUnique refuses a column whose name the header has twice.
func (t *Table) CheckUnique(column int) error {
	name := t.Header[column]
	if slices.Contains(t.Header[column+1:], name) {
		return t.Place.Errorf("two columns are called %q; rename or remove one", name)
	}
	return nil
}

// Rows yields the rows, each with at least width cells. If the file ends in rows
// of empty cells, a last Row without cells says where they start.
func (t *Table) Rows(width int) iter.Seq2[Row, error] {
	isFilled := func(cell string) bool { return cell != "" }
	return func(yield func(Row, error) bool) {
		expected, padded := t.line+1, false
		for {
			cells, err := t.next()
			row := Row{Place: input.Place{File: t.Place.File, Line: t.line}, Cells: cells}
			switch {
			case errors.Is(err, io.EOF):
				if padded {
					yield(Row{Place: row.Place, EmptyBefore: expected}, nil)
				}
				return
			case err != nil:
			case !slices.ContainsFunc(cells, isFilled):
				padded = true
				continue
			case len(cells) < width || slices.ContainsFunc(cells[min(len(cells), len(t.Header)):], isFilled):
				err = row.Errorf("this row has %d cells and the header has %d; give every row one cell per column", len(cells), len(t.Header))
			case t.line > expected:
				row.EmptyBefore = expected
			}
			if !yield(row, err) || err != nil {
				return
			}
			lastCell, _ := t.reader.FieldPos(len(cells) - 1)
			expected, padded = lastCell+strings.Count(cells[len(cells)-1], "\n")+1, false
		}
	}
}
