//go:build !(amd64 || arm64) || purego

package elevator

import "errors"

// NeedsNEON says why NEON cannot be used here.
func NeedsNEON() error { return errors.New("it needs an arm64 build with assembly") }

func carryBlocks(*byte, int, *chain) int {
	panic("elevator: a vector variant was called although it is unavailable")
}
