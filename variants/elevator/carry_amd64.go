//go:build !purego

package elevator

const whyNoNEON = "it needs an arm64 build with assembly"

// carryBlocks returns the moves for 64·blocks digits. It reads one digit more, and blocks must be positive.
//
//go:noescape
func carryBlocks(digits *byte, blocks int, state *chain) int
