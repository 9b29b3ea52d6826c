// Package harness is the part of a user's problem that lives inside its test binary.
//
// Package problem generates a test file that fills in a [Problem] with typed loops around the user's functions.
// They pass their values through the problem's fields, so the file never has to spell a type. A process then gets
// one [Order]: to time a variant on a pool of inputs, or to hold some variants' answers against each other.
// Only the untimed work uses reflection.
//
// Like the driver, these files are copied into the package under test, and use no language newer than Go 1.22.
package harness

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"reflect"
	"testing"
)

// OrderVariable holds a process's [Order], as JSON.
const OrderVariable = "PUZZLEBENCH_ORDER"

// Order is the work of one process, on the inputs of one workload and size.
type Order struct {
	Workload string
	Size     int
	// Variants has the one to time, or those to check.
	Variants []string
	// Inputs is the size of the pool. A check takes it as the most.
	Inputs int
	// Case is the name under which to time it, and is empty for a check.
	Case string
	// Restore is set if a rival changes its arguments.
	Restore bool
	// Reference is the variant that is right by definition.
	Reference string
	// Seconds is the time after which a check gives a variant no further input.
	Seconds float64
}

// Answer is what a call left behind. A and R are structs, with a field for each argument and each result.
type Answer[A, R any] struct {
	Arguments A
	Results   R
}

// Problem is the user's functions, and the values that they work on.
type Problem[A, R any] struct {
	// A workload fills in Made.
	Workloads map[string]func(size int, rng *rand.Rand)
	Made      A
	// A variant is called on some of the Inputs, and leaves the last results in Got. Idle calls an empty one.
	Variants map[string]func(from, to int)
	Idle     func(from, to int)
	Inputs   []A
	// Equal, if set, compares Got with Want. Check, if set, judges Got on Made.
	// Judged lists the parts of an answer that they speak for.
	Equal     func() bool
	Check     func() error
	Judged    []int
	Got, Want Answer[A, R]
}

// Task is the driver's, which this package cannot import by a fixed path.
type Task = struct {
	Inputs  int
	Run     func(from, to int)
	Idle    func(from, to int)
	Restore func()
	Check   func() error
}

// Serve carries out the process's order.
func (p *Problem[A, R]) Serve(b *testing.B, time func(*testing.B, func() Task)) {
	var order Order
	if json.Unmarshal([]byte(os.Getenv(OrderVariable)), &order) != nil {
		b.SkipNow()
	}
	if order.Case == "" {
		p.check(order, os.Stdout)
		b.SkipNow()
	}
	b.Run(order.Case, func(b *testing.B) { time(b, func() Task { return p.task(order) }) })
}

func (p *Problem[A, R]) task(order Order) Task {
	p.Inputs = make([]A, order.Inputs)
	for seed := range p.Inputs {
		p.Inputs[seed] = p.make(order, seed)
	}
	task := Task{Inputs: order.Inputs, Run: p.Variants[order.Variants[0]], Idle: p.Idle}
	if order.Restore {
		taken := snapshotOf(reflect.ValueOf(&p.Inputs).Elem())
		task.Restore = func() { taken.restore() }
	}
	return task
}

// make gives every input a generator of its own, so that one which fails can be made again from its seed.
func (p *Problem[A, R]) make(order Order, seed int) A {
	p.Workloads[order.Workload](order.Size, rand.New(rand.NewPCG(uint64(seed), uint64(order.Size))))
	return p.Made
}
