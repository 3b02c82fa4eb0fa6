package results

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
)

const checkpointBytes = 64 << 20

// Due reports whether it is time for a checkpoint. Each one copies the tables that
// are single files, so the shards must first outweigh those, which keeps the total cost linear.
func (f *Folder) Due() bool {
	// Small shards take about a millisecond each, which the end of a sweep must wait for.
	const many, longest = 5000, 10 * time.Minute
	copied := f.pending.partBytes
	for _, table := range single {
		if file := f.manifest.file(table); file != nil {
			copied += file.Bytes
		}
	}
	return f.pending.wholeBytes >= max(checkpointBytes, copied) || len(f.pending.whole) >= many && f.pending.wholeBytes >= copied ||
		!f.pending.empty() && copied < checkpointBytes && time.Since(f.lastCheckpoint) > longest
}

// Current reports whether the tables show all that is finished.
func (f *Folder) Current() bool { return f.pending.empty() && f.manifest.file(Points) != nil }

// Checkpoint compacts the whole shards into the tables, in the order of their
// points. The points must be those of Finished, in order.
func (f *Folder) Checkpoint(status Status, layout *Layout, points iter.Seq[Point]) error {
	finish, err := f.Prepare(status, layout, points)
	if err != nil {
		return err
	}
	return finish()
}

// Prepare does the slow part of Checkpoint, and returns the rest. Meanwhile another goroutine may call HasPart, but nothing else.
func (f *Folder) Prepare(status Status, layout *Layout, points iter.Seq[Point]) (finish func() error, _ error) {
	next := f.manifest
	next.Status, next.Checkpoint, next.Finished, next.Files = status, next.Checkpoint+1, f.Finished(), slices.Clone(next.Files)
	next.Fits = f.Fits()
	slices.SortFunc(f.pending.whole, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.design, b.design), cmp.Compare(a.order, b.order))
	})
	var err error
	if next.file(Points) == nil || len(f.pending.coverage(Points)) > 0 {
		err = f.stageTable(&next, Points, nil, func(w io.Writer) (int64, error) {
			return writeParquet(w, layout.points, func(write writeFunc) error { return layout.writePoints(points, write) })
		})
	}
	for _, table := range []Table{Trials, Runs, Scores, Predictions} {
		if err == nil {
			err = f.compact(&next, table, layout.schema(table))
		}
	}
	if err != nil {
		return nil, err
	}
	carried := newPending()
	journal, err := f.carryParts(&next, &carried)
	return func() error {
		if err := f.commit(&next); err != nil {
			return errors.Join(err, journal.file.Close())
		}
		old := f.journal.file
		f.journal, f.pending, f.lastCheckpoint = journal, carried, time.Now()
		return errors.Join(old.Close(), os.Remove(old.Name()))
	}, err
}

func (f *Folder) compact(next *Manifest, table Table, schema *arrow.Schema) error {
	if !f.pending.fills(table) {
		return nil
	}
	coverage := f.pending.coverage(table)
	join := func(earlier *io.SectionReader) error {
		return f.stageTable(next, table, coverage, func(w io.Writer) (int64, error) {
			return joinParquet(w, schema, func(add func(*io.SectionReader) error) error {
				addEarlier, addShard := add, add
				if table == Predictions {
					addEarlier = updatingPredictions(schema, f.replacedPredictions(), add)
					addShard = updatingPredictions(schema, nil, add)
				}
				if earlier != nil {
					if err := addEarlier(earlier); err != nil {
						return err
					}
				}
				return f.eachFile(table, addShard)
			})
		})
	}
	if slices.Contains(single, table) && f.manifest.file(table) != nil {
		coverage = f.Stored(table)
		return f.manifest.file(table).open(f.dir, join)
	}
	return join(nil)
}

// eachFile passes on the whole shards' files for one table.
func (f *Folder) eachFile(table Table, use func(*io.SectionReader) error) error {
	for _, e := range f.pending.whole {
		if !slices.Contains(e.tables, table) {
			continue
		}
		for _, at := range e.extents {
			shard, err := f.journal.read(at)
			if err == nil && shard.Files[table] != nil {
				err = use(inMemory(shard.Files[table]))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *Folder) stageTable(next *Manifest, table Table, points Coverage, write func(io.Writer) (int64, error)) error {
	var rows int64
	file, err := f.stage(table.file(next.Checkpoint), func(w io.Writer) (err error) {
		rows, err = write(w)
		return err
	})
	file.Table, file.Rows, file.Points = table, rows, points
	next.Files = append(slices.DeleteFunc(next.Files, func(old File) bool { return old.Path == file.Path }), file)
	return err
}

// carryParts starts the next journal with the parts and memos of what is still to be finished.
func (f *Folder) carryParts(next *Manifest, carried *pending) (*journal, error) {
	path := filepath.Join(f.dir, workName, journalName(next.Checkpoint))
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	j := &journal{file: file}
	if next.Complete {
		return j, nil
	}
	for _, at := range f.pending.unfinished() {
		shard, err := f.journal.read(at)
		if err == nil {
			at, err = j.append(shard)
		}
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		carried.index(shard, at)
	}
	return j, nil
}
