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

// NeedsAVX512Bits says why AVX-512's instructions on single bits cannot be used here, if they cannot.
func NeedsAVX512Bits() error {
	x := &cpu.X86
	if x.HasAVX512DQ && x.HasAVX512VBMI && x.HasAVX512VBMI2 && x.HasAVX512VPOPCNTDQ && x.HasAVX512GFNI {
		return NeedsAVX512()
	}
	return errors.New("this processor has no AVX-512 with GFNI and VBMI2")
}

// planeGroups returns the moves for 512·groups digits, but for what the last one may save. Groups must be positive.
//
//go:noescape
func planeGroups(digits *byte, groups int, state *planes) int
