// Package check holds the variants of a problem to one answer, and readies their cases to be timed.
//
// [Run] goes up the sizes: first every small one on many seeds, so that a fault is shown where it is easiest to read,
// and then those that will be timed. [Report.HoldTo] compares the answers with another revision's. [Apply] then uses
// what was measured on the way to give each case a pool of inputs, and a rival that checks its samples.
//
// Since each sample checks its own answers, Run need not be exhaustive: a slow variant rests at the larger sizes.
package check

import (
	"cmp"
	"context"
	"slices"
	"time"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// Every size up to smallSizes is checked on smallSeeds inputs.
const smallSizes, smallSeeds = 64, 32

// effort is how far a check goes.
type effort struct {
	// small and listed are the seconds that a variant gets at one size of either kind.
	small, listed float64
	// inputs is the most at a listed size.
	inputs int
}

var (
	beforeTiming = effort{small: 0.001, listed: 0.01, inputs: 256}
	thorough     = effort{small: 0.02, listed: 0.1, inputs: problem.MostInputs}
)

// slowCall is the seconds of a call after which a variant rests.
const slowCall = 0.02

// unevenInputs is the seconds that a variant gets where a workload asks for several inputs.
// Their costs differ widely, so the first few do not tell what a pool would take.
const unevenInputs = 0.25

// Options say how far to go.
type Options struct {
	Program worker.Program
	Limits  worker.Limits
	// LongestCall is the seconds at which a curve ends.
	LongestCall float64
	// Thorough is set if no samples follow. Nothing rests then, and the examples are tried.
	Thorough bool
	// Receipts is set if the answers are to be held to another revision's.
	Receipts bool
	// Share, if set, is the time after which even the reference rests where it is slow.
	Share time.Duration
}

// Report is what the checks found.
type Report struct {
	Problem *problem.Declared
	// Variants has every variant that was checked, with the reference first.
	Variants []*Verdict
	Warnings []string

	// ask carries out an order.
	ask    func(harness.Order) (reply, error)
	curves []*curve
	// rules are by family, and surveys by family and size.
	rules   map[string]*harness.Rules
	surveys map[step]harness.Survey
}

// Verdict is how one variant did. Its outcome is zero if it was never wrong.
type Verdict struct {
	*problem.Variant
	Outcome results.Outcome
	// Changes is set if a call changes its arguments, and BuildChanges if its builder does.
	Changes, BuildChanges bool
	// Recall is set if it remembers earlier calls.
	Recall *harness.Recall

	curves []*curve
	// examples counts those on which it was compared.
	examples int
	// excused is a fault at a size that the workload does not take.
	excused string
	// scratch names the arguments that it changes, and that are no part of the answer.
	scratch []string
}

// step is one family at one size.
type step struct {
	family problem.Family
	size   int64
}

func (s step) isListed() bool { return slices.Contains(s.family.Sizes, s.size) }

// curve is one variant on one family.
type curve struct {
	*Verdict
	family problem.Family
	// at has what is known of each size.
	at map[int64]*point
	// end is the outcome that all further sizes share.
	end results.Outcome
	// outlasts is set for a variant to keep, once a call has taken longer than a check waits.
	outlasts bool
}

// point is one variant at one step. Its outcome is set if that case alone cannot be timed.
type point struct {
	harness.Finding
	outcome results.Outcome
}

// seconds is the time of a call, with its build.
func (p *point) seconds() float64 { return p.Seconds + p.BuildSeconds }

// before returns the largest size up to some size at which the variant has answered, and how long that took.
func (on *curve) before(size int64) (largest int64, seconds float64) {
	for at, p := range on.at {
		if p.Inputs > 0 && at <= size && at > largest {
			largest, seconds = at, p.seconds()
		}
	}
	return largest, seconds
}

type checker struct {
	Options
	*Report
	effort
	began time.Time
	// touched are the arguments that any variant has changed, and hidden is set if an input had state that cannot be seen.
	touched []int
	hidden  bool
}

// Run checks what some cases of a problem need. A problem whose answers cannot be compared is an error.
func Run(ctx context.Context, d *problem.Declared, cases []results.Case, options Options) (*Report, error) {
	return run(d, cases, options, func(order harness.Order) (reply, error) { return options.carryOut(ctx, d, order) })
}

func run(
	d *problem.Declared, cases []results.Case, options Options, ask func(harness.Order) (reply, error),
) (*Report, error) {
	c := &checker{Options: options, effort: beforeTiming, began: time.Now(), Report: &Report{
		Problem: d, ask: ask, rules: map[string]*harness.Rules{}, surveys: map[step]harness.Survey{},
	}}
	if c.Thorough {
		c.effort = thorough
	}
	c.choose(cases)
	var steps []step
	largest := map[problem.Family]int64{}
	for _, wanted := range cases {
		if s := (step{d.FamilyAt(wanted.Place), int64(wanted.Size)}); !slices.Contains(steps, s) {
			steps, largest[s.family] = append(steps, s), max(largest[s.family], s.size)
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.size, b.size) })
	for _, family := range d.Families() {
		// A family that is not timed may still be the only one to show that there is an answer.
		if largest[family] == 0 && d.AnswersByWriting() {
			largest[family] = family.Sizes[0]
		}
		if err := c.takeSmall(family, largest[family]); err != nil {
			return nil, err
		}
	}
	for _, s := range steps {
		if err := c.takeListed(s); err != nil {
			return nil, err
		}
	}
	for _, stage := range []func() error{c.requireAnswer, c.tryExamples, c.probe} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	return c.Report, nil
}

