//go:build !amd64 || purego

package elevator

// NeedsAVX512 says why AVX-512 cannot be used here.
func NeedsAVX512() error { return NeedsAVX2() }

// NeedsBitPlanes says why its later parts cannot be used either.
func NeedsBitPlanes() error { return NeedsAVX512() }

func planeBatches(*byte, int, *[batchDigits]byte) int {
	panic("elevator: avx512-planes was called although it is unavailable")
}

func wideRunBlocks(*byte, int, *uint64) int {
	panic("elevator: avx512-runs was called although it is unavailable")
}

func readPairs(*byte, int) { panic("elevator: the floor read with AVX-512 although it is unavailable") }
