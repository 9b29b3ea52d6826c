// Package harness is the part of a problem that lives inside its test binary.
//
// Package problem generates a test file with typed loops around the user's functions, and hands them over in a
// [Binding]. They pass everything through the fields of one [Values], so the file never has to spell a type. A process
// then gets one [Order]: to time a variant on a pool of inputs, or to hold some variants' answers against each other
// and print its [Findings]. Only the untimed work uses reflection.
//
// Nothing is ever copied deeply. An input that a variant has changed comes from the workload again, with the same
// seed. An answer is digested as soon as it is given, and is asked for again if a later call has overwritten it.
//
// Like the driver, these files are copied into the package under test, and use no language newer than Go 1.22.
package harness

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"testing"
)

// Values are what the generated functions work on. T, I and R are structs, with a field for each value.
//
// An input is the arguments of one call. In a problem with queries the workload makes a table instead, from which the
// inputs are drawn, and which a builder takes. Any other problem has an empty table.
type Values[T, I, R any] struct {
	// Size, Table and Input are what a workload makes, and what the untimed functions take.
	Size  int
	Table T
	Input I
	// A builder goes over the Tables. A variant goes over the Inputs, with the first table.
	Tables []T
	Inputs []I
	// A variant leaves its latest results in Got. The user's equal and check also find its input there.
	Got, Want struct {
		Results R
		Input   I
	}
}

// ValuesOf infers the types from a value of each.
func ValuesOf[T, I, R any](T, I, R) *Values[T, I, R] { return new(Values[T, I, R]) }

// NonNil returns a value whose methods can be named, even through a pointer.
func NonNil[T any](value T) T {
	if v := reflect.ValueOf(&value).Elem(); v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return value
}

// Drop lets go of a value.
func Drop[T any](value *T) { *value = *new(T) }

// Binding is the user's functions, instantiated for the workloads that make one set of types.
type Binding struct {
	// Values points to a [Values].
	Values any
	// Workloads are known by the names of their families.
	Workloads map[string]Workload
	// Queries, if set, fills in the input from the table.
	Queries  func(rng *rand.Rand)
	Variants map[string]*Variant
	// Idle is a variant's loop with nothing in it.
	Idle func(from, to int)
	// Equal compares Got with Want, and Check judges Got on the table and the input. At most one is set.
	Equal func() bool
	Check func() error
	// Examples is the user's function itself.
	Examples any
}

// Workload fills in the table if there are queries, and otherwise the input.
type Workload struct {
	Make   func(rng *rand.Rand)
	Counts func() map[string]float64
}

// Variant is one way to do the job. Only Run and Call are always set.
type Variant struct {
	// Run is the timed loop. Call is the same, but leaves a sequence among the results for the caller to consume.
	Run, Call func(from, to int)
	// Build is the builder's timed loop, which leaves its latest result where Built points.
	Build func(from, to int)
	Built any
	// State points to each package variable that it uses.
	State        []any
	Needs, Limit func() error
	Counts       func() map[string]float64
}

// Task is the driver's, which this package cannot import by a fixed path.
type Task = struct {
	Inputs  int
	Run     func(from, to int)
	Idle    func(from, to int)
	Restore func()
	Check   func() error
}

// Serve carries out the process's order, on the inputs of a draw.
func Serve(b *testing.B, bindings []*Binding, draw int, time func(*testing.B, func() Task)) {
	var order Order
	if json.Unmarshal([]byte(os.Getenv(OrderVariable)), &order) != nil {
		b.SkipNow()
	}
	s := newSession(bindings, order, draw)
	if order.Purpose != ToTime {
		s.examine(func(mark, text string) { fmt.Printf("\n%s%s\n", mark, text) })
		b.SkipNow()
	}
	b.Run(order.Case, func(b *testing.B) {
		time(b, func() Task {
			task, err := s.task()
			if err != nil {
				b.Skip(err)
			}
			return task
		})
	})
}

// examine carries out any order but one to time.
func (s *session) examine(say func(mark, text string)) {
	s.say = say
	switch s.Purpose {
	case ToCheck:
		s.checkSizes()
	case ToTryExamples:
		s.report(s.checkExamples())
	case ToProbe:
		s.report(Findings{Recall: s.probe()})
	case ToCount:
		s.report(Findings{Facts: s.facts()})
	}
}

func (s *session) report(found Findings) {
	text, err := json.Marshal(found)
	if err != nil { // the user's counts may hold a NaN
		text, _ = json.Marshal(Findings{Unmade: err.Error()})
	}
	s.say(FindingsMark, string(text))
}
