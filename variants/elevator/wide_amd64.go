//go:build !purego

package elevator

import (
	"errors"

	"golang.org/x/sys/cpu"
)

// NeedsAVX512 says why AVX-512 cannot be used here, if it cannot.
func NeedsAVX512() error {
	if cpu.X86.HasAVX512BW {
		return NeedsAVX2()
	}
	return errors.New("this processor has no AVX-512")
}

// wideRunBlocks is [runBlocks] in AVX-512.
//
//go:noescape
func wideRunBlocks(before *byte, blocks int, saved *uint64) int

// readPairs loads 128·pairs digits, and does nothing with them. Pairs must be positive.
//
//go:noescape
func readPairs(digits *byte, pairs int)
