package bench

import (
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"puzzlebench/bench/driver"
	"puzzlebench/variants"
)

var kept []byte

func TestFiguresArePerInput(t *testing.T) {
	const passes, inputs = 10, 100
	task := variants.Task{Pass: func() {
		for range inputs {
			kept = make([]byte, 1024)
		}
	}}
	reply, _ := takeTurn(task, inputs, driver.Request{Benchtime: fmt.Sprint(passes, "x")})
	var nanoseconds, collections, bytes, allocations float64
	_, err := fmt.Sscanf(reply.Result, "10 %g ns/op %g GCs/op %g B/op %g allocs/op",
		&nanoseconds, &collections, &bytes, &allocations)
	if err != nil || nanoseconds != float64(reply.Wall)/(passes*inputs) || math.Abs(bytes-1024) > 50 ||
		allocations != 1 {
		t.Errorf("a turn gave %q in %v: %v", reply.Result, reply.Wall, err)
	}

	defer func(was string) { _ = flag.Set("test.benchtime", was) }(flag.Lookup("test.benchtime").Value.String())
	if err := flag.Set("test.benchtime", fmt.Sprint(passes, "x")); err != nil {
		t.Fatal(err)
	}
	result := testing.Benchmark(func(b *testing.B) { timeTask(b, task, inputs) })
	if result.Extra["ns/op"] != float64(result.T)/(passes*inputs) || result.AllocsPerOp() != 1 {
		t.Errorf("go test gave %v", result)
	}
}

func TestNoCaseHasAnEmptyPool(t *testing.T) {
	for _, puzzle := range Puzzles() {
		for _, c := range puzzle.Cases() {
			if c.Inputs < 1 {
				t.Errorf("%s has %d inputs", c.Name(), c.Inputs)
			}
		}
	}
}

func TestASlowVariantTakesTheStartOfThePool(t *testing.T) {
	c, job, err := load(Puzzles(), "Elevator/workload=random/variant=recursive/digits=12")
	_, whole, _ := load(Puzzles(), "Elevator/workload=random/variant=swar/digits=12")
	if err != nil || c.Inputs >= len(whole.Expected()) || !slices.Equal(job.Expected(), whole.Expected()[:c.Inputs]) {
		t.Errorf("%d inputs: %v", c.Inputs, err)
	}
}

func TestTheRunwayIsNotShortenedByEarlierGarbage(t *testing.T) {
	runtime.GC()
	want := runway()
	kept = make([]byte, want/2)
	kept = nil
	reply, _ := takeTurn(variants.Task{Pass: func() {}}, 1, driver.Request{Benchtime: "1x", Inspect: true})
	if reply.Heap.Runway < want*3/4 {
		t.Errorf("it is %d bytes, where a clean heap has %d", reply.Heap.Runway, want)
	}
}
