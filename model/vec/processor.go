//go:build amd64 && !purego

package vec

import "golang.org/x/sys/cpu"

func fastest() Body {
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2:
		return Portable
	case x86.HasAVX512F && x86.HasAVX512DQ && x86.HasAVX512BW:
		return AVX512
	}
	return AVX2
}
