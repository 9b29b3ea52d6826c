package check

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
)

// Checked is a case, and the report of its build.
type Checked struct {
	*results.Case
	*Report
}

// Apply readies the rivals of one workload and size, in all builds, to be timed.
//
// They take the same pool, and all have it restored if one changes it. A variant too slow for the whole pool takes its
// start, and so does every rival that is near enough in speed for the choice of inputs to matter.
func Apply(rivals []Checked) {
	const near = 8
	restore := false
	var timed []Checked
	for _, c := range rivals {
		verdict := c.Variants[slices.IndexFunc(c.Variants, func(v *Verdict) bool { return v.Name == c.Variant })]
		if c.Outcome = cmp.Or(c.Outcome, verdict.Outcome, c.cases[c.Place].outcome); c.Outcome.Kind == "" {
			timed, restore = append(timed, c), restore || verdict.Changes
		}
	}
	seconds := func(c Checked) float64 { return c.cases[c.Place].seconds }
	slices.SortFunc(timed, func(a, b Checked) int { return cmp.Compare(seconds(b), seconds(a)) })
	whole := 0
	for _, c := range timed {
		whole = max(whole, c.cases[c.Place].inputs)
	}
	for i, c := range timed {
		if c.Inputs = c.cases[c.Place].inputs; c.Inputs < whole { // a power of two is less often moved by noise
			c.Inputs = 1 << (bits.Len(uint(c.Inputs)) - 1)
		}
		if i > 0 && near*seconds(c) > seconds(timed[i-1]) {
			c.Inputs = min(c.Inputs, timed[i-1].Inputs)
		}
		order := harness.Order{
			Workload: c.Workload,
			Size:     int(c.Size),
			Variants: []string{c.Variant},
			Inputs:   c.Inputs,
			Restore:  restore,
			Case:     strings.TrimPrefix(c.Name, c.Problem+"/"),
		}
		c.Seen = max(time.Duration(seconds(c)*float64(order.Inputs)*float64(time.Second)), 1)
		c.Prepare = func(int) results.Preparation { return results.Preparation{Env: environmentOf(order)} }
	}
}
