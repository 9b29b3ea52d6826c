//go:build !(amd64 || arm64) || purego

package elevator

const whyNoNEON = "it needs an arm64 build with assembly"

func carryBlocks(*byte, int, *chain) int {
	panic("elevator: a vector variant was called although it is unavailable")
}
