package main

import (
	"fmt"
	"strings"
)

// A target is an instruction set. The translator speaks AVX2, and spell turns that into AVX-512.
type target struct {
	Name string
	// halves is the number of registers in a column.
	halves    int
	registers int
	// letter starts a register's name.
	letter string
}

var (
	avx2    = &target{"AVX2", 2, 16, "Y"}
	avx512  = &target{"AVX512", 1, 32, "Z"}
	targets = []*target{avx512, avx2}
)

func (t *target) registerName(register int) string { return fmt.Sprint(t.letter, register) }

// registerBytes is also the distance from one half of a column to the next.
func (t *target) registerBytes() int64 { return int64(columnBytes / t.halves) }

// spell returns an instruction with its immediate operand. With broadcast set,
// its operand in memory is one value for all lanes.
func (t *target) spell(instruction string, broadcast bool) string {
	name, immediate, _ := strings.Cut(instruction, " ")
	if wide := map[string]string{"VPAND": "VPANDD", "VPOR": "VPORD", "VPXOR": "VPXORD", "VROUNDPS": "VRNDSCALEPS"}[name]; t == avx512 && wide != "" {
		name = wide
	}
	if broadcast {
		name += ".BCST"
	}
	return strings.TrimSpace(name + " " + immediate)
}
