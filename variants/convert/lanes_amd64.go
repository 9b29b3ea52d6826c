//go:build !purego

package convert

import "golang.org/x/sys/cpu"

func whyNoAVX2() string {
	if cpu.X86.HasAVX2 {
		return ""
	}
	return "this processor has no AVX2"
}

// sweepDiagonals returns the fewest steps by way of the diagonals from 0 to last.
//
//go:noescape
func sweepDiagonals(grid *diagonals, last int) int
