//go:build !amd64 || purego

package elevator

import "errors"

// NeedsAVX2 says why AVX2 cannot be used here.
func NeedsAVX2() error { return errors.New("it needs an amd64 build with assembly") }

func sumBlocks(*byte, int, *runState) int {
	panic("elevator: avx2 was called although it is unavailable")
}

func runBlocks(*byte, int, *uint64) int {
	panic("elevator: avx2-runs was called although it is unavailable")
}
