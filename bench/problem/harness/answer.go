package harness

import (
	"reflect"
	"slices"
)

// trial is one input, on which the variants are called in turn for as long as none changes it.
type trial struct {
	// make leaves the input in the session's slot. It is nil for an example, which can be had only once.
	make  func()
	where func() string
	// index numbers it in its pool.
	index int
	// row is a slice of the one input, whose values had these sums when it was made.
	row  reflect.Value
	sums []digest
	// spent is set if the row is no longer what the workload made, and doubtful if the user's equal or check has seen it.
	spent, doubtful bool
}

// lane is one variant in a check.
type lane struct {
	Entry
	*Variant
	*Finding
	// table is a slice of one table, which is the lane's own, and had that sum when it was built on.
	table    reflect.Value
	tableSum uint64
	// first is the sum of its results for the table's first input.
	first uint64
	// times are those of its calls, and total their sum.
	times []float64
	total float64
	// answered numbers the input of each of those calls.
	answered []int
}

func (l *lane) noteTime(input int, seconds float64) {
	l.times, l.total, l.answered = append(l.times, seconds), l.total+seconds, append(l.answered, input)
}

// answer is what one call left behind.
type answer struct {
	*lane
	// results and input are structs. The parts are their fields, with each sequence collected into a slice.
	results, input reflect.Value
	parts          []reflect.Value
	// sums are those of the parts right after the call.
	sums  []digest
	fault *Fault
	// consumed is set if the user's equal has had a part that cannot be read twice, such as a channel.
	consumed bool
}

// newTrial takes the input that lies in the session's slot.
func (c *checker) newTrial(remake func(), where func() string) *trial {
	row := rowOf(c.input, c.inputs.Type())
	return &trial{make: remake, where: where, row: row, sums: digestsOf(argumentsOf(row.Index(0)))}
}

// fresh returns the trial's input as the workload made it.
func (c *checker) fresh(t *trial) reflect.Value {
	if !c.renew(t) {
		c.found.Refusal = &Refusal{Kind: Unrepeatable}
	}
	return t.row.Index(0)
}

// renew makes an input again if it has been changed, and reports whether it is now what it was.
func (c *checker) renew(t *trial) bool {
	original := joined(t.sums)
	if t.doubtful && !t.spent {
		t.spent = joined(digestsOf(argumentsOf(t.row.Index(0)))).sum != original.sum
	}
	if t.spent && t.make != nil {
		t.make()
		t.row = rowOf(c.input, c.inputs.Type())
		t.spent = !original.inexact && joined(digestsOf(argumentsOf(t.row.Index(0)))).sum != original.sum
	}
	t.doubtful = false
	return !t.spent
}

// call returns a variant's answer, and the seconds that it took.
func (c *checker) call(l *lane, t *trial) (a *answer, seconds float64) {
	a = &answer{lane: l, input: c.fresh(t)}
	c.tables.Set(l.table)
	c.inputs.Set(t.row)
	c.got.SetZero()
	panicked := c.announced(l, func() {
		seconds = c.seconds(func() { l.Call(0, 1) })
		a.results = settable(c.got.Field(0))
		a.parts = append(fieldsOf(a.results), argumentsOf(a.input)...)
		a.sums = make([]digest, len(a.parts))
		for i, result := range a.parts[:a.results.NumField()] {
			if isSequence(result.Type()) && !result.IsNil() {
				seconds += c.seconds(func() { a.parts[i], a.sums[i] = collect(result) })
			}
		}
	})
	if panicked != "" {
		a.fault, t.spent = &Fault{Panic: panicked}, t.make != nil
		return a, seconds
	}
	for i := range a.parts {
		if !a.isCollected(i) {
			a.sums[i] = digestOf(a.parts[i])
		}
	}
	for i, before := range t.sums {
		t.spent = t.spent || before.opaque && t.make != nil || a.changed(i, t)
	}
	return a, seconds
}

// announced calls the user's code, and returns its panic.
func (c *checker) announced(l *lane, do func()) string {
	if c.Announce {
		c.say(CallingMark, l.Name)
		defer c.say(CallingMark, "")
	}
	return caught(do)
}

func (a *answer) isCollected(part int) bool {
	return part < a.results.NumField() && a.parts[part].Type() != a.results.Field(part).Type()
}

// changed reports whether the call changed one of the values of its input.
func (a *answer) changed(value int, t *trial) bool {
	return a.sums[a.results.NumField()+value].sum != t.sums[value].sum
}

// isIntact reports whether some parts are still as the call left them.
// They may lie in the input, or in a buffer, which a later call has written to.
func (a *answer) isIntact(parts []int) bool {
	return !a.consumed && !slices.ContainsFunc(parts, func(i int) bool {
		if !a.isCollected(i) {
			return digestOf(a.parts[i]).sum != a.sums[i].sum
		}
		var now digest
		for j := range a.parts[i].Len() {
			now.join(digestOf(a.parts[i].Index(j)))
		}
		return now.sum != a.sums[i].sum
	})
}

// recall has an answer given again, on an input that no other answer lies in.
func (c *checker) recall(a *answer, t *trial) {
	own := *t
	own.spent = t.spent || t.make != nil
	if again, _ := c.call(a.lane, &own); again.fault == nil {
		*a = *again
	}
}

// noteWrites works out, from what a call has changed, which arguments are part of the answer.
func (c *checker) noteWrites(a *answer, t *trial) {
	for value := range t.sums {
		if !a.changed(value, t) {
			continue
		}
		part := a.results.NumField() + value
		a.Changes = a.Changes || !isEmptySlice(field(a.input, value)) // which is as empty for the next call
		c.found.Touched = with(c.found.Touched, part)
		isReturned := func(result reflect.Value) bool { return holds(result, a.parts[part]) }
		switch {
		case slices.Contains(c.Scratch, part), slices.Contains(c.Written, part):
		case !c.AnyWrite && (a.Name != c.Reference || slices.ContainsFunc(fieldsOf(a.results), isReturned)):
		case c.AnyWrite, !sameElements(a.parts[part], argumentsOf(c.fresh(t))[value]):
			c.Written = with(c.Written, part)
		}
	}
}

// receiptOf sums up an answer for another process.
func (c *checker) receiptOf(a *answer, t *trial) Receipt {
	var results, written digest
	inexact, n := false, a.results.NumField()
	for _, i := range c.compared(a) {
		if inexact = inexact || slices.Contains(c.Judged, i); i < n {
			results.join(a.sums[i])
		} else if a.changed(i-n, t) {
			written.join(a.sums[i])
		}
	}
	return Receipt{
		Input: mix(joined(t.sums).sum, c.tableSum), Results: results.sum, Written: written.sum,
		Inexact: inexact || results.inexact || written.inexact,
		Where:   t.where(), Text: spell(a.parts[:n], a.sums[:n]),
	}
}
