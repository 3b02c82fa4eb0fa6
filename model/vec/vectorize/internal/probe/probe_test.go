package probe

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"coinsweep/model/vec"
)

const listLength = 5

func randomBlocks(seed uint64) ([]block, *shared) {
	source := rand.New(rand.NewPCG(seed, 0))
	// Whole numbers are common, so that values are often equal or zero.
	number := func() float32 {
		return [...]float32{float32(source.IntN(5) - 2), 5 * float32(source.NormFloat64())}[source.IntN(2)]
	}
	blocks := make([]block, 3)
	for k := range blocks {
		b, longest := &blocks[k], 1+source.Int32N(listLength+1)
		b.list = make([]vec.F32, listLength)
		for i := range vec.Width {
			b.x[i], b.y[i], b.u[i] = number(), number(), source.Uint32()
			b.m[i], b.n[i] = source.Int32N(longest+1)-1, source.Int32N(longest)
			for j := range b.list {
				b.list[j][i] = number()
			}
		}
	}
	return blocks, &shared{number(), source.Int32N(listLength), source.IntN(2) == 0}
}

func TestVectorBodiesDoWhatGoDoes(t *testing.T) {
	fastest := vec.Chosen
	if fastest == vec.Portable {
		t.Skip("this build or processor has only the portable body")
	}
	defer func() { vec.Chosen = fastest }()
	outcome := func(body vec.Body, seed uint64) string {
		vec.Chosen = body
		blocks, s := randomBlocks(seed)
		operators(blocks, s)
		control(blocks, s)
		return fmt.Sprint(blocks)
	}
	for seed := range uint64(300) {
		for body := vec.AVX2; body <= fastest; body++ {
			if got, want := outcome(body, seed), outcome(vec.Portable, seed); got != want {
				t.Fatalf("seed %d: %v gives\n%s\nand Go gives\n%s", seed, body, got, want)
			}
		}
	}
}
