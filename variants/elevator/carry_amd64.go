//go:build !purego

package elevator

import "errors"

// NeedsNEON says why NEON cannot be used here.
func NeedsNEON() error { return errors.New("it needs an arm64 build with assembly") }

// carryBlocks returns the moves for 64·blocks digits. It reads one digit more, and blocks must be positive.
//
//go:noescape
func carryBlocks(digits *byte, blocks int, state *chain) int
