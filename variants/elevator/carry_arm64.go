//go:build !purego

package elevator

// NeedsNEON finds nothing missing, since every arm64 processor has NEON.
func NeedsNEON() error { return nil }

// carryBlocks returns the moves for 64·blocks digits. It reads one digit more, and blocks must be positive.
//
//go:noescape
func carryBlocks(digits *byte, blocks int, state *chain) int
