package random

import (
	"math"

	"coinsweep/model/vec"
)

// Normals draws two independent standard normal values (Box & Muller 1958).
// They reach 5.77 standard deviations.
func (s *Streams) Normals(i vec.Lane) (float32, float32) {
	word := s.next(i)
	turn := float32(int32(s.next(i))) * 0x1p-31 // quarter turns, from -1 to 1
	length := vec.Sqrt(-2 * vec.Log(unit(word)))
	// The angle covers half the circle, and a bit that unit ignores picks the half.
	radius := math.Float32frombits(math.Float32bits(length) | word>>8<<31)

	t2 := turn * turn
	t4 := t2 * t2
	sine := turn * vec.MulAdd(t4, vec.MulAdd(t2, -0.00433309512, 0.0794343444), vec.MulAdd(t2, -0.645892849, 1.57079101))
	cosine := vec.MulAdd(t2, vec.MulAdd(t4, vec.MulAdd(t2, 0.000859690072, -0.0208139667), vec.MulAdd(t2, 0.253653209, -1.23369888)), 1)
	return float32(radius * sine), float32(radius * cosine)
}

// UnitNormal draws from N(mean, sd²) truncated to [0, 1), exactly. It tries the
// standard normal value that it is given first.
//
// When that falls outside, it proposes from an exponential distribution that
// starts at the bound nearer to the mean (Robert 1995) and is cut off at the
// other. That is accepted often however little of the normal lies in between.
func (s *Streams) UnitNormal(i vec.Lane, mean, sd, normal float32) float32 {
	const belowOne = 1 - 0x1p-24
	x := vec.MulAdd(sd, normal, mean)
	if vec.Rarely(x < 0 || x >= 1) {
		// Distances are in standard deviations, inwards from the nearer bound.
		width := 1 / sd
		outside := float32(vec.Max(mean-1, -mean) * width)
		lead := 2 / (outside + vec.Sqrt(vec.MulAdd(outside, outside, 4))) // the rate less outside, free of cancellation
		rate := 1 / lead
		cutOff := vec.Expm1(vec.Max(-rate*width, -80))
		nearest := vec.Max(lead-width, 0)

		var depth float32
		for pending := true; pending; {
			depth = float32(-lead * vec.Log1p(float32(s.Uniform(i)*cutOff)))
			miss := depth - lead
			pending = -2*vec.Log(s.Uniform(i)) < float32(miss*miss)-float32(nearest*nearest)
		}
		x = float32(depth * sd)
		if mean > 0.5 {
			x = 1 - x
		}
		x = vec.Clamp(x, 0, belowOne)
	}
	return x
}
