package check

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"puzzlebench/bench/problem/harness"
)

func unseeded(workload string) string {
	return workload + " makes different inputs from one seed, so rivals are not timed on the same ones; " +
		"take all randomness from its rng, and none from global functions, the clock or the order of a map"
}

// describe says what went wrong, in enough detail to make the input again.
func (c *checker) describe(s step, variant string, f *harness.Fault) string {
	input := fmt.Sprintf("%s(%d, rand.New(rand.NewPCG(%d, %d)))", s.workload.Name, s.size, f.Seed, s.size)
	where := fmt.Sprintf("%s at n=%d, on %s, which is seed %d", variant, s.size, input, f.Seed)
	if f.Input != "" {
		where += " and makes " + f.Input
	}
	switch {
	case f.Panic != "":
		return fmt.Sprintf("crashed: %s: %s", where, f.Panic)
	case f.Refusal != "":
		return fmt.Sprintf("wrong answer: %s: the check says: %s", where, strings.TrimSpace(f.Refusal))
	}
	part := "result"
	if c.problem.InPlace() {
		part = "argument"
	}
	if len(c.problem.Parts()) > 1 {
		part += fmt.Sprint(" ", f.Part+1)
	}
	text := fmt.Sprintf("wrong answer: %s: %s%s is %s, where %s has %s",
		where, part, f.Path, strings.TrimSpace(f.Got), f.Against, strings.TrimSpace(f.Want))
	if f.Tied {
		text += "; the reference does not reach this size, so either may be the wrong one"
	}
	return text + c.remedy(f.Difference)
}

// remedy shows the function that would allow a difference.
func (c *checker) remedy(d harness.Difference) string {
	const near = "math.Abs(got-want) <= 1e-9*max(math.Abs(want), 1)"
	part, what := c.problem.Parts()[d.Part], "only the last bits differ"
	var body string
	switch {
	case d.Kind == harness.InOrder:
		what, body = "only the order differs", "slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))"
	case d.Kind != harness.InLastBits:
		return ""
	case part == "float64":
		body = near
	case part == "float32":
		body = "math.Abs(float64(got-want)) <= 1e-4*max(math.Abs(float64(want)), 1)"
	case part == "[]float64":
		body = "slices.EqualFunc(got, want, func(got, want float64) bool { return " + near + " })"
	default:
		body = "/* for each float: */ " + near
	}
	return fmt.Sprintf(
		"; %s, and to allow that, put //puzzlebench:equal above: func same(got, want %s) bool { return %s }",
		what,
		part,
		body,
	)
}

// String says what was checked, or what was wrong.
func (v *Verdict) String() string {
	if v.Outcome.IsFailure() {
		return v.Outcome.Reason
	}
	text := fmt.Sprintf("ok on %s inputs, up to n=%d", humanize.Comma(int64(v.Inputs)), v.Reach)
	if v.Changes {
		text += "; it changes its arguments, which are put back between calls"
	}
	return text
}
