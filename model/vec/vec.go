// Package vec owns the columns that kernels work on, and the arithmetic that
// gives the same bits on every processor.
//
// A kernel is an ordinary Go method that describes the work of one lane. The
// Go compiler turns it into the portable body and the vectorize command turns
// it into the AVX2 and AVX-512 bodies. docs/kernels.md lists the Go that a kernel may use.
package vec

import (
	"math"
	"unsafe"
)

// Width is the number of lanes in a column, whatever the processor's own width.
const Width = 16

// Body is one of the forms of a kernel, which all give the same bits.
type Body int

// A processor that can run one body can run those before it.
const (
	Portable Body = iota
	AVX2
	AVX512
)

func (b Body) String() string { return [...]string{"portable", "AVX2", "AVX-512"}[b] }

// Chosen is the body that kernels run: the fastest that the processor and the build allow. Only tests change it.
var Chosen = fastest()

// Lane is a position in a column.
type Lane int

// F32 is a column of numbers, one for each lane.
type F32 [Width]float32

// I32 is a column of counts or positions.
type I32 [Width]int32

// U32 is a column of bits.
type U32 [Width]uint32

// Sum adds the lanes in order.
func (c *F32) Sum() float64 {
	var sum float64
	for _, x := range c {
		sum += float64(x)
	}
	return sum
}

// Max returns the largest lane.
func (c *F32) Max() float32 {
	// With the lower bits of negative numbers flipped, the bits are in order as integers, which need no branch.
	flip := func(bits int32) int32 { return bits ^ int32(uint32(bits>>31)>>1) }
	largest := int32(math.MinInt32)
	for i := range c {
		largest = max(largest, flip(int32(math.Float32bits(c[i]))))
	}
	return math.Float32frombits(uint32(flip(largest)))
}

// Fill sets every lane to x.
func (c *F32) Fill(x float32) {
	for i := range c {
		c[i] = x
	}
}

// Make allocates n zero values that start on a cache line, so that no column
// straddles two lines as long as T's size is a multiple of a column's.
func Make[T any](n int) []T {
	// The runtime starts objects above this size on a page, with no header.
	const largeObject = 32 << 10
	var zero T
	return make([]T, max(n, largeObject/int(unsafe.Sizeof(zero))+1))[:n:n]
}
