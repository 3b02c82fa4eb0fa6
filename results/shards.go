package results

import (
	"cmp"
	"maps"
	"slices"

	"coinsweep/results/span"
)

// A Part is some runs of some cohorts at one point.
type Part struct{ Cohorts, Runs span.Range }

// A Shard holds all the rows that some points have in some tables, or else the work of a Part.
type Shard struct {
	Design int
	Points span.Set
	Tables []Table
	Files  Files

	// Part is set if the shard is a part of its one point. Tallies holds any statistics that are not rows yet.
	Part    *Part
	Tallies []byte
	// Parts is set if the shard finishes a point from parts, whose files count as its own.
	Parts []Part

	// Fit is set if the shard finishes a fit, and replaces any earlier fit with the same key. The shard has points only
	// if it finishes a search for a real subject. The predictions of a sweep's best point replace the earlier best point's.
	Fit *Fit
	// Memo is set if the shard is nothing but a step of a fit.
	Memo *Memo
}

// A Memo is the answer to a query. A search that is resumed asks the same queries again, and finds them answered.
type Memo struct {
	Fit    FitKey
	Query  [32]byte
	Answer []byte
}

// pending indexes the shards in the journal.
type pending struct {
	whole []entry
	// parts holds those of the points that are not whole yet.
	parts map[pointKey]map[Part]entry
	// fits are finished, and memos belong to those that are not.
	fits  []Fit
	memos map[FitKey]map[[32]byte]extent
	// predicted holds the best points of a sweep whose predictions are among the whole shards.
	predicted map[whose]bool
	// wholeBytes is what a checkpoint would compact, and partBytes what it would carry over.
	wholeBytes, partBytes int64
}

type whose struct{ label, participant string }

type pointKey struct {
	design int
	point  int64
}

type entry struct {
	design int
	points span.Set
	tables []Table
	// order places its rows among those of its design. It is the first point, or else the number of the fit.
	order int64
	// extents are those of the shard's parts, then its own.
	extents []extent
	// tallied is set for a part that has statistics.
	tallied bool
}

func newPending() pending {
	return pending{parts: map[pointKey]map[Part]entry{}, memos: map[FitKey]map[[32]byte]extent{}, predicted: map[whose]bool{}}
}

func (p *pending) empty() bool { return len(p.whole) == 0 && len(p.fits) == 0 }

func (p *pending) index(shard *Shard, at extent) {
	if memo := shard.Memo; memo != nil {
		if p.memos[memo.Fit] == nil {
			p.memos[memo.Fit] = map[[32]byte]extent{}
		}
		p.memos[memo.Fit][memo.Query], p.partBytes = at, p.partBytes+at.size
	}
	if fit := shard.Fit; fit != nil {
		for _, memo := range p.memos[fit.FitKey] {
			p.wholeBytes, p.partBytes = p.wholeBytes+memo.size, p.partBytes-memo.size
		}
		delete(p.memos, fit.FitKey)
		p.fits = append(p.fits, *fit)
	}
	if len(shard.Points) > 0 {
		p.indexPoints(shard, at)
	} else if len(shard.Tables) > 0 {
		p.whole = append(p.whole, entry{design: shard.Design, order: shard.Fit.Number, tables: shard.Tables, extents: []extent{at}})
		p.predicted[whose{shard.Fit.Label, shard.Fit.Participant}] = true
		p.wholeBytes += at.size
	}
}

// unfinished returns the parts and memos.
func (p *pending) unfinished() (extents []extent) {
	for _, parts := range p.parts {
		for _, e := range parts {
			extents = append(extents, e.extents[0])
		}
	}
	for _, memos := range p.memos {
		extents = slices.AppendSeq(extents, maps.Values(memos))
	}
	return extents
}

func (p *pending) indexPoints(shard *Shard, at extent) {
	key := pointKey{shard.Design, shard.Points[0].From}
	e := entry{design: shard.Design, order: key.point, points: shard.Points, tables: shard.Tables}
	if shard.Part != nil {
		if p.parts[key] == nil {
			p.parts[key] = map[Part]entry{}
		}
		e.extents, e.tallied = []extent{at}, len(shard.Tallies) > 0
		p.parts[key][*shard.Part], p.partBytes = e, p.partBytes+at.size
		return
	}
	for _, part := range shard.Parts {
		e.extents = append(e.extents, p.parts[key][part].extents...)
	}
	for _, part := range p.parts[key] {
		p.wholeBytes, p.partBytes = p.wholeBytes+part.extents[0].size, p.partBytes-part.extents[0].size
	}
	delete(p.parts, key)
	e.extents = append(e.extents, at)
	p.whole, p.wholeBytes = append(p.whole, e), p.wholeBytes+at.size
}

func (p *pending) fills(table Table) bool {
	return slices.ContainsFunc(p.whole, func(e entry) bool { return slices.Contains(e.tables, table) })
}

// coverage returns the points of the whole shards that fill a table. All fill Points.
func (p *pending) coverage(table Table) Coverage {
	var shards []Coverage
	for _, e := range p.whole {
		if len(e.points) > 0 && (table == Points || slices.Contains(e.tables, table)) {
			shards = append(shards, Coverage{e.design: e.points})
		}
	}
	return Coverage{}.Union(shards...)
}

// Add keeps a shard.
func (f *Folder) Add(shard *Shard) error {
	at, err := f.journal.append(shard)
	if err == nil {
		f.pending.index(shard, at)
	}
	return err
}

// HasPart reports whether a part was done, for the same tables.
func (f *Folder) HasPart(design int, point int64, part Part, tables []Table) bool {
	e, ok := f.pending.parts[pointKey{design, point}][part]
	return ok && slices.Equal(e.tables, tables)
}

// Tallies returns the statistics of a part that was done, or nil if it has only rows.
func (f *Folder) Tallies(design int, point int64, part Part) ([]byte, error) {
	e := f.pending.parts[pointKey{design, point}][part]
	if !e.tallied {
		return nil, nil
	}
	shard, err := f.journal.read(e.extents[0])
	if err != nil {
		return nil, err
	}
	return shard.Tallies, nil
}

// Finished returns the points that were computed, including those that await a checkpoint.
func (f *Folder) Finished() Coverage { return f.manifest.Finished.Union(f.pending.coverage(Points)) }

// Stored returns the points whose rows a table has, or will have after a checkpoint.
func (f *Folder) Stored(table Table) Coverage {
	return f.manifest.Stored(table).Union(f.pending.coverage(table))
}

// Recall returns the answer to a query of an unfinished fit, or nil.
func (f *Folder) Recall(fit FitKey, query [32]byte) ([]byte, error) {
	at, ok := f.pending.memos[fit][query]
	if !ok {
		return nil, nil
	}
	shard, err := f.journal.read(at)
	if err != nil {
		return nil, err
	}
	return shard.Memo.Answer, nil
}

// Fits returns those that are finished, including those that await a checkpoint, in the order of their keys.
func (f *Folder) Fits() []Fit {
	fits := slices.Concat(f.manifest.Fits, f.pending.fits)
	slices.Reverse(fits) // so that the latest of each key is kept
	slices.SortStableFunc(fits, func(a, b Fit) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Label, b.Label), cmp.Compare(a.Number, b.Number))
	})
	return slices.CompactFunc(fits, func(a, b Fit) bool { return a.FitKey == b.FitKey })
}
