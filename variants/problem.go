package variants

import (
	"errors"
	"fmt"
	"strings"
)

// ErrUnavailable marks a variant that cannot run on this machine.
var ErrUnavailable = errors.New("unavailable")

// Problem is one parsed input, ready for any variant.
type Problem struct {
	// Solve answers with the named variant. The error names the limit, or the valid choices.
	Solve func(variant string) (int, error)
	// Path spells out one shortest way; it is empty when there is none.
	Path func() (string, error)
}

// Problem implements [Puzzle].
func (d *Definition[I]) Problem(args []string) (Problem, error) {
	if want := len(strings.Fields(d.Arguments)); len(args) != want {
		return Problem{}, fmt.Errorf("%s takes %s, but got %d arguments", d.Name, d.Arguments, len(args))
	}
	in, err := d.Parse(args)
	if err != nil {
		return Problem{}, err
	}
	return Problem{
		Solve: func(name string) (int, error) { return d.solve(name, in) },
		Path:  func() (string, error) { return d.Path(in) },
	}, nil
}

func (d *Definition[I]) solve(name string, in I) (int, error) {
	var choices []string
	for _, v := range d.Variants {
		if v.Role == Floor {
			continue
		}
		if v.Name != name {
			choices = append(choices, v.Name)
			continue
		}
		if err := d.admit(v, in); err != nil {
			return 0, err
		}
		if answer := v.solver(in.Size())(in); answer != Refused {
			return answer, nil
		}
		return 0, d.beyondLimit(v)
	}
	return 0, fmt.Errorf("%s has no variant %q; choose from %s", d.Name, name, strings.Join(choices, ", "))
}

// admit says why v cannot be given in, if it cannot.
func (d *Definition[I]) admit(v Variant[I], in I) error {
	if v.Unavailable != "" {
		return fmt.Errorf("%s is %w: %s", v.Name, ErrUnavailable, v.Unavailable)
	}
	if in.Size() > v.MaxSize || v.Accepts != nil && !v.Accepts(in) {
		return d.beyondLimit(v)
	}
	return nil
}

func (d *Definition[I]) beyondLimit(v Variant[I]) error {
	return fmt.Errorf("%s takes only %s", v.Name, d.limit(v))
}

func (v Variant[I]) solver(size int64) func(I) int {
	if v.Role == Prepared {
		return v.Prepare(size)
	}
	return v.Solve
}

// Excerpt shortens a user's word, which may be megabytes long, for a one-line message.
func Excerpt(word string) string {
	const keep = 40
	if len(word) <= keep {
		return word
	}
	return strings.ToValidUTF8(word[:keep], "") + "…"
}
