//go:build !purego

package elevator

// Every arm64 processor has NEON.
const whyNoNEON = ""

// carryBlocks returns the moves for 64·blocks digits. It reads one digit more, and blocks must be positive.
//
//go:noescape
func carryBlocks(digits *byte, blocks int, state *chain) int
