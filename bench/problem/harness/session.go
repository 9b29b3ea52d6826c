package harness

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// session is one order, and the values that it works on. It makes the tables and the inputs, each from its own seed.
type session struct {
	Order
	binding  *Binding
	workload Workload
	// These are the fields of the binding's [Values].
	size, table, input, tables, inputs, got, want reflect.Value

	draw int
	// tableIndex is the number of the table that inputs are drawn from.
	tableIndex int
	// random is set once a generator has been drawn on.
	random     bool
	noteRandom func()
	say        func(mark, text string)
	// stopwatch has package testing's clock, since time.Now ticks too seldom on Windows to time a call.
	stopwatch testing.B
}

// source is a generator that notices when it is drawn on.
type source struct {
	rand.PCG
	// used is called, and not pointed to, so that it is no part of the digest of an input that holds the generator.
	used func()
}

func (s *source) Uint64() uint64 {
	s.used()
	return s.PCG.Uint64()
}

func newSession(bindings []*Binding, order Order, draw int) *session {
	s := &session{Order: order, draw: draw, say: func(string, string) {}}
	for _, binding := range bindings {
		if workload, has := binding.Workloads[order.Family]; has {
			s.binding, s.workload = binding, workload
		}
	}
	slot := reflect.ValueOf(s.binding.Values).Elem().FieldByName
	s.size, s.table, s.input = slot("Size"), slot("Table"), slot("Input")
	s.tables, s.inputs, s.got, s.want = slot("Tables"), slot("Inputs"), slot("Got"), slot("Want")
	if s.Draws > 0 && draw > s.Draws {
		s.draw = (draw-1)%s.Draws + 1
		s.Witnessed = 0
	}
	if len(s.Sizes) > 0 {
		s.size.SetInt(int64(s.Sizes[len(s.Sizes)-1]))
	}
	s.noteRandom = func() { s.random = true }
	s.stopwatch.StartTimer()
	return s
}

func (s *session) hasQueries() bool { return s.binding.Queries != nil }

// seconds times a function.
func (s *session) seconds(do func()) float64 {
	began := s.stopwatch.Elapsed()
	do()
	return (s.stopwatch.Elapsed() - began).Seconds()
}

// seedOf gives each draw seeds of its own. Those of the first count from 0.
func (s *session) seedOf(index int) uint64 { return uint64(s.draw)<<32 | uint64(index) }

// generator is a new one for every input, which may hold on to it.
func (s *session) generator(seed, stream uint64) *rand.Rand {
	return rand.New(&source{*rand.NewPCG(seed, stream), s.noteRandom})
}

// callWorkload has the workload fill in a slot, and gives each borrowed slice memory of its own.
func (s *session) callWorkload(index int, slot reflect.Value) {
	s.workload.Make(s.generator(s.seedOf(index), uint64(s.size.Int())))
	for _, i := range s.Borrowed {
		borrowed := slot.Field(i)
		own := reflect.MakeSlice(borrowed.Type(), borrowed.Len(), borrowed.Len())
		reflect.Copy(own, borrowed)
		borrowed.Set(own)
	}
}

// newTable returns a slice of one table, and leaves the table that inputs are drawn from as it is.
func (s *session) newTable(index int) reflect.Value {
	if !s.hasQueries() {
		return reflect.MakeSlice(s.tables.Type(), 1, 1)
	}
	defer s.table.Set(settable(s.table))
	s.callWorkload(index, s.table)
	return rowOf(s.table, s.tables.Type())
}

// useTable makes the table that inputs are drawn from, which no variant is given.
func (s *session) useTable(index int) {
	s.tableIndex = index
	s.table.SetZero()
	s.table.Set(s.newTable(index).Index(0))
}

// makeInput leaves an input in its slot.
func (s *session) makeInput(index int) {
	if s.hasQueries() {
		s.binding.Queries(s.generator(s.seedOf(s.tableIndex), ^uint64(index)))
	} else {
		s.callWorkload(index, s.input)
	}
}

// ready gives a variant a table, and has its builder work on that.
func (s *session) ready(v *Variant, table reflect.Value) {
	s.tables.Set(table)
	if v.Build != nil {
		v.Build(0, 1)
	}
}

// where says enough of an input to make it again.
func (s *session) where(index int) string {
	size, query := s.size.Int(), ""
	if s.hasQueries() {
		index, query = s.tableIndex, fmt.Sprintf("query %d of ", index+1)
	}
	rng := fmt.Sprintf("rand.New(rand.NewPCG(%d, %d))", s.seedOf(index), size)
	return fmt.Sprintf("at n=%d, on %s%s, which is seed %d", size, query, fmt.Sprintf(s.Spelling, size, rng),
		s.seedOf(index))
}

// survey calls the workload twice with one seed, and then looks at two inputs.
func (s *session) survey() (found Survey) {
	s.Borrowed, s.random = nil, false
	slot := s.input
	if s.hasQueries() {
		slot = s.table
	}
	took := s.seconds(func() { s.callWorkload(0, slot) })
	first := fieldsOf(settable(slot))
	sum := joined(digestsOf(first))
	took = min(took, s.seconds(func() { s.callWorkload(0, slot) }))
	again := fieldsOf(slot)
	found.Unseeded = !sum.inexact && sum.sum != joined(digestsOf(again)).sum
	for i, value := range first {
		if value.Kind() == reflect.Slice && value.Len() > 0 && placeOf(value) == placeOf(again[i]) {
			s.Borrowed = append(s.Borrowed, i)
		}
	}
	if len(s.Borrowed) > 0 {
		s.workload.Make(s.generator(s.seedOf(1), uint64(s.size.Int())))
		found.Refilled = joined(digestsOf(first)).sum != sum.sum
		s.callWorkload(0, slot)
	}
	if found.Borrowed, found.Seconds = s.Borrowed, took; s.hasQueries() {
		s.tableIndex, found.TableSeconds = 0, took
		s.makeInput(0)
		found.Seconds = s.seconds(func() { s.makeInput(0) })
	}
	one := digestsOf(fieldsOf(s.input))
	found.Bytes, found.Hidden = joined(one).bytes, joined(one).opaque
	if found.Random = s.random || found.Unseeded; found.Random {
		s.makeInput(1)
	}
	for i, other := range digestsOf(fieldsOf(s.input)) {
		if other.sum != one[i].sum {
			found.OwnBytes += other.bytes
		}
	}
	return found
}

// with adds a number to a sorted set of them.
func with(set []int, number int) []int {
	i, has := slices.BinarySearch(set, number)
	if has {
		return set
	}
	return slices.Insert(slices.Clone(set), i, number)
}

func caught(do func()) (panicked string) {
	defer func() {
		if value := recover(); value != nil {
			panicked = fmt.Sprint("panic: ", value)
		}
	}()
	do()
	return ""
}

// refusalOf is the text of the error of an optional function.
func refusalOf(ask func() error) string {
	if ask == nil {
		return ""
	}
	if err := ask(); err != nil {
		return err.Error() + " " // even an empty one refuses
	}
	return ""
}
