package check

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
)

func failure(format string, args ...any) results.Outcome {
	return results.Outcome{Kind: results.Failed, Reason: fmt.Sprintf(format, args...)}
}

// note takes in what a process found at one size.
func (c *checker) note(s step, able []*curve, found harness.Findings) error {
	if found.Unmade != "" {
		c.noteUnmade(s, able, failure("%s", found.Unmade))
		return nil
	}
	if found.Refusal != nil {
		return c.refusal(s, found)
	}
	c.surveys[s], c.hidden = found.Survey, c.hidden || found.Survey.Hidden
	c.rules[s.family.String()].Written, c.touched = found.Written, append(c.touched, found.Touched...)
	if found.Survey.Unseeded {
		c.warn(unseeded(s.family.Name))
	}
	for _, on := range able {
		f := found.Variants[on.Name]
		if f == nil {
			continue
		}
		p := &point{Finding: *f}
		on.at[s.size] = p
		c.noteChanges(s, on, f, found)
		switch {
		case f.Unavailable != "":
			p.outcome = results.Skip(results.Unavailable, strings.TrimSpace(f.Unavailable))
		case f.Fault != nil && f.Fault.Common && s.isListed():
			p.outcome = failure("unchecked: every variant panics, such as %s %s: %s",
				on.Name, f.Fault.Where, f.Fault.Panic)
		case f.Fault != nil && f.Fault.Common: // such a size need not be part of the problem
		case f.Fault != nil:
			c.fail(s, on, c.describe(s, on.Name, f.Fault))
		case f.Limited != "":
			p.outcome = results.Skip(results.BeyondLimit, strings.TrimSpace(f.Limited))
		case p.seconds() > c.LongestCall && !on.Keep && s.size > smallSizes:
			on.end = results.SlowerThan(c.LongestCall)
		}
	}
	return nil
}

func (c *checker) noteChanges(s step, on *curve, f *harness.Finding, found harness.Findings) {
	on.Changes, on.BuildChanges = on.Changes || f.Changes, on.BuildChanges || f.BuildChanges
	if (f.Changes || f.BuildChanges) && len(found.Survey.Borrowed) > 0 && !found.Survey.Refilled {
		c.warn(borrowed(s.family.Name))
	}
	for _, part := range found.Touched {
		name := c.Problem.Parts()[part].Name
		if f.Changes && !slices.Contains(found.Written, part) && !slices.Contains(on.scratch, name) {
			on.scratch = append(on.scratch, name)
		}
	}
}

