//go:build !amd64 || purego

package vec

func fastest() Body { return Portable }
