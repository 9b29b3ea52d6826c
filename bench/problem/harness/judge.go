package harness

import (
	"reflect"
	"slices"
)

// compared lists the parts in which two answers must agree. The user's check speaks for its own.
func (c *checker) compared(a *answer) (parts []int) {
	for i := range a.parts {
		judged := slices.Contains(c.Judged, i)
		counts := i < a.results.NumField() || judged || slices.Contains(c.Written, i)
		if counts && (!judged || c.binding.Check == nil) {
			parts = append(parts, i)
		}
	}
	return parts
}

// present lays an answer where the user's equal or check finds it.
func present(slot reflect.Value, a *answer) {
	slot.Field(0).Set(a.results)
	slot.Field(1).Set(a.input)
}

// vet judges an answer by itself.
func (c *checker) vet(a *answer, t *trial) {
	for i := range a.results.NumField() {
		if a.sums[i].opaque && !slices.Contains(c.Judged, i) {
			c.found.Refusal = &Refusal{Kind: Opaque, Part: i}
		}
	}
	if c.binding.Check == nil {
		return
	}
	// An input that the call left as it was is the one that the answer may point into.
	c.input.Set(c.fresh(t))
	present(c.got, a)
	var rejection string
	if panicked := caught(func() { rejection = refusalOf(c.binding.Check) }); panicked != "" || rejection != "" {
		a.fault = &Fault{Rejection: panicked + rejection}
	}
	t.doubtful, t.spent = true, joined(t.sums).opaque && t.make != nil
}

// camp is the answers that agree with its first.
type camp []*answer

// enlist adds an answer to its camp. It is compared at once, before another call can overwrite it.
func (c *checker) enlist(camps []camp, a *answer, t *trial) []camp {
	for i := range camps {
		if c.differ(a, camps[i][0], t) == nil {
			camps[i] = append(camps[i], a)
			return camps
		}
	}
	return append(camps, camp{a})
}

// judge holds the answers to the reference's. Where that has none, the most common answer stands in.
func (c *checker) judge(camps []camp, t *trial) {
	if len(camps) < 2 {
		return
	}
	led := camps[0][0].Name == c.Reference // which is called first
	if !led {
		slices.SortStableFunc(camps, func(a, b camp) int { return len(b) - len(a) })
	}
	tied := !led && len(camps[0]) == len(camps[1])
	for i, members := range camps {
		against := camps[0][0]
		if i == 0 && !tied {
			continue
		} else if i == 0 {
			against = camps[1][0]
		}
		d := c.differ(members[0], against, t)
		if d == nil {
			d = &Difference{Got: "not the same in every call", Want: "one answer"}
		}
		for _, a := range members {
			a.fault = &Fault{Against: against.Name, Tied: tied, Difference: *d}
		}
	}
}

// differ returns the first difference between two answers.
func (c *checker) differ(got, want *answer, t *trial) *Difference {
	parts := c.compared(got)
	unlike := slices.IndexFunc(parts, func(i int) bool {
		return got.sums[i].sum != want.sums[i].sum || got.sums[i].opaque && slices.Contains(c.Judged, i)
	})
	if unlike < 0 {
		return nil
	}
	for _, a := range []*answer{want, got} {
		if !a.isIntact(parts) {
			c.recall(a, t)
		}
	}
	if !want.isIntact(parts) || !got.isIntact(parts) {
		return &Difference{Part: parts[unlike], Got: "something else", Want: "an answer in memory that is used again"}
	}
	equal := c.areEqual(got, want, t)
	for _, i := range parts {
		judged := slices.Contains(c.Judged, i)
		if judged && equal {
			continue
		}
		if d := differenceOf(got.parts[i], want.parts[i], 0); d != nil {
			if d.Part = i; !judged {
				d.Kind = kindOf(got.parts[i], want.parts[i])
			}
			return d
		}
	}
	if !equal {
		return &Difference{Part: c.Judged[0], Got: "one that the equal function refuses", Want: "another"}
	}
	return nil
}

// areEqual asks the user's equal, if there is one.
func (c *checker) areEqual(got, want *answer, t *trial) (equal bool) {
	if c.binding.Equal == nil {
		return true
	}
	present(c.got, got)
	present(c.want, want)
	caught(func() { equal = c.binding.Equal() })
	t.doubtful = true
	for _, a := range []*answer{got, want} {
		a.consumed = slices.ContainsFunc(c.Judged, func(i int) bool { return a.sums[i].opaque })
	}
	return equal
}
