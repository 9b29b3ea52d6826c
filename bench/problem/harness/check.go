package harness

import (
	"fmt"
	"reflect"
	"slices"
)

// checker holds some variants' answers against each other, at one size.
type checker struct {
	*session
	lanes []*lane
	found Findings
	// tableSum is that of the table as the workload made it.
	tableSum uint64
}

func (s *session) newChecker(entries []Entry) *checker {
	c := &checker{session: s, found: Findings{Size: int(s.size.Int()), Variants: map[string]*Finding{}}}
	for _, entry := range entries {
		l := &lane{Entry: entry, Variant: s.binding.Variants[entry.Name], Finding: &Finding{}}
		if entry.Max > 0 && c.found.Size > entry.Max {
			continue
		}
		c.found.Variants[l.Name] = l.Finding
		if l.Unavailable = refusalOf(l.Needs); l.Unavailable == "" {
			c.lanes = append(c.lanes, l)
		}
	}
	return c
}

// checkSizes reports on one size after another. A variant that was wrong, or slow, takes no further size.
func (s *session) checkSizes() {
	entries := slices.Clone(s.Variants)
	for _, size := range s.Sizes {
		s.size.SetInt(int64(size))
		c := s.newChecker(entries)
		c.found.Unmade = caught(func() {
			c.found.Survey = s.survey()
			c.checkPool()
			c.measureSpreads()
		})
		if s.report(c.findings()); c.found.Refusal != nil {
			return
		}
		entries = slices.DeleteFunc(entries, func(e Entry) bool {
			f := c.found.Variants[e.Name]
			return f != nil && (f.Fault != nil && !f.Fault.Common || f.Seconds+f.BuildSeconds > s.Seconds)
		})
		if len(entries) == 0 {
			return
		}
	}
}

func (c *checker) findings() Findings {
	for _, l := range c.lanes {
		if slices.Sort(l.times); len(l.times) > 0 {
			l.Inputs, l.Seconds, l.Median = len(l.times), l.total/float64(len(l.times)), l.times[len(l.times)/2]
		}
	}
	c.found.Written = c.Written
	return c.found
}

// checkPool goes through the tables and their inputs, for as long as there is time and something to compare.
func (c *checker) checkPool() {
	// Making and digesting the inputs may take far longer than the calls do.
	const timesTheCalls = 4
	began := c.stopwatch.Elapsed()
	isOver := func() bool {
		return (c.stopwatch.Elapsed()-began).Seconds() > timesTheCalls*c.Seconds*float64(len(c.lanes)) ||
			c.found.Refusal != nil || !c.canCompare(c.waiting())
	}
	for table := 0; table < c.Tables && (table == 0 || !isOver()); table++ {
		c.openTable(table)
		var first *trial
		for index := 0; index < c.Inputs && (index == 0 || !isOver()); index++ {
			remake := func() { c.makeInput(index) }
			remake()
			t := c.newTrial(remake, func() string { return c.where(index) })
			t.index = index
			if c.checkInput(t, index == 0); index == 0 {
				first = t
			}
			if !c.random && !c.found.Survey.Unseeded { // every input is the same
				c.closeTable(first)
				return
			}
		}
		c.closeTable(first)
	}
}

// waiting returns the lanes that take the next input.
func (c *checker) waiting() []*lane {
	return slices.DeleteFunc(slices.Clone(c.lanes), func(l *lane) bool { return l.Fault != nil || l.total > c.Seconds })
}

func (c *checker) canCompare(lanes []*lane) bool {
	answering := 0
	for _, l := range lanes {
		if !l.Rests && !l.Floor {
			answering++
		}
	}
	return answering > 1 || answering > 0 && (c.binding.Check != nil || c.Receipts)
}

// openTable gives each lane a table of its own, since a builder may keep it and a variant may change it.
func (c *checker) openTable(index int) {
	c.useTable(index)
	original := digestOf(c.table)
	c.tableSum = original.sum
	for _, l := range c.waiting() {
		if l.Rests {
			continue
		}
		l.table = c.newTable(index)
		if l.tableSum = digestOf(l.table.Index(0)).sum; l.tableSum != original.sum && !original.inexact {
			c.found.Refusal = &Refusal{Kind: Unrepeatable}
		}
		if l.Build == nil {
			continue
		}
		panicked := c.announced(l, func() { l.BuildSeconds = c.seconds(func() { c.ready(l.Variant, l.table) }) })
		if panicked != "" {
			l.Fault = &Fault{Panic: panicked, Where: c.where(0)}
		}
		built := digestOf(l.table.Index(0)).sum
		l.BuildChanges, l.tableSum = l.BuildChanges || built != l.tableSum, built
	}
}

