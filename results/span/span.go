// Package span owns sets of point numbers, held as ranges so that their size
// does not grow with a grid's.
package span

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Range holds the numbers from From up to, but not including, To.
type Range struct{ From, To int64 }

// Len returns how many numbers the range holds.
func (r Range) Len() int64 { return r.To - r.From }

// Cut returns the range in pieces of some size. The last piece may be shorter.
func (r Range) Cut(size int64) (pieces []Range) {
	for from := r.From; from < r.To; from += size {
		pieces = append(pieces, Range{From: from, To: min(from+size, r.To)})
	}
	return pieces
}

// A Set is a list of ranges in rising order, with gaps between them.
type Set []Range

// Below returns the numbers from 0 to n − 1.
func Below(n int64) Set { return Of(Range{0, n}) }

// Of returns the union of any ranges.
func Of(ranges ...Range) Set {
	var s Set
	for _, r := range slices.SortedFunc(slices.Values(ranges), func(a, b Range) int { return cmp.Compare(a.From, b.From) }) {
		s = s.extend(r)
	}
	return s
}

// extend adds a range that starts no earlier than the last one.
func (s Set) extend(r Range) Set {
	switch last := len(s) - 1; {
	case r.Len() <= 0:
	case last >= 0 && r.From <= s[last].To:
		s[last].To = max(s[last].To, r.To)
	default:
		s = append(s, r)
	}
	return s
}

// Append adds a number above all those in the set, in place.
func (s Set) Append(n int64) Set { return s.extend(Range{n, n + 1}) }

// Union returns the numbers in either set.
func (s Set) Union(other Set) Set { return Of(slices.Concat(s, other)...) }

// Minus returns the numbers that are not in other.
func (s Set) Minus(other Set) Set {
	var rest Set
	for _, r := range s {
		for len(other) > 0 && other[0].To <= r.From {
			other = other[1:]
		}
		for _, cut := range other {
			if cut.From >= r.To {
				break
			}
			rest, r.From = rest.extend(Range{r.From, cut.From}), cut.To
		}
		rest = rest.extend(r)
	}
	return rest
}

// Len returns how many numbers the set holds.
func (s Set) Len() int64 {
	var n int64
	for _, r := range s {
		n += r.Len()
	}
	return n
}

// Contains reports whether n is in the set.
func (s Set) Contains(n int64) bool {
	k, _ := slices.BinarySearchFunc(s, n, func(r Range, n int64) int { return cmp.Compare(r.To-1, n) })
	return k < len(s) && s[k].From <= n
}

// At returns the number that has k smaller ones in the set.
func (s Set) At(k int64) int64 {
	for k >= s[0].Len() {
		k, s = k-s[0].Len(), s[1:]
	}
	return s[0].From + k
}

// All yields the numbers in rising order.
func (s Set) All() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for _, r := range s {
			for n := r.From; n < r.To; n++ {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// MarshalText writes ranges with both ends included, such as "0-99 120-120".
func (s Set) MarshalText() ([]byte, error) {
	var text []byte
	for _, r := range s {
		text = fmt.Appendf(text, " %d-%d", r.From, r.To-1)
	}
	return text[min(1, len(text)):], nil
}

// UnmarshalText reads what MarshalText writes.
func (s *Set) UnmarshalText(text []byte) error {
	var ranges []Range
	for field := range strings.FieldsSeq(string(text)) {
		var first, last int64
		if _, err := fmt.Sscanf(field, "%d-%d", &first, &last); err != nil || first < 0 || last < first {
			return fmt.Errorf("%q is not a range of points", field)
		}
		ranges = append(ranges, Range{first, last + 1})
	}
	*s = Of(ranges...)
	return nil
}
