package results

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/metadata"
)

// A joiner makes one Parquet file of many, in order. It copies the row groups of
// large files as they are, so that one coordinator can keep up with many workers.
// Small files are first encoded again, together, because readers pay for each row group.
type joiner struct {
	to     io.Writer
	schema *arrow.Schema
	// footer describes the row groups so far, which end at size.
	footer *metadata.FileMetaData
	size   int64

	small     []*io.SectionReader
	smallRows int64
}

const magic = "PAR1"

// joinParquet joins the files that fill gives, and returns their number of rows.
func joinParquet(to io.Writer, schema *arrow.Schema, fill func(add func(*io.SectionReader) error) error) (int64, error) {
	j := joiner{to: to, schema: schema, size: int64(len(magic))}
	if _, err := io.WriteString(to, magic); err != nil {
		return 0, err
	}
	if err := fill(j.add); err != nil {
		return 0, err
	}
	if len(j.small) > 0 || j.footer == nil {
		if err := j.flush(); err != nil {
			return 0, err
		}
	}
	var footer bytes.Buffer
	if _, err := j.footer.WriteTo(&footer, nil); err != nil {
		return 0, err
	}
	_, err := to.Write(append(binary.LittleEndian.AppendUint32(footer.Bytes(), uint32(footer.Len())), magic...))
	return j.footer.NumRows, err
}

func inMemory(contents []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(contents), 0, int64(len(contents)))
}

func (j *joiner) add(from *io.SectionReader) error {
	const largeRows = 8192
	reader, err := file.NewParquetReader(from)
	if err != nil {
		return err
	}
	large := reader.NumRows() >= largeRows
	if !large {
		j.small, j.smallRows = append(j.small, from), j.smallRows+reader.NumRows()
	}
	if large && len(j.small) > 0 || j.smallRows > rowGroupRows/4 {
		err = j.flush()
	}
	if large && err == nil {
		err = j.copyGroups(from)
	}
	return err
}

func (j *joiner) flush() error {
	var joined bytes.Buffer
	_, err := writeParquet(&joined, j.schema, func(write writeFunc) error {
		for _, from := range j.small {
			if err := readParquet(from, j.schema, nil, write); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	j.small, j.smallRows = nil, 0
	return j.copyGroups(inMemory(joined.Bytes()))
}

func (j *joiner) copyGroups(from *io.SectionReader) error {
	reader, err := file.NewParquetReader(from)
	if err != nil {
		return err
	}
	// A file is the magic, the row groups, the footer, its length in four bytes, and the magic again.
	const head = int64(len(magic))
	footer, shift := reader.MetaData(), j.size-head
	copied, err := io.Copy(j.to, io.NewSectionReader(from, head, from.Size()-int64(footer.Size())-4-2*head))
	j.size += copied
	move := func(offset *int64) {
		if offset != nil && *offset > 0 {
			*offset += shift
		}
	}
	for _, group := range footer.RowGroups {
		group.Ordinal = nil
		move(group.FileOffset)
		for _, column := range group.Columns {
			move(&column.FileOffset)
			move(&column.MetaData.DataPageOffset)
			move(column.MetaData.DictionaryPageOffset)
		}
	}
	if j.footer == nil {
		j.footer = footer
	} else {
		j.footer.RowGroups, j.footer.NumRows = append(j.footer.RowGroups, footer.RowGroups...), j.footer.NumRows+footer.NumRows
	}
	return err
}
