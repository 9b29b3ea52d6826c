//go:build !amd64 || purego

package convert

func whyNoAVX2() string { return "it needs an amd64 build with assembly" }

func sweepDiagonals(*diagonals, int) int {
	panic("convert: memo-lanes was called although it is unavailable")
}
