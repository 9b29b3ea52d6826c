//go:build !amd64 || purego

package convert

import "errors"

// NeedsAVX2 says why AVX2 cannot be used here.
func NeedsAVX2() error { return errors.New("it needs an amd64 build with assembly") }

func sweepDiagonals(*diagonals, int) int {
	panic("convert: memo-lanes was called although it is unavailable")
}
