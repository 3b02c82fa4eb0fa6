package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

func TestAccuracyIsAsStated(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	exponent := func() float64 { return (2*source.Float64() - 1) * 87 * math.Pow(10, -8*math.Pow(source.Float64(), 3)) }
	positive := func() float64 { return math.Exp(exponent()) }
	for name, f := range map[string]struct {
		ours      func(float32) float32
		exact     func(float64) float64
		argument  func() float64
		tolerance float64
	}{
		"Exp":   {Exp, math.Exp, exponent, 3e-7},
		"Log":   {Log, math.Log, positive, 4e-7},
		"Expm1": {Expm1, math.Expm1, exponent, 2e-6},
		"Log1p": {Log1p, math.Log1p, func() float64 { return math.Expm1(max(exponent(), -10)) }, 6e-7},
	} {
		for range 300_000 {
			x := float32(f.argument())
			if got, want := float64(f.ours(x)), f.exact(float64(x)); !(math.Abs(got-want) <= f.tolerance*math.Abs(want)) {
				t.Errorf("%s(%v) = %v, want %v", name, x, got, want)
				break
			}
		}
	}
}

func TestMaxOfAColumn(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var c F32
		offset := 4 * source.NormFloat64()
		for i := range c {
			c[i] = float32(offset + source.NormFloat64())
		}
		if got := c.Max(); got != slices.Max(c[:]) {
			t.Fatalf("the largest of %v is not %v", c, got)
		}
	}
}

func TestMakeStartsOnACacheLine(t *testing.T) {
	for _, n := range []int{1, 7, 5000} {
		if columns := Make[F32](n); len(columns) != n || uintptr(unsafe.Pointer(&columns[0]))%64 != 0 {
			t.Errorf("Make(%d) gives %d columns at %p", n, len(columns), columns)
		}
	}
}