func (r *Report) warn(warning string) {
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// noteUnmade is for a listed size that gave no input. One that is too large ends the curves, and spares the smaller.
func (c *checker) noteUnmade(s step, able []*curve, why results.Outcome) {
	for i := 0; s.isListed() && i < len(able); i++ {
		if why.Kind == results.OutOfMemory {
			able[i].end = results.Outcome{Kind: results.Skipped, Reason: why.Reason + ", with its input alone"}
		} else {
			able[i].at[s.size] = &point{
				outcome: failure("no input: making or judging one of %s at n=%d failed (%s)",
					s.family, s.size, why.Reason),
			}
		}
	}
}

// fail holds a fault against a variant. One at a size that the workload does not take counts only once the variant has
// failed at a size that it does take, and is then shown in its place, since it is easier to read.
func (c *checker) fail(s step, on *curve, reason string) {
	switch {
	case !s.isTaken():
		on.excused = cmp.Or(on.excused, reason)
	case on.Outcome.Kind == "":
		on.Outcome = failure("%s", cmp.Or(on.excused, reason))
	}
}

// isTaken reports whether a size is one that the workload stands for. A list of powers of two stands for no other
// size, and a size below a further parameter, as with the top 100 of 10, may mean nothing.
func (s step) isTaken() bool {
	isOther := func(size int64) bool { return bits.OnesCount64(uint64(size)) != 1 }
	isAbove := func(p results.Pair) bool {
		value, _ := strconv.ParseFloat(p.Value, 64)
		return value > float64(s.size)
	}
	return s.isListed() ||
		slices.ContainsFunc(s.family.Sizes, isOther) && !slices.ContainsFunc(s.family.Setting.Pairs(), isAbove)
}

// blame deals with a variant that ended its process. That is a failure, unless the size explains it.
func (c *checker) blame(s step, on *curve, death results.Outcome) (err error) {
	grows := false
	if death.Kind == results.TimedOut && !on.Keep {
		grows, err = c.grows(s, on)
	}
	switch {
	case death.Kind == results.TimedOut && on.Keep:
		on.outlasts = true
	case grows && s.isListed():
		on.end = results.SlowerThan(c.LongestCall)
	case grows:
	case death.Kind == results.OutOfMemory && s.size > smallSizes:
		on.end = results.Outcome{Kind: results.Skipped, Reason: death.Reason}
	default:
		detail := strings.TrimPrefix(death.Reason, string(death.Cause()))
		if size, seconds := on.before(s.size - 1); death.Kind == results.TimedOut && size > 0 {
			detail += fmt.Sprintf("; it hangs, for at n=%d it takes %s", size, timeText(seconds))
		}
		c.fail(s, on, fmt.Sprintf("%s: %s at n=%d of %s%s", death.Cause(), on.Name, s.size, s.family, detail))
	}
	return err
}

// grows tells a call that is too slow from one that hangs. It measures the sizes on the way there, in small steps,
// until the calls are long enough to show whether their growth leads to the time that has been waited.
func (c *checker) grows(s step, on *curve) (bool, error) {
	const telling, longest, margin, nearEnough = 0.01, 0.1, 0.5, 4
	size, seconds := on.before(s.size - 1)
	if size == 0 { // nothing is known of it
		return s.size > smallSizes, nil
	}
	if order := c.checkOf(s, []*curve{on}, 1, longest); seconds < telling && size+1 < s.size {
		order.Sizes, order.Tables, order.Inputs = stepsBetween(size, s.size), 1, 1
		order.Announce, order.Receipts = true, false
		answer, err := c.ask(order)
		for _, found := range answer.found {
			if f := found.Variants[on.Name]; f != nil && f.Fault == nil && on.at[int64(found.Size)] == nil {
				on.at[int64(found.Size)] = &point{Finding: *f}
			}
		}
		if err != nil || answer.death.Kind == results.TimedOut {
			return false, err
		}
		size, seconds = on.before(s.size - 1)
	}
	// time = seconds * (elements / those at size) ^ exponent
	elements := func(size int64) float64 { return float64(c.Problem.Heading.Elements(size)) }
	exponent := 1.0
	if earlier, then := on.before(size * 2 / 3); earlier > 0 && then > 0 {
		exponent = max(exponent, math.Log(seconds/then)/math.Log(elements(size)/elements(earlier)))
	}
	likely := seconds * math.Pow(elements(s.size)/elements(size), exponent+margin)
	return nearEnough*likely >= c.cutOff().Seconds(), nil
}

// stepsBetween has neither end. A step is too small for any cost to leap from a moment to the cut-off.
func stepsBetween(from, to int64) (sizes []int) {
	const parts = 7
	for size := from + 1 + from/parts; size < to; size += 1 + size/parts {
		sizes = append(sizes, int(size))
	}
	if len(sizes) == 0 {
		sizes = []int{int(to - 1)}
	}
	return sizes
}

// requireAnswer refuses a problem whose variants were not seen to write where their answer would be.
func (c *checker) requireAnswer() error {
	d := c.Problem
	if d.HasCheck() || len(c.surveys) == 0 || slices.ContainsFunc(c.Variants, (*Verdict).HasFailed) {
		return nil
	}
	rules := d.Rules(d.Families()[0])
	for _, part := range rules.Written {
		if !slices.Contains(c.touched, part) {
			return d.Refuse(fmt.Sprintf("nothing that is written to %s can be read back; "+
				"have the workload give something that keeps it, such as a *bytes.Buffer, "+
				"or add scratch=%[1]s", d.Parts()[part].Name), part)
		}
	}
	isWritten := slices.ContainsFunc(c.touched, func(part int) bool { return !slices.Contains(rules.Scratch, part) })
	if returns := d.Parts()[0].IsResult; d.AnswersByWriting() && !isWritten && (!returns || c.hidden) {
		return d.Refuse("the variants return no answer, and write none to their arguments; have them return it",
			len(d.Parts())-1)
	}
	return nil
}
