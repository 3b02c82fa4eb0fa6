package main

import (
	"bytes"
	"fmt"
	"slices"
)

// assembly is the text of one package's assembly file.
type assembly struct {
	routines  bytes.Buffer
	constants []uint32
}

// routine is one kernel being printed.
type routine struct {
	*program
	*target
	file       *assembly
	body       bytes.Buffer
	spillBytes int64
}

func (r *routine) print(format string, args ...any) {
	fmt.Fprintf(&r.body, "\t"+format+"\n", args...)
}

func (r *routine) label(b *block) {
	if slices.ContainsFunc(r.blocks, func(from *block) bool { return from.target == b }) {
		fmt.Fprintf(&r.body, "\nblock%d:\n", b.label)
	}
}

// The frame has one column to spare, so that BX can be rounded up to a cache line.
const routineTemplate = `
// func %[1]s(blocks *%[2]s, n int, s *%[3]s)
TEXT ·%[1]s(SB), 0, $%[4]d-24
	MOVQ blocks+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ s+16(FP), DI
	LEAQ 63(SP), BX
	ANDQ $-64, BX

next:
%[5]s	ADDQ $%[6]d, SI
	DECQ CX
	JNE next
	VZEROUPPER
	RET
`

func (f *assembly) add(k kernel, p *program, t *target) {
	r := &routine{program: p, target: t, file: f}
	for _, b := range p.blocks {
		r.printBlock(b)
	}
	frame := p.frameBytes + r.spillBytes + columnBytes
	fmt.Fprintf(&f.routines, routineTemplate, k.Name+t.Name, k.Block, k.Shared, frame, &r.body, k.blockSize)
}

// constant returns a memory operand that holds bits in every lane.
func (f *assembly) constant(bits uint32) string {
	if !slices.Contains(f.constants, bits) {
		f.constants = append(f.constants, bits)
	}
	return fmt.Sprintf("constants<>+%d(SB)", 32*slices.Index(f.constants, bits))
}

func (f *assembly) text() []byte {
	out := bytes.NewBufferString(header + `//go:build !purego

#include "textflag.h"

#define FILL(at, pair) \
	DATA constants<>+(at+0)(SB)/8, $pair; \
	DATA constants<>+(at+8)(SB)/8, $pair; \
	DATA constants<>+(at+16)(SB)/8, $pair; \
	DATA constants<>+(at+24)(SB)/8, $pair

`)
	for k, bits := range f.constants {
		fmt.Fprintf(out, "FILL(%d, 0x%08x%08[2]x)\n", 32*k, bits)
	}
	fmt.Fprintf(out, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 32*len(f.constants))
	out.Write(f.routines.Bytes())
	return out.Bytes()
}
