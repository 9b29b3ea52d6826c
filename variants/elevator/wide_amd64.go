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

// NeedsBitPlanes says why the parts of AVX-512 that came with Ice Lake and Zen 4 cannot be used here, if they cannot.
func NeedsBitPlanes() error {
	if has := cpu.X86; has.HasAVX512DQ && has.HasAVX512GFNI && has.HasAVX512VBMI && has.HasAVX512VBMI2 &&
		has.HasAVX512VPOPCNTDQ {
		return NeedsAVX512()
	}
	return errors.New("this processor has no AVX-512 with GFNI, VBMI2 and VPOPCNTDQ")
}

// planeBatches returns the moves for some batches of digits, of which there must be one, and a last batch in tail.
//
//go:noescape
func planeBatches(digits *byte, batches int, tail *[batchDigits]byte) int

// wideRunBlocks is [runBlocks] in AVX-512.
//
//go:noescape
func wideRunBlocks(before *byte, blocks int, saved *uint64) int

// readPairs loads 128·pairs digits, and does nothing with them. Pairs must be positive.
//
//go:noescape
func readPairs(digits *byte, pairs int)
