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
	const passGain, repeats, fewInputs = 2, 3, 8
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
	first, rest := Recall{Repeated: math.Inf(1)}, Recall{Repeated: math.Inf(1)}
	bytesOnce := allocatedBy(func() { first.New = pass(0, 1) })
	rest.New = pass(1, s.Inputs)
	if after := digestOf(reflect.ValueOf(&state).Elem()); after.sum == before.sum && !after.opaque {
		return nil
	}
	bytesOnce -= allocatedBy(func() { pass(0, 1) })
	for range repeats {
		first.Repeated, rest.Repeated = min(first.Repeated, pass(0, 1)), min(rest.Repeated, pass(1, s.Inputs))
	}
	switch {
	case s.Inputs >= fewInputs && rest.New > passGain*rest.Repeated:
		return &rest
	case first.New > gainToSuspect(first.New, bytesOnce)*first.Repeated:
		return &first
	default:
		return nil
	}
}

// gainToSuspect is how many times as quick as a first call its repeat may be, if that took so long and allocated so
// much more. It has met cold caches. It may also have made a buffer, which later calls must still fill.
func gainToSuspect(seconds, bytesOnce float64) float64 {
	const ofColdCaches, ofABuffer, clearedASecond = 10, 100, 2e9
	if seconds < bytesOnce/clearedASecond {
		return ofABuffer
	}
	return ofColdCaches
}

func allocatedBy(do func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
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
