package main

// selectBits blends with AVX-512's three-way logic, which overwrites one of its operands.
func (a *allocator) selectBits(p part, operands []part) {
	lastUse := func(k int) bool { return len(a.uses[operands[k]]) == 1 && a.register(operands[k]) >= 0 }
	first, second, third := 2, 0, 1
	if lastUse(1) {
		first, third = 1, 2
	} else if lastUse(0) {
		first, second = 0, 2
	}
	if a.canFold(operands[second]) && !a.canFold(operands[third]) {
		second, third = third, second
	}
	var truth [3]uint8
	truth[first], truth[second], truth[third] = 0xf0, 0xcc, 0xaa

	other := a.inRegister(operands[second], operands)
	folded, broadcast := a.anywhere(operands[third], operands)
	result := a.inRegister(operands[first], operands)
	if lastUse(first) {
		a.vectors[a.register(operands[first])] = p
	} else {
		copied := a.claim(p, operands)
		a.print("VMOVUPS %s, %s", result, copied)
		result = copied
	}
	a.release(operands)
	a.print("%s $0x%02x, %s, %s, %s", a.spell("VPTERNLOGD", broadcast), truth[0]&truth[1]|^truth[0]&truth[2], folded, other, result)
}
