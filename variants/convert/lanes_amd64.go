//go:build !purego

package convert

import (
	"errors"

	"golang.org/x/sys/cpu"
)

// NeedsAVX2 says why AVX2 cannot be used here, if it cannot.
func NeedsAVX2() error {
	if cpu.X86.HasAVX2 {
		return nil
	}
	return errors.New("this processor has no AVX2")
}

// sweepDiagonals returns the fewest steps by way of the diagonals from 0 to last.
//
//go:noescape
func sweepDiagonals(grid *diagonals, last int) int
