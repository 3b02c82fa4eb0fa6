package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// pandas and R pass over names that start with a dot.
const (
	lockName    = ".lock"
	workName    = ".work"
	damagedName = ".damaged"
)

// A Folder is a results folder, locked for writing. One goroutine uses it at a time.
type Folder struct {
	dir      string
	lock     *flock.Flock
	manifest Manifest
	journal  *journal
	pending  pending
	// staged is set while some file awaits a commit.
	staged bool
	// lastCheckpoint is also set on opening.
	lastCheckpoint time.Time
}

// Open creates or locks a folder, and finishes any checkpoint that a crash cut short.
func Open(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, &Refusal{dir, fmt.Sprintf("cannot be made (%v); choose another folder", errors.Unwrap(err))}
	}
	f := &Folder{dir: dir, lock: flock.New(filepath.Join(dir, lockName), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	} else if !locked {
		return nil, &Refusal{dir, "is in use by another run; wait for that to end, or choose another folder"}
	}
	if err := f.load(); err != nil {
		return nil, errors.Join(err, f.lock.Unlock())
	}
	return f, nil
}

// OpenExisting is Open for a folder that must hold results already.
func OpenExisting(dir string) (*Folder, error) {
	if _, err := latestManifest(dir); err != nil {
		return nil, err
	}
	return Open(dir)
}

func (f *Folder) load() error {
	if err := publish(f.dir); err != nil {
		return err
	}
	manifest, err := readManifest(f.dir)
	if err != nil {
		return err
	}
	f.manifest = Manifest{FormatVersion: FormatVersion, Finished: Coverage{}, Files: []File{}}
	if manifest != nil {
		f.manifest = *manifest
	}
	strays, err := findStrays(f.dir, &f.manifest)
	switch {
	case err != nil:
		return err
	case len(strays) > 0 && manifest == nil:
		return &Refusal{f.dir, fmt.Sprintf("has %s but no %s; restore the manifest, or choose another folder", strays[0], manifestName)}
	case len(strays) > 0:
		return &Refusal{f.dir, fmt.Sprintf("has %s, which is not in its manifest and would be read as results; move it elsewhere", strays[0])}
	}
	return f.openJournal(manifest != nil)
}

func journalName(checkpoint int) string { return fmt.Sprintf("journal-%06d", checkpoint) }

// openJournal clears the work folder of all else, and of the journal too unless that is to be kept.
func (f *Folder) openJournal(keep bool) error {
	work, name := filepath.Join(f.dir, workName), journalName(f.manifest.Checkpoint)
	if err := os.MkdirAll(work, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(work)
	for _, entry := range entries {
		if !keep || entry.Name() != name {
			err = errors.Join(err, os.RemoveAll(filepath.Join(work, entry.Name())))
		}
	}
	if err == nil {
		f.pending, f.lastCheckpoint = newPending(), time.Now()
		f.journal, err = openJournal(filepath.Join(work, name), f.pending.index)
	}
	return err
}

// Spec returns the spec of the results, or nil while the folder holds none.
func (f *Folder) Spec() json.RawMessage {
	if f.manifest.Finished.Len() == 0 && f.journal.size == 0 {
		return nil
	}
	return f.manifest.Spec
}

// Status returns what the last run said of the folder.
func (f *Folder) Status() Status { return f.manifest.Status }

// Scratch returns a place for temporary files, which Close removes.
func (f *Folder) Scratch() string { return filepath.Join(f.dir, workName, "scratch") }

// Repair forgets the files that do not match the manifest, so that their rows
// count as missing. It moves them to a hidden folder, and says what was wrong.
func (f *Folder) Repair() ([]Problem, error) {
	problems, err := findDamage(f.dir, &f.manifest)
	if err != nil || len(problems) == 0 {
		return nil, err
	}
	for _, problem := range problems {
		f.manifest.Files = slices.DeleteFunc(f.manifest.Files, func(file File) bool { return file.Path == problem.Path })
		if problem.Path == Predictions.Path() {
			// A sweep's predictions belong to no point. They come back when its best points are scored again.
			f.manifest.Fits = slices.DeleteFunc(f.manifest.Fits, func(fit Fit) bool { return fit.Best != nil })
		}
		if problem.Reason != isMissing {
			if err := move(filepath.Join(f.dir, problem.Path), filepath.Join(f.dir, damagedName, problem.Path)); err != nil {
				return nil, err
			}
		}
	}
	f.manifest.Complete = false
	return problems, f.commit(&f.manifest)
}

// Describe changes the manifest's status. A shard can be added only for a design that the status has.
func (f *Folder) Describe(status Status) error {
	next := f.manifest
	next.Status = status
	if sameJSON(&next, &f.manifest) {
		return nil
	}
	return f.commit(&next)
}

// Close unlocks the folder. Shards that await a checkpoint stay for the next run.
func (f *Folder) Close() error {
	unwanted := f.Scratch()
	if f.journal.size == 0 {
		unwanted = filepath.Join(f.dir, workName)
	}
	err := errors.Join(f.journal.file.Close(), publish(f.dir))
	if err == nil {
		err = os.RemoveAll(unwanted)
	}
	return errors.Join(err, f.lock.Unlock())
}
