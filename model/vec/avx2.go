//go:build amd64 && !purego

package vec

import "golang.org/x/sys/cpu"

// Accelerated selects the kernels' AVX2 bodies. Only tests change it.
var Accelerated = cpu.X86.HasAVX2
