// Package convert is the number conversion puzzle (Programmers 154538): the
// fewest operations, each +n, ×2 or ×3, that turn x into y.
//
// The forward searches differ only in their queue or in the visited check, and
// the two DPs only in their table. The backward variants win by doing less:
// most values cannot be divided, so far fewer of them are ever reached.
package convert

import (
	"embed"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/dustin/go-humanize"

	"puzzlebench/variants"
)

const (
	contestLimit = 1_000_000
	tableLimit   = 100_000_000
	puzzleLimit  = 1_000_000_000_000_000_000

	// unreached marks a value with no way to it in the DP tables.
	unreached = 1 << 30
)

//go:embed *.go
var sources embed.FS

type variant = variants.Variant[input]

// Puzzle returns the number conversion puzzle.
func Puzzle() variants.Puzzle { return definition() }

func definition() *variants.Definition[input] {
	return &variants.Definition[input]{
		Facts: variants.Facts{
			Name: "convert", Title: "Number conversion", Arguments: "X Y N",
			Summary: "The fewest operations, each +n, ×2 or ×3, that turn x into y.",
			SizeKey: "y", SizeLabel: "Target y", Element: "unit of y",
			Sizes:      []int64{10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000},
			QuickSizes: []int64{100, 3_000, 100_000},
			Profiled:   []string{"bfs-index", "dp-map", "dp-array", "memo-map", "memo-shifts"},
			Baseline:   "bfs-index", Default: "memo-table",
			Comparisons: []variants.Comparison{
				{
					Name:     "queue",
					First:    true,
					Question: "Which queue?",
					Baseline: "bfs-index",
					Variants: []string{"bfs-shift", "bfs-reslice", "bfs-index", "bfs-ring"},
				},
				{
					Name:     "mistakes",
					Question: "Shift, or the missing visited check?",
					Baseline: "bfs-index",
					Variants: []string{"bfs-index", "bfs-shift", "bfs-revisit", "bfs-shift-revisit"},
				},
				{
					Name:     "table",
					First:    true,
					Question: "Map or array?",
					Baseline: "dp-array",
					Variants: []string{"dp-map", "dp-array"},
				},
				{
					Name:     "method",
					Question: "BFS or DP?",
					Baseline: "bfs-index",
					Variants: []string{"bfs-index", "bfs-ring", "dp-array"},
				},
				{
					Name:     "fastest",
					Question: "How fast can it go?",
					Baseline: "dp-array",
					Variants: []string{
						"bfs-index",
						"dp-array",
						"bfs-backward",
						"memo-map",
						"memo-table",
						"memo-shifts",
						"memo-lanes",
					},
				},
			},
		},
		Variants: []variant{
			bfsShift,
			bfsReslice,
			bfsIndex,
			bfsRing,
			bfsRevisit,
			bfsShiftRevisit,
			dpMap,
			dpArray,
			bfsBackward,
			memoMap,
			memoTable,
			memoShifts,
			memoLanes,
			bfsEarlyExit,
		},
		Workloads: []variants.Workload[input]{
			{Name: "hardest", Summary: "From x = 1 with n = 1 to the target that needs the most steps",
				Headlines: []int64{300, 1_000_000},
				Make:      func(size int64, _ *rand.Rand) input { return input{1, hardestTarget(size), 1} }},
			{Name: "exact", Summary: "From x = 1 with n = 1 to a round target",
				Make: func(size int64, _ *rand.Rand) input { return input{1, size, 1} }},
			{Name: "unreachable", Summary: "From x = 7 with n = 7 to a target that cannot be reached",
				Make: func(size int64, _ *rand.Rand) input { return input{7, size, 7} }},
			{Name: "random", Summary: "Between random x and y, with a random n", Make: randomInput,
				Sizes:     []int64{10, 100, 1_000, 10_000, 100_000, 1_000_000},
				Headlines: []int64{100_000},
				PoolSize:  func(size int64) int { return int(min(max(1_000_000/size, 16), 1024)) }},
		},
		Sources: sources, Parse: parse, Oracle: oracle, Path: path, Small: smallInputs, Large: largeInput,
		Examples: []variants.Example[input]{
			{Input: input{10, 40, 5}, Answer: 2}, // Programmers 154538
			{Input: input{10, 40, 30}, Answer: 1},
			{Input: input{2, 5, 4}, Answer: variants.NoWay},
			{Input: input{1, 10, 1}, Answer: 3}, // Baekjoon 1463
		},
	}
}

type input struct{ x, y, n int64 }

// Size implements [variants.Input].
func (in input) Size() int64 { return in.y }

func (in input) String() string { return fmt.Sprintf("%d %d %d", in.x, in.y, in.n) }

// narrow returns the input as int32s, for y within tableLimit. An x or n past y
// is useless whatever its value, so both are capped, and nothing can overflow.
func (in input) narrow() (x, y, n int32) {
	return int32(min(in.x, in.y+1)), int32(in.y), int32(min(in.n, in.y))
}

func parse(args []string) (input, error) {
	var values [3]int64
	for i, name := range []string{"x", "y", "n"} {
		value, err := strconv.ParseInt(args[i], 10, 64)
		if err != nil || value < 1 || value > puzzleLimit {
			return input{}, fmt.Errorf("%s must be a whole number from 1 to %s, not %q",
				name, humanize.Comma(puzzleLimit), variants.Excerpt(args[i]))
		}
		values[i] = value
	}
	return input{values[0], values[1], values[2]}, nil
}

// hardestTarget returns the smallest target up to size that needs the most steps from 1 with n = 1.
func hardestTarget(size int64) int64 {
	steps := make([]uint8, size+1)
	hardest := int64(1)
	for v := int64(2); v <= size; v++ {
		steps[v] = min(steps[v/2]+uint8(v%2), steps[v-1]) + 1
		if v >= 3 {
			steps[v] = min(steps[v], steps[v/3]+uint8(v%3)+1)
		}
		if steps[v] > steps[hardest] {
			hardest = v
		}
	}
	return hardest
}

// randomInput takes y from the upper half of the size. Each number of digits is as likely as any other for x and n,
// since with uniform ones nearly every search would end after a step or two.
func randomInput(size int64, rng *rand.Rand) input {
	y := size - rng.Int64N(size/2)
	below := func() int64 { return int64(math.Pow(float64(y), rng.Float64())) }
	return input{below(), y, below()}
}

func smallInputs(yield func(input) bool) {
	for y := int64(1); y <= 60; y++ {
		for x := int64(1); x <= y; x++ {
			for n := int64(1); n < max(y, 2); n++ {
				if !yield(input{x, y, n}) {
					return
				}
			}
		}
	}
}

func largeInput(rng *rand.Rand) input {
	return input{1 + rng.Int64N(50), 1 + rng.Int64N(100_000), 1 + rng.Int64N(36)}
}
