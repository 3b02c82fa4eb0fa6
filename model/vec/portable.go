//go:build !amd64 || purego

package vec

// Accelerated is false because this build has only the kernels' portable bodies.
var Accelerated = false