// choose takes the reference, the variants that have cases and, in a thorough check, the counter-examples.
func (c *checker) choose(cases []results.Case) {
	d := c.Problem
	c.Variants = []*Verdict{{Variant: d.Reference}}
	wanted := map[*problem.Variant]bool{}
	for _, one := range cases {
		v, _ := d.VariantAt(one.Place)
		wanted[v] = true
	}
	// The reference needs a second voice, even if it alone is timed.
	needsAll := len(wanted) == 1 && wanted[d.Reference]
	for _, v := range d.Variants {
		if v != d.Reference && (wanted[v] || v.Wrong && c.Thorough || needsAll && !v.Wrong) {
			c.Variants = append(c.Variants, &Verdict{Variant: v})
		}
	}
	for _, family := range d.Families() {
		rules := d.Rules(family)
		c.rules[family.String()] = &rules
		for _, v := range c.Variants {
			on := &curve{Verdict: v, family: family, at: map[int64]*point{}}
			c.curves, v.curves = append(c.curves, on), append(v.curves, on)
		}
	}
}

func (r *Report) curvesOf(family problem.Family) []*curve {
	return slices.DeleteFunc(slices.Clone(r.curves), func(on *curve) bool { return on.family != family })
}

// orderOf is the start of an order about a step.
func (r *Report) orderOf(purpose harness.Purpose, s step, variants ...harness.Entry) harness.Order {
	order := harness.Order{
		Purpose: purpose, Family: s.family.String(), Sizes: []int{int(s.size)}, Variants: variants,
		Tables: 1, Inputs: 1, Rules: *r.rules[s.family.String()],
	}
	order.Borrowed, order.Unseeded = r.surveys[s].Borrowed, r.surveys[s].Unseeded
	return order
}

func (v *Verdict) entry() harness.Entry {
	return harness.Entry{Name: v.Name, Max: int(v.Max), Floor: v.Floor}
}

// checkOf is the order to check some curves on so many inputs.
func (c *checker) checkOf(s step, curves []*curve, inputs int, seconds float64) harness.Order {
	const queriesOfATable = 16
	order := c.orderOf(harness.ToCheck, s)
	order.Inputs, order.Seconds, order.Receipts = inputs, seconds, c.Receipts
	if c.Problem.HasQueries() && s.size <= smallSizes {
		order.Tables, order.Inputs = inputs/2, queriesOfATable
	}
	for _, on := range curves {
		order.Variants = append(order.Variants, on.entry())
	}
	return order
}

