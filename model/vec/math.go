package vec

import "math"

// MulAdd returns a·b + c with the product rounded first. Written with plain
// operators, it would be fused on some processors and not on others.
func MulAdd(a, b, c float32) float32 { return float32(a*b) + c }

// Clamp returns the value nearest to x between low and high.
func Clamp(x, low, high float32) float32 { return Min(Max(x, low), high) }

// ln 2 in two parts, the first short enough that whole multiples are exact.
const (
	ln2High = 0.693359375
	ln2Low  = math.Ln2 - ln2High
)

// The polynomials below are minimax fits, evaluated in independent halves so
// that the processor can overlap them.

// Exp returns eˣ with a relative error under 3e-7, for x from -87 to 88.
func Exp(x float32) float32 {
	// Adding this rounds to a whole number and leaves it in the low bits.
	const rounder = 3 << 22
	shifted := MulAdd(x, math.Log2E, rounder)
	twos := shifted - rounder
	r := MulAdd(twos, -ln2Low, MulAdd(twos, -ln2High, x))
	r2 := r * r
	tail := MulAdd(r2, MulAdd(r, 0.00831250978, 0.0418902728), MulAdd(r, 0.166671151, 0.499992307))
	return math.Float32frombits(math.Float32bits(MulAdd(r2, tail, r)+1) + math.Float32bits(shifted)<<23)
}

// Log returns ln x with a relative error under 4e-7, for positive normal x.
func Log(x float32) float32 {
	const sqrtHalfBits, fractionBits = 0x3f3504f3, 1<<23 - 1
	offset := math.Float32bits(x) - sqrtHalfBits
	twos := float32(int32(offset) >> 23)
	f := math.Float32frombits(offset&fractionBits+sqrtHalfBits) - 1
	f2 := f * f
	low := MulAdd(f2, MulAdd(f, 0.199068839, -0.249712284), MulAdd(f, 0.333347149, -0.500003234))
	high := MulAdd(f2, -0.100823625, MulAdd(f, 0.161804945, -0.172432265))
	return MulAdd(twos, math.Ln2, MulAdd(f2, MulAdd(f2*f2, high, low), f))
}

// Log1p returns ln(1 + x), keeping its relative accuracy for small x.
func Log1p(x float32) float32 {
	sum := 1 + x
	lost := x - (sum - 1)
	return Log(sum) + lost/sum
}

// Expm1 returns eˣ − 1 with a relative error under 2e-6, for x from -87 to 88.
func Expm1(x float32) float32 {
	result := Exp(x) - 1
	if x > -0.125 && x < 0.125 {
		result = MulAdd(x*x, MulAdd(x, MulAdd(x, MulAdd(x, 1.0/120, 1.0/24), 1.0/6), 0.5), x)
	}
	return result
}
