//go:build !amd64 || purego

package elevator

func whyNoAVX2() string { return "it needs an amd64 build with assembly" }

func sumBlocks(*byte, int, *runState) int {
	panic("elevator: avx2 was called although it is unavailable")
}

func runBlocks(*byte, int, *uint64) int {
	panic("elevator: avx2-runs was called although it is unavailable")
}
