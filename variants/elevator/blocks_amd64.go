//go:build !purego

package elevator

import (
	"errors"

	"golang.org/x/sys/cpu"
)

// NeedsAVX2 says why AVX2 cannot be used here, if it cannot.
func NeedsAVX2() error {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT {
		return nil
	}
	return errors.New("this processor has no AVX2")
}

// sumBlocks returns the moves for the 64·blocks digits that follow before[0].
// It reads one digit more, and blocks must be positive.
//
//go:noescape
func sumBlocks(before *byte, blocks int, state *runState) int

// runBlocks returns the moves for the 64·blocks digits that follow before[0]. It reads one digit more.
// The top bit of saved says whether the digit before saved a move, and is left so for the last.
//
//go:noescape
func runBlocks(before *byte, blocks int, saved *uint64) int
