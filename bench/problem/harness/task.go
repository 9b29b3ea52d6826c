package harness

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
)

// timing is one variant, and the pool that it is timed on.
type timing struct {
	*session
	*Variant
	name string
	// distinct is how many different inputs, or tables for a builder, stand at the start of the pool.
	distinct int
	// firstSum is that of the first input as it was made.
	firstSum uint64
}

// task makes the pool. Its error is why the variant cannot take it.
func (s *session) task() (Task, error) {
	t := &timing{session: s, name: s.Variants[0].Name, Variant: s.binding.Variants[s.Variants[0].Name]}
	s.random = s.Unseeded
	if refusal := refusalOf(t.Needs); refusal != "" {
		return Task{}, errors.New(refusal)
	}
	task, fill, pool := Task{Run: t.Run, Idle: s.binding.Idle, Check: t.check}, t.fillInputs, s.inputs
	if s.Builder {
		task.Run, task.Idle, fill, pool = t.Build, nil, t.fillTables, s.tables
	}
	if fill(); s.Fresh {
		task.Restore = fill
	}
	isKnownToFit := t.Checked && !t.random // a limit may take longer to work out than the call does
	for i := 0; !s.Builder && t.Limit != nil && !isKnownToFit && i < t.distinct; i++ {
		s.input.Set(pool.Index(i))
		if err := t.Limit(); err != nil {
			return Task{}, err
		}
	}
	if !s.Builder && !s.Fresh {
		t.firstSum = digestOf(pool.Index(0)).sum
	}
	t.repeat(pool)
	task.Inputs = pool.Len()
	return task, nil
}

// fill makes a pool of some length. A workload that draws nothing has just one input, unless each call uses one up.
func (t *timing) fill(pool reflect.Value, length int, next func(index int) reflect.Value) {
	if pool.Len() != length {
		pool.Set(reflect.MakeSlice(pool.Type(), length, length))
	}
	for t.distinct = 0; t.distinct < length && (t.distinct == 0 || t.random || t.Fresh); t.distinct++ {
		pool.Index(t.distinct).Set(next(t.distinct))
	}
	pool.SetLen(t.distinct)
}

func (t *timing) fillTables() {
	t.fill(t.tables, t.Tables, func(index int) reflect.Value { return t.newTable(index).Index(0) })
}

func (t *timing) fillInputs() {
	t.useTable(0)
	var common []digest
	t.fill(t.inputs, t.Inputs, func(index int) reflect.Value {
		if t.makeInput(index); index == 1 && !t.Fresh {
			common = digestsOf(fieldsOf(t.inputs.Index(0)))
		}
		t.share(common)
		return t.input
	})
	t.ready(t.Variant, rowOf(t.table, t.tables.Type()))
}

// share lets the latest input have the first one's memory for each large value that is the same in both, such as a
// table to search. The pool can then be long, and is no colder in the cache than one table with many keys.
func (t *timing) share(common []digest) {
	const worthwhile = 256
	for i, first := range common {
		switch value, original := t.input.Field(i), t.inputs.Index(0).Field(i); {
		case first.bytes < worthwhile, value.Kind() == reflect.Slice && placeOf(value) == placeOf(original):
		case digestOf(value).sum == first.sum && !mayBeLinked(common):
			value.Set(original)
		default:
			common[i].bytes = 0 // it is not looked at again
		}
	}
}

// mayBeLinked reports whether one value may point into another, as a node does into its graph.
func mayBeLinked(values []digest) bool {
	linked := 0
	for _, value := range values {
		if value.linked {
			linked++
		}
	}
	return linked > 1
}

// repeat lengthens the pool by shuffled copies of it, so that a branch predictor cannot tell which input comes next.
func (t *timing) repeat(pool reflect.Value) {
	order := rand.New(rand.NewPCG(t.seedOf(0), 0))
	for range t.Copies - 1 {
		for _, i := range order.Perm(t.distinct) {
			pool.Set(reflect.Append(pool, pool.Index(i)))
		}
	}
}

// check judges the answers to this draw's inputs, after the timer has stopped.
func (t *timing) check() error {
	if !t.Builder && !t.Fresh && digestOf(t.inputs.Index(0)).sum != t.firstSum {
		return errors.New("changed its input: it did not when it was checked, " +
			"so its calls were not given fresh ones; " +
			"add the word scratch to its directive")
	}
	isKnown := t.Checked && (t.draw == 0 || !t.random)
	if isKnown || t.Witnessed == 0 {
		return nil
	}
	if t.binding.Check == nil && !t.Builder && t.agreesWithWitness() {
		return nil
	}
	// Other digests need not be other answers, nor this variant's fault.
	var entries []Entry
	for _, name := range []string{t.Arbiter, t.Witness, t.name} {
		if name != "" {
			entries = append(entries, Entry{Name: name})
		}
	}
	const queriesOfABuild = 8
	if t.Tables, t.Inputs, t.Seconds = 1, t.Witnessed, math.Inf(1); t.Builder {
		t.Tables, t.Inputs = t.Witnessed, queriesOfABuild
	}
	c := t.newChecker(entries)
	c.checkPool()
	if fault := c.found.Variants[t.name].Fault; fault != nil {
		return errors.New(fault.Describe(t.name, t.Rules))
	}
	return nil
}

// agreesWithWitness is the quick way to a yes. It compares nothing but digests.
func (t *timing) agreesWithWitness() (agrees bool) {
	n, witness := min(t.Witnessed, t.distinct), t.binding.Variants[t.Witness]
	caught(func() {
		var own digest
		switch {
		case t.inputs.Len() == 1 && !slices.ContainsFunc(fieldsOf(t.got.Field(0)), isFunction):
			own.join(t.digestOfAnswer(0)) // a slow call is not made again, since the timed one has left its answer
		case t.Fresh:
			t.fillInputs()
			fallthrough
		default:
			own = t.digestOfAnswers(t.Variant, n, false)
		}
		t.renewTable(witness)
		agrees = !own.opaque && own.sum == t.digestOfAnswers(witness, n, t.Fresh || t.WitnessChanges).sum
	})
	return agrees
}

func isFunction(v reflect.Value) bool { return v.Kind() == reflect.Func }

// renewTable readies a variant with a table that no other has had.
func (t *timing) renewTable(v *Variant) {
	if t.Fresh || t.WitnessChanges { // the queries are made again, and the first table has been given away
		t.useTable(0)
	}
	t.ready(v, t.newTable(0))
}

// digestOfAnswers calls a variant on the first n inputs, which may have to be made anew.
func (t *timing) digestOfAnswers(v *Variant, n int, anew bool) (all digest) {
	for i := range n {
		if anew {
			t.makeInput(i)
			t.inputs.Index(i).Set(t.input)
		}
		if t.input.Set(t.inputs.Index(i)); refusalOf(v.Limit) == "" {
			v.Call(i, i+1)
			all.join(t.digestOfAnswer(i))
		}
	}
	return all
}

// digestOfAnswer sums up what the latest call left behind.
func (t *timing) digestOfAnswer(index int) (all digest) {
	results := t.got.Field(0)
	for i := range results.NumField() {
		if result := results.Field(i); isSequence(result.Type()) {
			_, sum := collect(result)
			all.join(sum)
		} else {
			all.join(digestOf(result))
		}
	}
	for _, part := range t.Written {
		all.join(digestOf(argumentsOf(t.inputs.Index(index))[part-results.NumField()]))
	}
	return all
}
