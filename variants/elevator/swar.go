package elevator

import (
	"encoding/binary"
	"math/bits"
)

const eachByte = 0x0101010101010101

// Eight digits in one 64-bit word. With t = digit + (1 if the next higher digit
// is 5 or more), a digit rounds up when t + carry ≥ 6. Adding 250 to each byte
// makes exactly those bytes overflow into the next, so one integer addition
// settles all eight carries.
//
// Cost: O(digits) time, some twenty instructions a word, and no memory.
//
//puzzlebench:variant name=swar label="8 digits a word" improves=iterative-dp
func SolveSWAR(s Storey) int {
	var moves, carry uint64
	for len(s) > 8 {
		window := s[len(s)-9:]
		digits := binary.BigEndian.Uint64(window[1:]) & (15 * eachByte)
		higher := binary.BigEndian.Uint64(window)
		var cost uint64
		cost, carry = settleWord(digits, higher, carry)
		moves += cost
		s = s[:len(s)-8]
	}
	var digits uint64
	for _, c := range s {
		digits = digits<<8 | uint64(c&15)
	}
	cost, carry := settleWord(digits, digits>>8, carry)
	return int(moves + cost + carry)
}

// settleWord takes eight digits, and in higher the digit above each; only its low nibbles matter.
func settleWord(digits, higher, carryIn uint64) (cost, carryOut uint64) {
	t := digits + (higher+3*eachByte)>>3&eachByte
	sum, carryOut := bits.Add64(t, 250*eachByte, carryIn)
	v := digits + (sum^t)&eachByte // 250 is even, so the carry into a byte shows in its lowest bit
	up := ^sum >> 7 & eachByte     // a byte that overflowed is small
	// For a digit that rounds up, (v xor 15) - 5 is 10 - v. The product adds the bytes.
	return ((v ^ up*15) - up*5) * eachByte >> 56, carryOut
}
