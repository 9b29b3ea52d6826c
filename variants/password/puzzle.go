// Package password is the prime password puzzle (POJ 3126, "Prime Path"): the
// fewest one-digit changes from one password to another, where every new
// password is a prime of the same length.
//
// The variants remove one cost at a time from the textbook solution: strings,
// then trial division, then the queue. The tuned ones shrink the search itself,
// by meeting in the middle or by keeping the graph between queries.
package password

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"puzzlebench/variants"
)

const minDigits, maxDigits = 2, 7

//go:embed *.go
var sources embed.FS

type variant = variants.Variant[input]

// farthest holds, by length, two primes that are the most steps apart (OEIS A353737).
var farthest = map[int64]variants.Example[input]{
	2: {Input: input{97, 53, 2}, Answer: 3},
	3: {Input: input{389, 761, 3}, Answer: 6},
	4: {Input: input{4651, 6983, 4}, Answer: 8},
	5: {Input: input{88259, 99721, 5}, Answer: 10},
	6: {Input: input{440497, 995833, 6}, Answer: 12},
	7: {Input: input{3038459, 7755547, 7}, Answer: 14},
}

// Puzzle returns the prime password puzzle.
func Puzzle() variants.Puzzle { return definition() }

func definition() *variants.Definition[input] {
	return &variants.Definition[input]{
		Facts: variants.Facts{
			Name:           "password",
			Title:          "Prime password",
			Arguments:      "FROM TO",
			Summary:        "The fewest one-digit changes from one password to another, through primes only.",
			SizeKey:        "digits",
			SizeLabel:      "Password digits",
			SizeIsExponent: true,
			Element:        "possible password",
			Elements:       func(digits int64) int64 { return int64(powerOfTen(digits) / 10 * 9) },
			Sizes:          []int64{2, 3, 4, 5, 6, 7},
			QuickSizes:     []int64{2, 3, 4},
			Profiled:       []string{"string-digits", "trial-division", "bfs-bidirectional"},
			Baseline:       "bfs-index",
			Default:        "bfs-bidirectional",
			Comparisons: []variants.Comparison{
				{
					Name:     "costs",
					Question: "What do strings and trial division cost?",
					Baseline: "bfs-index",
					Variants: []string{"string-digits", "trial-division", "bfs-index"},
				},
				{
					Name:     "queue",
					Question: "Which queue?",
					Baseline: "bfs-index",
					Variants: []string{"bfs-shift", "bfs-reslice", "bfs-index", "bfs-ring"},
				},
				{
					Name:     "fastest",
					Question: "How fast can it go?",
					Baseline: "string-digits",
					Variants: []string{"string-digits", "trial-division", "bfs-index", "bfs-bidirectional", "a-star"},
				},
				{
					Name:     "prepared",
					Question: "When does building the graph pay?",
					Baseline: "bfs-index",
					Variants: []string{"bfs-index", "bfs-bidirectional", "prepared-build", "prepared-query"},
				},
			},
		},
		Variants: []variant{
			stringDigits,
			trialDivision,
			bfsShift,
			bfsReslice,
			bfsIndex,
			bfsRing,
			bfsBidirectional,
			aStar,
			prepared,
		},
		Workloads: []variants.Workload[input]{
			{Name: "farthest", Summary: "Between the two primes that are the most steps apart",
				Headlines: []int64{3, 6},
				Make:      func(digits int64, _ *rand.Rand) input { return farthest[digits].Input }},
			{Name: "random", Summary: "Between random primes", Make: randomPair, Sizes: []int64{2, 3, 4, 5, 6},
				Headlines: []int64{6}, Quoted: []string{"bfs-bidirectional", "a-star"},
				PoolSize: func(digits int64) int { return [...]int{2: 1024, 3: 128, 4: 16, 5: 8, 6: 4}[digits] }},
		},
		Sources: sources, Parse: parse, Oracle: oracle, Path: path, Small: smallInputs,
		Large: func(rng *rand.Rand) input { return randomPair(3+rng.Int64N(3), rng) },
		Examples: []variants.Example[input]{
			{Input: input{1033, 8179, 4}, Answer: 6}, // POJ 3126
			{Input: input{1373, 8017, 4}, Answer: 7},
			{Input: input{1033, 1033, 4}, Answer: 0},
			{Input: input{294001, 995833, 6}, Answer: variants.NoWay}, // OEIS A158124: 294001 has no prime neighbour
			farthest[2], farthest[3], farthest[4], farthest[5],
		},
	}
}

type input struct {
	from, to int32
	digits   int64
}

// Size implements [variants.Input].
func (in input) Size() int64 { return in.digits }

func (in input) String() string { return fmt.Sprintf("%d %d", in.from, in.to) }

func powerOfTen(exponent int64) int32 {
	power := int32(1)
	for range exponent {
		power *= 10
	}
	return power
}

func parse(args []string) (input, error) {
	var values [2]int32
	for i, word := range args {
		value, err := strconv.ParseUint(word, 10, 31)
		if err != nil || len(word) < minDigits || len(word) > maxDigits {
			return input{}, fmt.Errorf("a password must be %d to %d decimal digits, not %q",
				minDigits, maxDigits, variants.Excerpt(word))
		}
		if strings.HasPrefix(word, "0") {
			return input{}, fmt.Errorf("password %q has a leading zero; the first digit must be 1 to 9", word)
		}
		values[i] = int32(value)
	}
	if len(args[0]) != len(args[1]) {
		return input{}, fmt.Errorf("the passwords must have the same length, but have %d and %d digits",
			len(args[0]), len(args[1]))
	}
	return input{values[0], values[1], int64(len(args[0]))}, nil
}

func randomPair(digits int64, rng *rand.Rand) input {
	lowest := powerOfTen(digits - 1)
	prime := func() int32 {
		for {
			if v := lowest + rng.Int32N(9*lowest); isPrimeByTrial(v) {
				return v
			}
		}
	}
	return input{prime(), prime(), digits}
}

func smallInputs(yield func(input) bool) {
	for from := int32(10); from < 100; from++ {
		for to := int32(10); to < 100; to++ {
			if !yield(input{from, to, 2}) {
				return
			}
		}
	}
}
