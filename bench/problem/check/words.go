package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
)

const takeAllFromRng = "take all randomness from its rng, and none from global functions, " +
	"the clock or the order of a map"

func unseeded(workload string) string {
	return workload + " makes different inputs from one seed, so rivals are not timed on the same ones; " +
		"" + takeAllFromRng
}

func borrowed(workload string) string {
	return workload + " returns a slice of shared memory, which a variant changes, so the same seed would no longer " +
		"give the same input. Each call was given a copy; have the workload return slices.Clone of it"
}

func timeText(seconds float64) string { return humanize.SIWithDigits(seconds, 1, "s") }

// refusal is the error of a problem whose answers cannot be compared.
func (c *checker) refusal(s step, found harness.Findings) error {
	switch part := found.Refusal.Part; {
	case found.Refusal.Kind == harness.Opaque:
		return c.Problem.Refuse(fmt.Sprintf("the %s, a %s, has a channel, a function or a file in it; "+
			"return plain values or an "+
			"iter.Seq", c.rules[s.family.String()].Parts[part], c.Problem.Parts()[part].Type), part)
	case found.Survey.Unseeded:
		return fmt.Errorf("%s makes different inputs from one seed, so a variant that uses its input up cannot be "+
			"compared; %s", s.family.Name, takeAllFromRng)
	default:
		return fmt.Errorf("at n=%d the same seed of %s no longer gives the same input, because a variant has changed "+
			"memory that the workload hands out again; have it return a copy of all that a variant writes to",
			s.size, s.family.Name)
	}
}

// describe says what went wrong, and what would allow it.
func (c *checker) describe(s step, variant string, f *harness.Fault) string {
	text := f.Describe(variant, *c.rules[s.family.String()])
	if f.Against != "" {
		return text + c.remedy(f.Difference)
	}
	if f.Panic != "" && s.size < s.family.Sizes[0] {
		text += fmt.Sprintf("; if no input is that small, add min=%d to the workload", s.family.Sizes[0])
	}
	return text
}

// remedy shows the function or the word that would allow a difference.
func (c *checker) remedy(d harness.Difference) string {
	const near = "math.Abs(got-want) <= 1e-9*max(math.Abs(want), 1)"
	part, what := c.Problem.Parts()[d.Part], "only the last bits differ"
	var body string
	switch {
	case !part.IsResult && !c.Problem.AnswersByWriting() && d.Kind != harness.InLastBits:
		return fmt.Sprintf("; %s counts as part of the answer, since the reference writes to it, "+
			"and if it is only scratch, add scratch=%[1]s to the reference's directive", part.Name)
	case d.Kind == harness.InOrder && strings.HasPrefix(part.Type, "iter.Seq["):
		what, body = "only the order differs", "slices.Equal(slices.Sorted(got), slices.Sorted(want))"
	case d.Kind == harness.InOrder:
		what = "only the order differs"
		body = "slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))"
	case d.Kind != harness.InLastBits:
		return ""
	case part.Type == "float64":
		body = near
	case part.Type == "float32":
		body = "math.Abs(float64(got-want)) <= 1e-4*max(math.Abs(float64(want)), 1)"
	case part.Type == "[]float64":
		body = "slices.EqualFunc(got, want, func(got, want float64) bool { return " + near + " })"
	default:
		body = "/* for each float: */ " + near
	}
	return fmt.Sprintf("; %s, and to allow that, put //puzzlebench:equal above: func same(got, "+
		"want %s) bool { return %s }",
		what, part.Type, body)
}

// sizes are those at which something is known, in order.
func (on *curve) sizes() []int64 { return slices.Sorted(maps.Keys(on.at)) }

// failure returns the first failure of a variant, or of a single case of it.
func (v *Verdict) failure() results.Outcome {
	if v.Outcome.IsFailure() {
		return v.Outcome
	}
	for _, on := range v.curves {
		for _, size := range on.sizes() {
			if on.at[size].outcome.IsFailure() {
				return on.at[size].outcome
			}
		}
	}
	return results.Outcome{}
}

// HasFailed reports whether a variant was wrong or, as a counter-example, never was.
func (v *Verdict) HasFailed() bool { return v.failure().IsFailure() != v.Wrong }

// tally sums up a variant's curves.
type tally struct {
	compared int
	// reach is the largest size at which it was compared, and unchecked the smallest listed one at which it was not.
	reach, unchecked int64
	unavailable      string
}

func (v *Verdict) tally() tally {
	t := tally{compared: v.examples}
	for _, on := range v.curves {
		for size, p := range on.at {
			switch isListed := (step{on.family, size}).isListed(); {
			case p.Unavailable != "":
				t.unavailable = p.outcome.Reason
			case p.Compared > 0:
				t.compared, t.reach = t.compared+p.Compared, max(t.reach, size)
			case p.Inputs > 0 && isListed && (t.unchecked == 0 || size < t.unchecked):
				t.unchecked = size
			}
		}
	}
	return t
}

// String says what was checked, or what was wrong.
func (v *Verdict) String() string {
	t, failure := v.tally(), v.failure()
	inputs := humanize.Comma(int64(t.compared)) + " " + english.PluralWord(t.compared, "input", "")
	switch {
	case v.Wrong && failure.IsFailure():
		return "counter-example, wrong as expected: " + strings.TrimPrefix(failure.Reason, string(failure.Cause())+": ")
	case failure.IsFailure():
		return failure.Reason
	case t.unavailable != "":
		return t.unavailable
	case v.Wrong:
		return "is called wrong, but gave the right answer on " + inputs
	case v.Floor:
		return "a floor, which has no answer to check"
	case t.compared == 0:
		return "unchecked: nothing else answered; add a variant, an oracle or a check" + v.remarks()
	}
	text := fmt.Sprintf("ok on %s, up to n=%d", inputs, t.reach)
	if t.unchecked > 0 {
		text += fmt.Sprintf("; unchecked at n=%d, where nothing else answered", t.unchecked)
	}
	return text + v.remarks()
}

func (v *Verdict) remarks() (text string) {
	if v.BuildChanges {
		text += "; its builder changes its arguments"
	}
	if v.Changes {
		text += "; it changes its arguments, so each call gets fresh ones"
	}
	if len(v.scratch) > 0 {
		text += " (" + strings.Join(v.scratch, ", ") + " as scratch, and no part of the answer without answer=)"
	}
	if v.Recall != nil {
		text += "; it " + v.remembers()
	}
	return text
}

func (v *Verdict) remembers() string {
	return fmt.Sprintf("remembers earlier calls: it takes %s for an input that it has not met, "+
		"and %s for one that it has",
		timeText(v.Recall.New), timeText(v.Recall.Repeated))
}
