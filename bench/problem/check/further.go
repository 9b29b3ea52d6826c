package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
)

// tryExamples checks the inputs that a problem offers beside its workloads'.
func (c *checker) tryExamples() error {
	if !c.Thorough || !c.Problem.HasExamples() {
		return nil
	}
	s := step{family: c.Problem.Families()[0]}
	order := c.orderOf(harness.ToTryExamples, s)
	order.Seconds = time.Hour.Seconds()
	able := slices.DeleteFunc(slices.Clone(c.Variants), func(v *Verdict) bool { return v.Outcome.Kind != "" })
	for _, v := range able {
		order.Variants = append(order.Variants, v.entry())
	}
	answer, err := c.ask(order)
	if err != nil {
		return err
	}
	if len(answer.found) == 0 || answer.found[0].Unmade != "" {
		why := answer.death.Reason
		if len(answer.found) > 0 {
			why = answer.found[0].Unmade
		}
		return fmt.Errorf("the examples of %s could not be tried: %s", c.Problem.Function, why)
	}
	found := answer.found[0]
	if found.Refusal != nil {
		return fmt.Errorf("the examples of %s can be had only once, so no variant may change its input",
			c.Problem.Function)
	}
	for _, v := range able {
		if f := found.Variants[v.Name]; f != nil && f.Fault != nil {
			v.Outcome = failure("%s", f.Fault.Describe(v.Name, order.Rules))
		} else if f != nil {
			v.examples = f.Compared
		}
	}
	return nil
}

// probe finds the variants that remember earlier calls. A busy machine can make one process say so, but not all.
func (c *checker) probe() error {
	const processes, mostInputs = 3, 64
	for _, v := range c.Variants {
		if v.Outcome.Kind != "" || v.Oracle || v.Wrong || !c.Problem.MayRemember(v.Variant) {
			continue
		}
		s, p := c.mostTelling(v)
		if p == nil {
			continue
		}
		order := c.orderOf(harness.ToProbe, s, v.entry())
		order.Sizes, order.Inputs = []int{int(s.family.Min), int(s.size)}, 1
		if survey := c.surveys[s]; survey.Random {
			order.Inputs = int(min(1+slowCall/(p.Seconds+survey.Seconds), mostInputs))
		}
		for i := 0; i < processes && (i == 0 || v.Recall != nil); i++ {
			answer, err := c.ask(order)
			if v.Recall = nil; err != nil {
				return err
			} else if len(answer.found) > 0 {
				v.Recall = answer.found[0].Recall
			}
		}
	}
	return nil
}

// mostTelling is the step at which remembering would show best: the largest one that is quick, on varied inputs.
func (c *checker) mostTelling(v *Verdict) (best step, at *point) {
	const quick = 0.005
	rank := func(s step, p *point) []int64 {
		switch survey := c.surveys[s]; {
		case p.seconds()+survey.Seconds+survey.TableSeconds > quick:
			return []int64{0, -s.size}
		case !survey.Random:
			return []int64{1, s.size}
		default:
			return []int64{2, s.size}
		}
	}
	for _, on := range v.curves {
		for _, size := range on.family.Sizes {
			s, p := step{on.family, size}, on.at[size]
			if p == nil || p.Inputs == 0 || p.outcome.Kind != "" || p.seconds() > c.LongestCall/10 {
				continue
			}
			if at == nil || slices.Compare(rank(s, p), rank(best, at)) > 0 {
				best, at = s, p
			}
		}
	}
	return best, at
}

// HoldTo compares the answers with those that an earlier revision gave to the same inputs.
// A variant whose answers differ fails here. Where they agree, both sides count as checked.
func (r *Report) HoldTo(earlier *Report, revision string) {
	for _, on := range r.curves {
		i := slices.IndexFunc(earlier.curves, func(then *curve) bool {
			return then.Name == on.Name && then.family.String() == on.family.String() && then.Outcome.Kind == ""
		})
		if i < 0 {
			continue
		}
		for _, size := range on.sizes() {
			if then := earlier.curves[i].at[size]; then != nil && on.Outcome.Kind == "" {
				r.holdPoint(step{on.family, size}, on, then, revision)
			}
		}
	}
}

func (r *Report) holdPoint(s step, on *curve, then *point, revision string) {
	now, rules, agreed := on.at[s.size], r.rules[s.family.String()], 0
	for i := range min(len(now.Receipts), len(then.Receipts)) {
		got, want := now.Receipts[i], then.Receipts[i]
		// What is scratch today may have counted as an answer then.
		writesAlike := got.Written == want.Written || len(rules.Scratch) > 0 && len(rules.Written) == 0
		switch {
		case got.Input != want.Input:
		case got.Results == want.Results && writesAlike:
			agreed++
		case !s.isTaken():
		case got.Inexact || want.Inexact:
			r.warn(fmt.Sprintf("%s does not give the very answers that it gave in %s. They may still count as equal, "+
				"which only one process can tell; a //puzzlebench:check judges each side by itself", on.Name, revision))
			return
		default:
			what := fmt.Sprintf("it gives %s, where %s gives %s",
				cmp.Or(got.Text, "another answer"), revision, cmp.Or(want.Text, "its own"))
			if got.Results == want.Results {
				what = fmt.Sprintf("it writes something else to its arguments than in %s; "+
					"if those are only scratch, add the word scratch to its directive", revision)
			}
			on.Outcome = failure("wrong answer: %s %s: the answers differ from the revision's: %s",
				on.Name, got.Where, what)
			return
		}
	}
	now.Compared, then.Compared = max(now.Compared, agreed), max(then.Compared, agreed)
}

// NoteChanges marks, in a problem's description, the variants that were seen to change their input.
func (r *Report) NoteChanges(described *results.Problem) {
	for i, timed := range described.Variants {
		variant, builder := r.Problem.VariantAt(results.Place{Variant: timed.Name})
		for _, v := range r.Variants {
			if v.Variant == variant && (builder && v.BuildChanges || !builder && v.Changes) {
				described.Variants[i].ChangesInput = true
			}
		}
	}
}
