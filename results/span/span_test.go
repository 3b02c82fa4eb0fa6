package span

import (
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// fromMask returns the set of a mask's bits, which is the naive form to compare with.
func fromMask(mask uint64) Set {
	var s Set
	for n := range int64(64) {
		if mask>>n&1 == 1 {
			s = s.Append(n)
		}
	}
	return s
}

func TestSetsAgreeWithBitMasks(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	mask := func() uint64 { return (source.Uint64() | source.Uint64()*source.Uint64N(2)) >> source.UintN(66) }
	for range 5000 {
		a, b := mask(), mask()
		s, other := fromMask(a), fromMask(b)
		if !slices.Equal(s.Union(other), fromMask(a|b)) || !slices.Equal(s.Minus(other), fromMask(a&^b)) || s.Len() != int64(bits.OnesCount64(a)) {
			t.Fatalf("%v and %v: union %v, difference %v, length %d", s, other, s.Union(other), s.Minus(other), s.Len())
		}
		for k, n := range slices.Collect(s.All()) {
			if s.At(int64(k)) != n || other.Contains(n) != (b>>n&1 == 1) {
				t.Fatalf("%v and %v: wrong about %d", s, other, n)
			}
		}
		var read Set
		if text, err := s.MarshalText(); err != nil || read.UnmarshalText(text) != nil || !reflect.DeepEqual(read, s) {
			t.Fatalf("%v was read back as %v", s, read)
		}
	}
}

func TestRefusesTextThatIsNotRanges(t *testing.T) {
	for _, text := range []string{"5", "5-4", "-1-3", "a-b"} {
		if new(Set).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
