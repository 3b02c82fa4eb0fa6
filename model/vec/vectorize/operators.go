package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

const vecPackage = "coinsweep/model/vec"

// The assembler writes x − y as "SUB y, x", so operands are passed in reverse.
var (
	floatInstructions = map[token.Token]string{
		token.ADD: "VADDPS", token.SUB: "VSUBPS", token.MUL: "VMULPS", token.QUO: "VDIVPS",
		token.EQL: "VCMPPS $0x00,", token.NEQ: "VCMPPS $0x04,",
		token.LSS: "VCMPPS $0x11,", token.LEQ: "VCMPPS $0x12,",
		token.GEQ: "VCMPPS $0x1d,", token.GTR: "VCMPPS $0x1e,",
	}
	integerInstructions = map[token.Token]string{
		token.ADD: "VPADDD", token.SUB: "VPSUBD", token.MUL: "VPMULLD", token.EQL: "VPCMPEQD",
		token.AND: "VPAND", token.OR: "VPOR", token.XOR: "VPXOR", token.LAND: "VPAND", token.LOR: "VPOR",
	}
	commutes = map[string]bool{
		"VADDPS": true, "VMULPS": true, "VPADDD": true, "VPMULLD": true,
		"VPCMPEQD": true, "VPAND": true, "VPOR": true, "VPXOR": true,
	}
)

func (t *translator) binary(e *ast.BinaryExpr) *node {
	x := t.lanes(e.X)
	if e.Op != token.LAND && e.Op != token.LOR {
		return t.arithmetic(e.X, e.Op, x, t.lanes(e.Y))
	}
	// Go evaluates the right side only where it matters, and it may draw random numbers.
	outer, needed := t.predicate, x
	if e.Op == token.LOR {
		needed = t.not(x)
	}
	t.predicate = t.and(outer, needed)
	y := t.lanes(e.Y)
	t.predicate = outer
	return t.arithmetic(e.X, e.Op, x, y)
}

// arithmetic applies an operator to x, which is the value of left, and y.
func (t *translator) arithmetic(left ast.Expr, operator token.Token, x, y *node) *node {
	kind := t.kind(left)
	signed := kind == types.Int32
	switch {
	case kind == types.Float32:
		return t.compute(floatInstructions[operator], y, x)
	case integerInstructions[operator] != "":
		return t.compute(integerInstructions[operator], y, x)
	case operator == token.NEQ:
		return t.not(t.compute("VPCMPEQD", y, x))
	case operator == token.SHL:
		return t.shift(left, "VPSLLD", x, y)
	case operator == token.SHR && signed:
		return t.shift(left, "VPSRAD", x, y)
	case operator == token.SHR:
		return t.shift(left, "VPSRLD", x, y)
	case operator == token.GTR && signed:
		return t.compute("VPCMPGTD", y, x)
	case operator == token.LSS && signed:
		return t.compute("VPCMPGTD", x, y)
	case operator == token.LEQ && signed:
		return t.not(t.compute("VPCMPGTD", y, x))
	case operator == token.GEQ && signed:
		return t.not(t.compute("VPCMPGTD", x, y))
	}
	t.refuse(left, fmt.Sprintf("%s on %s", operator, t.info.TypeOf(left)))
	return nil
}

func (t *translator) shift(at ast.Expr, instruction string, x, count *node) *node {
	if count.kind != constant || count.bits > 32 {
		t.refuse(at, "a shift or rotation by anything but a constant from 0 to 32")
	}
	return t.compute(fmt.Sprintf("%s $%d,", instruction, count.bits), x)
}

func (t *translator) unary(e *ast.UnaryExpr) *node {
	x := t.lanes(e.X)
	switch {
	case e.Op == token.NOT || e.Op == token.XOR:
		return t.not(x)
	case e.Op == token.SUB && t.kind(e) == types.Float32:
		return t.compute("VPXOR", t.constant(1<<31), x)
	case e.Op == token.SUB:
		return t.compute("VPSUBD", x, t.constant(0))
	}
	return x
}

func (t *translator) conversion(c *ast.CallExpr) *node {
	from, to, x := t.kind(c.Args[0]), t.kind(c), t.lanes(c.Args[0])
	switch {
	case from == types.Int32 && to == types.Float32:
		return t.compute("VCVTDQ2PS", x)
	case !isLaneType(t.info.TypeOf(c)) || (from == types.Float32) != (to == types.Float32):
		// That includes float32 to int32, which Go leaves to the processor when it overflows.
		t.refuse(c, "this conversion")
	}
	return x
}

// intrinsic translates a call that needs no inlining, and otherwise returns nil.
func (t *translator) intrinsic(c *ast.CallExpr) *node {
	argument := func(k int) *node { return t.lanes(c.Args[k]) }
	switch name := t.calleeName(c); name {
	case "math.Float32bits", "math.Float32frombits", vecPackage + ".Rarely":
		return argument(0)
	case vecPackage + ".Sqrt":
		return t.compute("VSQRTPS", argument(0))
	case vecPackage + ".Floor":
		return t.compute("VROUNDPS $9,", argument(0))
	case vecPackage + ".Min":
		a, b := argument(0), argument(1)
		return t.compute("VMINPS", b, a)
	case vecPackage + ".Max":
		a, b := argument(0), argument(1)
		return t.compute("VMAXPS", b, a)
	case "math/bits.RotateLeft32":
		x, count := argument(0), argument(1)
		if t.to == avx512 {
			return t.shift(c, "VPROLD", x, count)
		}
		return t.compute("VPOR", t.shift(c, "VPSLLD", x, count), t.shift(c, "VPSRLD", x, t.constant(32-count.bits)))
	}
	return nil
}
