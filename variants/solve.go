package variants

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"puzzlebench/variants/convert"
)

// Puzzle is what it takes to answer an input that somebody typed.
type Puzzle struct {
	// Name is that of its folder, and Arguments are the words of an input, such as "X Y N".
	Name, Arguments string
	// Default is the variant that solves when none is named.
	Default  string
	Variants []Variant

	parse func(words []string) (Problem, error)
}

// Variant is one that gives answers, as its directive declares it.
type Variant struct {
	Name string
	// Max is the largest size that it takes, or 0. SizeKey names that size.
	Max     int64
	SizeKey string
	// Needs, if set, says why it cannot run on this machine.
	Needs func() error
	// Wrong marks a counter-example, and Prepared one that builds something before it answers.
	Wrong, Prepared bool
}

// Problem is one parsed input, ready for any variant.
type Problem struct {
	// Solve answers with the named variant. The error names the limit, or the valid choices.
	Solve func(variant string) (int, error)
	// Path spells out one shortest way; it is empty when there is none.
	Path func() (string, error)
}

// Parse reads the words of one input.
func (p Puzzle) Parse(words []string) (Problem, error) {
	if want := len(strings.Fields(p.Arguments)); len(words) != want {
		return Problem{}, fmt.Errorf("%s takes %s, but got %d arguments", p.Name, p.Arguments, len(words))
	}
	return p.parse(words)
}

// Unavailable says why a variant cannot run on this machine, if it cannot.
func (v Variant) Unavailable() error {
	if v.Needs == nil {
		return nil
	}
	return v.Needs()
}

type input interface{ Size() int64 }

// solver is a variant with its functions, which have the types of one puzzle.
type solver[I input] struct {
	Variant
	solve func(I) int
	limit func(I) error
}

// newPuzzle hides a puzzle's type of input.
func newPuzzle[I input](
	p Puzzle, solvers []solver[I], parse func([]string) (I, error), path func(I) (string, error),
) Puzzle {
	var names []string
	for _, s := range solvers {
		p.Variants, names = append(p.Variants, s.Variant), append(names, s.Name)
	}
	p.parse = func(words []string) (Problem, error) {
		in, err := parse(words)
		solve := func(name string) (int, error) {
			if i := slices.Index(names, name); i >= 0 {
				return solvers[i].answer(in)
			}
			return 0, fmt.Errorf("%s has no variant %.40q; choose from %s", p.Name, name, strings.Join(names, ", "))
		}
		return Problem{solve, func() (string, error) { return path(in) }}, err
	}
	return p
}

func (s solver[I]) answer(in I) (int, error) {
	if err := s.Unavailable(); err != nil {
		return 0, fmt.Errorf("%s is unavailable: %w", s.Name, err)
	}
	if s.Max > 0 && in.Size() > s.Max {
		return 0, fmt.Errorf("%s takes only %s ≤ %s", s.Name, s.SizeKey, humanize.Comma(s.Max))
	}
	if s.limit != nil {
		if err := s.limit(in); err != nil {
			return 0, fmt.Errorf("%s takes only inputs with %w", s.Name, err)
		}
	}
	answer := s.solve(in)
	if answer == convert.Refused { // no other puzzle has an answer below -1
		return 0, fmt.Errorf("%s takes only inputs with %s", s.Name, convert.StateLimit)
	}
	return answer, nil
}
