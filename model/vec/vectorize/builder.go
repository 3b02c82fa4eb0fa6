package main

import (
	"go/types"
	"slices"
)

// A place is somewhere in memory that holds a Go value.
type place struct {
	address
	// field is the struct field that was passed last on the way here. Two places
	// can overlap only if they agree in it.
	field *types.Var
	// perLane is set for one lane of a column, and for local variables.
	perLane bool
	// born is the scope in which a local variable was declared.
	born scope
}

// A scope says which lanes the code being translated applies to.
type scope struct {
	// mask holds the lanes inside the enclosing loops and jumps; nil means all.
	mask *address
	// predicate holds the lanes inside the enclosing branch-free ifs; nil means all.
	predicate *node
}

// builder assembles a program. Within a block it keeps written values in
// registers, and stores each once when the block ends.
type builder struct {
	program
	scope
	pointers map[pointer]*pointer

	current  *block
	computed map[operation]*node
	written  []place
	latest   map[address]*node
	read     []place
}

func newBuilder() *builder {
	b := &builder{pointers: map[pointer]*pointer{}}
	b.frameBase = b.pointer(pointer{kind: frame})
	b.begin(&block{})
	return b
}

func (b *builder) pointer(p pointer) *pointer {
	if b.pointers[p] == nil {
		b.pointers[p] = &p
	}
	return b.pointers[p]
}

func (b *builder) begin(next *block) {
	next.label = len(b.blocks)
	b.blocks = append(b.blocks, next)
	b.current, b.written, b.read = next, nil, nil
	b.computed, b.latest = map[operation]*node{}, map[address]*node{}
}

// end stores what the block wrote, leaving masked lanes as they were.
func (b *builder) end() {
	for _, p := range b.written {
		value := b.latest[p.address]
		if b.mask != nil && b.mask != p.born.mask {
			value = b.blend(b.load(place{address: *b.mask, perLane: true}), value, b.add(operation{kind: column, at: p.address}))
		}
		b.add(operation{kind: store, at: p.address, args: [3]*node{value}})
	}
}

// add returns the node for op in the current block.
func (b *builder) add(op operation) *node {
	uniform := op.kind != column && op.kind != store
	for i, arg := range op.args {
		if arg != nil {
			op.args[i] = b.here(arg)
			uniform = uniform && op.args[i].uniform
		}
	}
	n := b.computed[op]
	if n == nil {
		n = &node{operation: op, block: b.current, uniform: uniform}
		b.computed[op] = n
		b.current.nodes = append(b.current.nodes, n)
	}
	return n
}

// here makes a node from an earlier block available in the current one.
func (b *builder) here(n *node) *node {
	switch {
	case n.block == b.current:
		return n
	case n.kind == constant || n.kind == broadcast:
		return b.add(n.operation)
	case n.saved == nil:
		cell := b.newCell()
		n.saved = &cell
		save := operation{kind: store, at: cell, args: [3]*node{n}}
		n.block.nodes = append(n.block.nodes, &node{operation: save, block: n.block})
	}
	copied := b.add(operation{kind: column, at: *n.saved})
	copied.uniform, copied.saved = n.uniform, n.saved
	return copied
}

func (b *builder) constant(bits uint32) *node { return b.add(operation{kind: constant, bits: bits}) }

func (b *builder) compute(instruction string, args ...*node) *node {
	op := operation{kind: compute, instruction: instruction}
	copy(op.args[:], args)
	return b.add(op)
}

func (b *builder) blend(mask, ifSet, otherwise *node) *node {
	return b.compute("VBLENDVPS", mask, ifSet, otherwise)
}

func (b *builder) not(mask *node) *node { return b.compute("VPXOR", b.constant(^uint32(0)), mask) }

// and treats a nil first mask as all lanes.
func (b *builder) and(first, second *node) *node {
	if first == nil {
		return second
	}
	return b.compute("VPAND", first, second)
}

func (b *builder) load(p place) *node {
	if !p.perLane {
		return b.add(operation{kind: broadcast, instruction: "VBROADCASTSS", at: p.address})
	}
	b.separate(p, b.written)
	if value := b.latest[p.address]; value != nil {
		return value
	}
	b.read = append(b.read, p)
	return b.add(operation{kind: column, at: p.address})
}

func (b *builder) store(p place, value *node) {
	b.separate(p, slices.Concat(b.written, b.read))
	if b.predicate != nil && b.predicate != p.born.predicate {
		value = b.blend(b.predicate, value, b.load(p))
	}
	if b.latest[p.address] == nil {
		b.written = append(b.written, p)
	}
	b.latest[p.address] = b.here(value)
}

// separate starts a new block if p may be one of others under another name.
func (b *builder) separate(p place, others []place) {
	if p.field != nil && slices.ContainsFunc(others, func(o place) bool { return o.field == p.field && o.base != p.base }) {
		b.end()
		b.begin(&block{})
	}
}

// narrow returns the lanes of the current scope in which condition holds.
func (b *builder) narrow(condition *node) *node {
	if b.mask != nil {
		condition = b.and(b.load(place{address: *b.mask, perLane: true}), condition)
	}
	return b.and(b.predicate, condition)
}

// jump ends the block with a jump that depends on lanes, and keeps those lanes
// in mask unless it is nil.
func (b *builder) jump(target *block, lanes *node, ifAny bool, mask *address) {
	b.end()
	b.current.target, b.current.test, b.current.ifAny = target, b.here(lanes), ifAny
	if mask != nil {
		b.add(operation{kind: store, at: *mask, args: [3]*node{lanes}})
	}
}

// guarded runs body in the lanes where condition holds, and jumps over it when
// there are none. If again is not nil it repeats body in the lanes that again returns.
func (b *builder) guarded(condition *node, body func(), again func() *node) {
	outer, first, after := b.scope, &block{}, &block{}
	inner, lanes := outer, condition
	var mask *address
	if !condition.uniform || again != nil || outer.predicate != nil {
		cell := b.newCell()
		mask, inner, lanes = &cell, scope{mask: &cell}, b.narrow(condition)
	}
	b.jump(after, lanes, false, mask)
	b.scope = inner
	b.begin(first)
	body()
	if again != nil {
		b.jump(first, b.narrow(again()), true, mask)
	} else {
		b.end()
	}
	b.scope = outer
	b.begin(after)
}

// count runs body with each whole number below limit, which may differ by lane.
func (b *builder) count(limit *node, body func(counter *node)) {
	outer, counter := b.scope, b.newCell()
	head, after := &block{}, &block{}
	b.end()
	b.begin(&block{start: &counter})
	b.begin(head)
	index := b.load(place{address: counter})
	inner, lanes := outer, b.compute("VPCMPGTD", index, limit)
	var mask *address
	if !limit.uniform {
		cell := b.newCell()
		mask, inner, lanes = &cell, scope{mask: &cell}, b.narrow(lanes)
	}
	b.jump(after, lanes, false, mask)
	b.scope = inner
	b.begin(&block{})
	body(index)
	b.end()
	b.current.step, b.current.target = &counter, head
	b.scope = outer
	b.begin(after)
}