// closeTable notices a variant that has changed its table or, as an Insert does, what its builder made.
// That shows in another answer to the first input. A buffer in the receiver, which changes no answer, is let be.
func (c *checker) closeTable(first *trial) {
	for _, l := range c.waiting() {
		if l.Rests || len(l.times) == 0 || l.Limited != "" {
			continue
		}
		l.Changes = l.Changes || digestOf(l.table.Index(0)).sum != l.tableSum
		if l.Build != nil && !l.Changes {
			again, _ := c.call(l, first)
			l.Changes = again.fault != nil || again.resultSum() != l.first
		}
	}
}

func (a *answer) resultSum() uint64 { return joined(a.sums[:a.results.NumField()]).sum }

// mostReceipts is how many a variant gives at one size.
const mostReceipts = 32

// checkInput calls the variants on one input, and notes those that are wrong.
func (c *checker) checkInput(t *trial, isFirst bool) {
	var answers []*answer
	var camps []camp
	for _, l := range c.waiting() {
		if !c.admits(l, t) {
			continue
		}
		a, seconds := c.call(l, t)
		l.noteTime(t.index, seconds)
		if a.fault == nil {
			c.noteWrites(a, t)
		}
		if a.fault == nil && isFirst {
			l.first = a.resultSum()
		}
		if a.fault == nil && l.Floor {
			continue
		}
		if answers = append(answers, a); a.fault == nil {
			c.vet(a, t)
		}
		if a.fault == nil && c.Receipts && len(l.Receipts) < mostReceipts {
			l.Receipts = append(l.Receipts, c.receiptOf(a, t))
		}
		if a.fault == nil && c.found.Refusal == nil {
			camps = c.enlist(camps, a, t)
		}
	}
	c.judge(camps, t)
	c.record(answers, t)
}

// admits reports whether a lane is to be called on an input.
func (c *checker) admits(l *lane, t *trial) bool {
	if l.Limit != nil {
		c.input.Set(c.fresh(t))
	}
	refusal := refusalOf(l.Limit)
	if l.Limited == "" {
		l.Limited = refusal
	}
	return refusal == "" && !l.Rests
}

func (c *checker) record(answers []*answer, t *trial) {
	given := 0
	for _, a := range answers {
		if a.fault == nil || a.fault.Panic == "" {
			given++
		}
	}
	for _, a := range answers {
		if a.fault == nil {
			if given > 1 || c.binding.Check != nil {
				a.Compared++
			}
			continue
		}
		a.fault.Where, a.fault.Common = t.where(), given == 0 && (len(answers) > 1 || len(c.Variants) == 1)
		isAsMade := c.renew(t)
		switch text := spell(fieldsOf(t.row.Index(0)), t.sums); {
		case text == "" || !isAsMade:
		case t.make == nil:
			a.fault.Where += ", which is " + text
		default:
			a.fault.Where += " and makes " + text
		}
		a.Fault = a.fault
	}
}

// checkExamples takes the inputs that the user's function offers. Where one comes with its size, builders take part.
func (s *session) checkExamples() Findings {
	examples := reflect.ValueOf(s.binding.Examples)
	try := examples.Type().In(0)
	hasSizes := try.NumIn() > s.input.NumField()
	c := s.newChecker(slices.DeleteFunc(slices.Clone(s.Variants), func(e Entry) bool {
		return !hasSizes && s.binding.Variants[e.Name].Build != nil
	}))
	count := 0
	offer := reflect.MakeFunc(try, func(values []reflect.Value) []reflect.Value {
		if count++; count == 1 || hasSizes && values[0].Int() != s.size.Int() {
			if hasSizes {
				s.size.SetInt(values[0].Int())
			}
			c.openTable(0)
		}
		for i, value := range values[len(values)-s.input.NumField():] {
			s.input.Field(i).Set(value)
		}
		if c.found.Refusal == nil {
			c.checkInput(c.newTrial(nil, func() string { return fmt.Sprint("on example ", count) }), false)
		}
		return nil
	})
	c.found.Unmade = caught(func() { examples.Call([]reflect.Value{offer}) })
	return c.findings()
}
