// Package elevator is the magic elevator puzzle (Programmers 148653, AtCoder
// ABC155 E): the fewest moves of ±10^c floors that bring a storey to 0.
//
// Each digit is either rounded down, at a cost of its value, or rounded up, at
// a cost of ten less its value and a carry into the next digit. The variants go
// from trying both at every digit to settling 64 digits with one addition.
package elevator

import (
	"embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"puzzlebench/variants"
)

const (
	maxDigits = 10_000_000
	// poolDigits is more digits than a branch predictor can learn by heart.
	poolDigits = 100_000
)

//go:embed *.go *.s
var sources embed.FS

type variant = variants.Variant[storey]

// Puzzle returns the magic elevator puzzle.
func Puzzle() variants.Puzzle { return definition() }

func definition() *variants.Definition[storey] {
	poolSize := func(digits int64) int { return int(max(poolDigits/digits, 1)) }
	return &variants.Definition[storey]{
		Facts: variants.Facts{
			Name: "elevator", Title: "Magic elevator", Arguments: "STOREY",
			Summary: "The fewest moves of ±1, ±10, ±100 and so on that bring a storey to 0.",
			SizeKey: "digits", SizeLabel: "Digits in the storey", Element: "digit",
			Sizes:      []int64{1, 2, 3, 4, 6, 9, 12, 15, 20, 24, 100, 1_000, 10_000, 100_000, 1_000_000},
			QuickSizes: []int64{9, 1_000, 100_000},
			Profiled:   []string{"recursive-memo", "iterative-dp"},
			Baseline:   "iterative-dp", Default: "swar",
			Comparisons: []variants.Comparison{
				{
					Name:     "recursion",
					First:    true,
					Question: "Recursive or iterative?",
					Baseline: "iterative-dp",
					Variants: []string{"recursive", "recursive-memo", "iterative-greedy", "iterative-dp"},
				},
				{
					Name:     "fastest",
					Question: "How fast can it go?",
					Baseline: "iterative-dp",
					Variants: []string{
						"iterative-greedy",
						"iterative-dp",
						"swar",
						"avx2",
						"avx2-carry",
						"avx2-runs",
						"avx512-runs",
						"neon",
						"read-floor",
					},
				},
			},
		},
		Variants: []variant{
			recursive,
			recursiveMemo,
			iterativeGreedy,
			iterativeDP,
			swar,
			avx2,
			avx2Carry,
			avx2Runs,
			avx512Runs,
			neon,
			readFloor,
		},
		Workloads: []variants.Workload[storey]{
			{Name: "random", Summary: "Random digits",
				PoolSize: poolSize, Make: randomStorey, Headlines: []int64{9, 20, 1_000_000}},
			{Name: "ties", Summary: "Long runs of 4545…, along which a carry travels",
				PoolSize: poolSize, Make: tiedStorey, Headlines: []int64{1_000_000}},
		},
		Sources: sources, Parse: parse, Oracle: oracle, Path: path, Small: smallInputs, Large: largeInput,
		Examples: []variants.Example[storey]{
			{Input: storey("16"), Answer: 6}, // Programmers 148653
			{Input: storey("2554"), Answer: 16},
			{Input: storey("36"), Answer: 8}, // AtCoder ABC155 E
			{Input: storey("91"), Answer: 3},
			{
				Input: storey(
					"314159265358979323846264338327950288419716939937551058209749445923078164062862089986280348253421170",
				),
				Answer: 243,
			},
		},
	}
}

// storey is one or more ASCII digits, most significant first. No variant changes it.
type storey []byte

// Size implements [variants.Input].
func (s storey) Size() int64 { return int64(len(s)) }

func (s storey) String() string { return string(s) }

func parse(args []string) (storey, error) {
	word := args[0]
	if word == "" {
		return nil, errors.New("the storey is empty; it must be decimal digits")
	}
	if rest := strings.TrimLeft(word, "0123456789"); rest != "" {
		return nil, fmt.Errorf("the storey must be decimal digits only (0 or more), but has %q at position %d",
			variants.Excerpt(rest), len(word)-len(rest)+1)
	}
	if len(word) > maxDigits {
		return nil, fmt.Errorf("the storey is too long; the limit is %s digits", humanize.Comma(maxDigits))
	}
	return storey(word), nil
}

func randomStorey(digits int64, rng *rand.Rand) storey {
	s := make(storey, digits)
	var supply uint64 // one draw serves many digits, since every sample's process makes its inputs anew
	for i := range s {
		if i%16 == 0 {
			supply = rng.Uint64()
		}
		s[i], supply = '0'+byte(supply%10), supply/10
	}
	s[0] = '1' + byte(rng.UintN(9))
	return s
}

// tiedStorey alternates 4 and 5, and repeats a digit about once in a hundred.
func tiedStorey(digits int64, rng *rand.Rand) storey {
	s := make(storey, digits)
	for i := 0; i < len(s); {
		phase := rng.IntN(2)
		for end := min(i+1+rng.IntN(100), len(s)); i < end; i++ {
			s[i] = '4' + byte(i+phase)&1
		}
	}
	return s
}

func smallInputs(yield func(storey) bool) {
	for floor := range int64(searchedFloors) {
		if !yield(strconv.AppendInt(nil, floor, 10)) {
			return
		}
	}
}

func largeInput(rng *rand.Rand) storey {
	digits := 1 + rng.Int64N(1<<rng.IntN(17))
	if rng.IntN(2) == 0 {
		return tiedStorey(digits, rng)
	}
	return randomStorey(digits, rng)
}
