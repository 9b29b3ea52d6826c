//go:build !purego

package elevator

import "golang.org/x/sys/cpu"

func whyNoAVX512() string {
	if cpu.X86.HasAVX512BW {
		return whyNoAVX2()
	}
	return "this processor has no AVX-512"
}

// wideRunBlocks is [runBlocks] in AVX-512.
//
//go:noescape
func wideRunBlocks(before *byte, blocks int, saved *uint64) int

// readPairs loads 128·pairs digits, and does nothing with them. Pairs must be positive.
//
//go:noescape
func readPairs(digits *byte, pairs int)