// takeSmall checks all small sizes in one process, which goes on from where an earlier one has died.
func (c *checker) takeSmall(family problem.Family, largest int64) error {
	var sizes []int
	for size := family.Min; size <= largest && c.Problem.Heading.Elements(size) <= smallSizes; size++ {
		sizes = append(sizes, int(size))
	}
	for announce, ended := false, map[*curve]bool{}; len(sizes) > 0; announce = true {
		able := slices.DeleteFunc(c.curvesOf(family), func(on *curve) bool {
			_, seconds := on.before(smallSizes)
			return on.Outcome.Kind != "" || ended[on] || seconds > c.small
		})
		if len(able) == 0 {
			break
		}
		order := c.checkOf(step{family, int64(sizes[0])}, able, smallSeeds, c.small)
		order.Sizes, order.Announce = sizes, announce
		answer, err := c.ask(order)
		for _, found := range answer.found {
			err = cmp.Or(err, c.note(step{family, int64(found.Size)}, able, found))
		}
		if sizes = sizes[len(answer.found):]; err != nil || answer.death.Kind == "" || len(sizes) == 0 {
			return err
		}
		if i := answer.culprit(able); i >= 0 {
			ended[able[i]] = true
			err = c.blame(step{family, int64(sizes[0])}, able[i], answer.death)
		} else if announce {
			break // a workload need not make sizes that it does not list
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeListed checks a size that will be timed. It starts again without a variant that ends the process.
func (c *checker) takeListed(s step) error {
	curves := c.curvesOf(s.family)
	defer func() {
		for _, on := range curves {
			if on.end.Kind != "" {
				on.at[s.size] = &point{outcome: on.end}
			}
		}
	}()
	for {
		able := slices.DeleteFunc(slices.Clone(curves), func(on *curve) bool {
			return on.Outcome.Kind != "" || on.end.Kind != "" || on.Wrong || on.Max > 0 && s.size > on.Max
		})
		if len(able) == 0 {
			return nil
		}
		order := c.checkOf(s, able, c.inputs, c.listed)
		if s.family.Inputs > 1 {
			order.Seconds = max(order.Seconds, unevenInputs)
		}
		order.Announce = true
		c.rest(s, able, order.Variants)
		answer, err := c.ask(order)
		switch i := answer.culprit(able); {
		case err != nil:
			return err
		case len(answer.found) > 0:
			return c.note(s, able, answer.found[0])
		case i < 0:
			c.noteUnmade(s, able, answer.death)
			return nil
		default:
			if err := c.blame(s, able[i], answer.death); err != nil {
				return err
			}
		}
	}
}

// rest spares the slow variants, as far as that leaves enough answers to compare. Their samples check them.
func (c *checker) rest(s step, able []*curve, entries []harness.Entry) {
	lastCall := func(i int) float64 { _, seconds := able[i].before(s.size); return seconds }
	var quickestFirst []int
	for i := range able {
		quickestFirst = append(quickestFirst, i)
	}
	slices.SortStableFunc(quickestFirst, func(a, b int) int { return cmp.Compare(lastCall(a), lastCall(b)) })
	lacking := 2
	if c.Problem.HasCheck() {
		lacking = 1
	}
	hasTime := c.Share == 0 || time.Since(c.began) < c.Share
	for _, i := range quickestFirst {
		on := able[i]
		speaks := !on.Floor && on.Needs == "" && on.Limit == ""
		isNeeded := lacking > 0 && !on.Floor || c.Thorough || hasTime &&
			(c.Receipts || on.Variant == c.Problem.Reference)
		entries[i].Rests = on.outlasts || lastCall(i) > slowCall && !isNeeded
		if !entries[i].Rests && speaks {
			lacking--
		}
	}
}
