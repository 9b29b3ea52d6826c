package harness

import (
	"math"
	"reflect"
	"runtime"
)

// RetainedFact is the live heap that a builder's result keeps.
const RetainedFact = "retained-B"

// probe times a variant on inputs that it has not met, and then on the same again. It returns nil unless the calls
// changed something that outlives them, and the repeated ones were far quicker.
//
// The first call at a size is looked at alone, since it may work out all that the later ones ask for.
// A table that is filled once, whatever the input, has been filled by the calls at the smaller size.
func (s *session) probe() *Recall {
	// A first call also meets cold caches, which a whole pass does not.
	const firstGain, passGain, repeats, fewInputs = 10, 2, 3, 8
	v := s.binding.Variants[s.Variants[0].Name]
	pass := func(from, to int) (seconds float64) {
		for i := from; i < to; i++ {
			s.makeInput(i)
			if refusalOf(v.Limit) == "" {
				s.inputs.Set(rowOf(s.input, s.inputs.Type()))
				seconds += s.seconds(func() { v.Run(0, 1) })
			}
		}
		return seconds / float64(to-from)
	}
	open := func(size int) {
		s.size.SetInt(int64(size))
		s.useTable(0)
		s.ready(v, s.newTable(0))
	}
	caught(func() { open(s.Sizes[0]); pass(0, fewInputs) }) // a workload need not make a size that it does not list
	touchHeap()
	open(s.Sizes[1])
	state := append([]any{v.Built}, v.State...)
	before := digestOf(reflect.ValueOf(&state).Elem())
	first, rest := Recall{pass(0, 1), math.Inf(1)}, Recall{pass(1, s.Inputs), math.Inf(1)}
	if after := digestOf(reflect.ValueOf(&state).Elem()); after.sum == before.sum && !after.opaque {
		return nil
	}
	for range repeats {
		first.Repeated, rest.Repeated = min(first.Repeated, pass(0, 1)), min(rest.Repeated, pass(1, s.Inputs))
	}
	switch {
	case s.Inputs >= fewInputs && rest.New > passGain*rest.Repeated:
		return &rest
	case first.New > firstGain*first.Repeated:
		return &first
	default:
		return nil
	}
}

// touchHeap takes pages from the system, so that a buffer's first growth does not pass for work that is remembered.
func touchHeap() {
	const size, page = 32 << 20, 4096
	pages := make([]byte, size)
	for i := 0; i < size; i += page {
		pages[i] = 1
	}
	runtime.KeepAlive(pages)
	runtime.GC()
}

// facts are the means of the user's counts over the pool, or what a build retains.
func (s *session) facts() map[string]float64 {
	v := s.binding.Variants[s.Variants[0].Name]
	if s.Builder {
		return map[string]float64{RetainedFact: s.retained(v)}
	}
	s.useTable(0)
	facts, inputs := map[string]float64{}, 0
	for ; inputs < s.Inputs && (inputs == 0 || s.random); inputs++ {
		for _, count := range []func() map[string]float64{s.workload.Counts, v.Counts} {
			if count == nil {
				continue
			}
			s.makeInput(inputs)
			for name, amount := range count() {
				facts[name] += amount
			}
		}
	}
	for name := range facts {
		facts[name] /= float64(inputs)
	}
	return facts
}

// retained is what the heap loses when a builder's result is dropped. That includes what it kept of its arguments.
func (s *session) retained(v *Variant) float64 {
	live := func() float64 {
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // a sync.Pool lets go at the second
		runtime.ReadMemStats(&memory)
		return float64(memory.HeapAlloc)
	}
	s.ready(v, s.newTable(0))
	s.tables.SetZero()
	live() // the collector's first run leaves allocations of its own
	held := live()
	reflect.ValueOf(v.Built).Elem().SetZero()
	return max(held-live(), 0)
}
