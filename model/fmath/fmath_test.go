package fmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAgreesWithPackageMath(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		x := (source.Float64() - 0.5) * math.Pow(10, 3.1*source.Float64())
		if got, want := Exp(x), math.Exp(x); math.Abs(got-want) > 1e-15*want {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
		if got, want := Log(math.Exp(x)), math.Log(math.Exp(x)); math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Fatalf("Log(e^%v) = %v, want %v", x, got, want)
		}
	}
}

func TestEnds(t *testing.T) {
	inf := math.Inf(1)
	if Exp(-inf) != 0 || Exp(0) != 1 || Exp(800) != inf || !math.IsNaN(Exp(math.NaN())) {
		t.Error("Exp is wrong at an end")
	}
	if Log(0) != -inf || Log(1) != 0 || Log(inf) != inf || !math.IsNaN(Log(-1)) {
		t.Error("Log is wrong at an end")
	}
}
