// Package convert is the number conversion puzzle (Programmers 154538): the
// fewest operations, each +n, ×2 or ×3, that turn x into y.
//
// The forward searches differ only in their queue or in the visited check, and
// the two DPs only in their table. The backward variants win by doing less:
// most values cannot be divided, so far fewer of them are ever reached.
//
//puzzlebench:problem title="Number conversion" key=y axis="Target y" element="unit of y"
//puzzlebench:problem summary="The fewest operations, each +n, ×2 or ×3, that turn x into y."
//puzzlebench:question queue ask="Which queue?" of=bfs-shift,bfs-reslice,bfs-index,bfs-ring first
//puzzlebench:question mistakes ask="Shift, or the missing visited check?"
//puzzlebench:question mistakes of=bfs-index,bfs-shift,bfs-revisit,bfs-shift-revisit
//puzzlebench:question table ask="Map or array?" of=dp-map,dp-array baseline=dp-array first
//puzzlebench:question method ask="BFS or DP?" of=bfs-index,bfs-ring,dp-array
//puzzlebench:question fastest ask="How fast can it go?" baseline=dp-array
//puzzlebench:question fastest of=bfs-index,dp-array,bfs-backward,memo-map,memo-table,memo-shifts,memo-lanes
package convert

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"
)

// Answers that are not a number of steps.
const (
	// NoWay is the answer to an input that has no solution.
	NoWay = -1
	// Refused is returned by a memo variant that meets its [StateLimit].
	Refused = -2
)

const (
	puzzleLimit = 1_000_000_000_000_000_000
	// unreached marks a value with no way to it in the DP tables.
	unreached = 1 << 30
)

// Input is one instance of the puzzle.
type Input struct{ x, y, n int64 }

// Size is the target.
func (in Input) Size() int64 { return in.y }

func (in Input) String() string { return fmt.Sprintf("%d %d %d", in.x, in.y, in.n) }

// narrow returns the input as int32s, for y up to 10^8. An x or n past y
// is useless whatever its value, so both are capped, and nothing can overflow.
func (in Input) narrow() (x, y, n int32) {
	return int32(min(in.x, in.y+1)), int32(in.y), int32(min(in.n, in.y))
}

// Parse reads x, y and n.
func Parse(words []string) (Input, error) {
	var values [3]int64
	for i, name := range []string{"x", "y", "n"} {
		value, err := strconv.ParseInt(words[i], 10, 64)
		if err != nil || value < 1 || value > puzzleLimit {
			return Input{}, fmt.Errorf("%s must be a whole number from 1 to %s, not %.40q",
				name, humanize.Comma(puzzleLimit), words[i])
		}
		values[i] = value
	}
	return Input{values[0], values[1], values[2]}, nil
}
