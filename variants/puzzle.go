// Package variants describes a puzzle and its competing implementations.
//
// A puzzle's package fills in a [Definition] for its own input type: how to
// parse an input, an oracle, the [Variant] list, the [Workload] list and the
// [Comparison] list. A Definition is a [Puzzle], the face without type
// parameters that the benchmarks and the command use. Solving, verifying and
// listing the benchmark cases all follow from the Definition, so a new variant
// needs one file and one line in the list.
package variants

import (
	"io/fs"
	"iter"
	"math/rand/v2"

	"puzzlebench/bench/results"
)

// Answers that are not a number of steps.
const (
	// NoWay is the answer to an input that has no solution.
	NoWay = -1
	// Refused is returned by a variant that meets its limit while it works.
	Refused = -2
)

// Puzzle is a [Definition] with its input type hidden.
type Puzzle interface {
	// Function returns its benchmark function's name without the prefix, such as "Convert".
	Function() string
	// Describe returns the puzzle's texts and lists.
	Describe() Description
	// Problem parses the command-line words of one input.
	Problem(args []string) (Problem, error)
	// Cases lists every workload, size and timed variant. Inputs are made on first use.
	Cases() []Case
	// Verify holds every variant to the oracle.
	Verify() ([]Verdict, error)
}

// Input is one valid instance of a puzzle.
type Input interface {
	// Size is the quantity that the puzzle's size key names.
	Size() int64
	// String gives the input as the solve command takes it.
	String() string
}

// Role says how a variant takes part in rankings.
type Role = results.Role

// The roles of a puzzle's variant. Only Ranked variants compete with each other.
const (
	Ranked = results.Ranked
	Floor  = results.Floor
	// Prepared is timed as a one-off part and a repeated one.
	Prepared Role = "prepared"
	// CounterExample is known to be wrong, and never timed.
	CounterExample Role = "counter-example"
)

// Variant is one implementation. Its source file is named after it, with
// underscores for dashes, and opens with a comment that gives its idea and cost.
type Variant[I Input] struct {
	Name  string
	Label string // what charts call it
	Role  Role   // Ranked when empty
	// Improves names the variant that this one is a step up from, which puts it on the puzzle's ladder.
	Improves string
	// MaxSize is the largest input size that it takes.
	MaxSize int64
	// Limit states any further limit, enforced by Accepts or by returning Refused.
	Limit   string
	Accepts func(I) bool
	// Unavailable, when not empty, says why it cannot run on this machine.
	Unavailable string
	// Essential keeps its largest case in a run whatever that costs.
	Essential bool
	// MostInputs, if set, has a slow variant take only the start of each pool. Its time must not depend on the input.
	MostInputs func(size int64) int
	// Solve does the whole job. A Prepared variant sets Prepare instead.
	Solve   func(I) int
	Prepare func(size int64) func(I) int
	// Count repeats Solve's work with counters, so that timed code carries none.
	Count func(I) Counts
	// Support is source from other files that a reader needs beside the variant's own.
	Support string
}

// Counts are amounts of work by name, such as "dequeued".
type Counts map[string]float64

// Workload is a family of inputs, one pool for each size.
type Workload[I Input] struct {
	Name    string
	Summary string
	// Headlines are the sizes at which write-ups compare the variants, so a tight budget serves them first.
	Headlines []int64
	// Quoted, if set, are the only variants that write-ups compare there.
	Quoted []string
	// Sizes, if set, are fewer than the puzzle's. No case of such a workload is essential.
	Sizes []int64
	// PoolSize is the number of inputs at a size; nil means one.
	PoolSize func(size int64) int
	// Make returns one input. The generator's seed is fixed, so every run times the same pool.
	Make func(size int64, rng *rand.Rand) I
}

// Comparison is a question, the few variants that answer it, and their baseline.
type Comparison = results.Comparison

// Facts are the parts of a puzzle that do not depend on its input type.
type Facts struct {
	Name      string // lower case, as on the command line
	Title     string
	Summary   string
	Arguments string // such as "X Y N"
	SizeKey   string
	SizeLabel string
	// SizeIsExponent is set when each step in size multiplies the work, so sizes are drawn evenly spaced.
	SizeIsExponent bool
	// Element names what "time per element" divides by, and Elements counts them; nil means the size.
	Element  string
	Elements func(size int64) int64
	Sizes    []int64
	// QuickSizes are those of a preview, which takes only the first workload and has time for about a hundred cases.
	QuickSizes []int64
	// Profiled names the variants whose profile a full run stores, on the first workload at the largest headline size.
	Profiled    []string
	Baseline    string
	Default     string // the variant that solves when none is named
	Comparisons []Comparison
}

// Example is an input with a published answer.
type Example[I Input] struct {
	Input  I
	Answer int
}

// Definition is everything about one puzzle. Its overview shows the first workload.
type Definition[I Input] struct {
	Facts
	Variants  []Variant[I]
	Workloads []Workload[I]
	Sources   fs.FS
	Parse     func(args []string) (I, error)
	// Oracle gives the right answer and shares no code with any variant.
	Oracle func(I) int
	// Path spells out one shortest way for an input that has one.
	Path     func(I) (string, error)
	Examples []Example[I]
	// Small yields every small input, smallest first; Large draws a large one.
	Small iter.Seq[I]
	Large func(*rand.Rand) I
}
