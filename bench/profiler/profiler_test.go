package profiler

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"puzzlebench/bench/results"
)

const benchmarkFile = `package p

import "testing"

func BenchmarkA(b *testing.B) {
	setUp()
	for b.Loop() {
		work()
		b.StopTimer()
		reset()
		b.StartTimer()
	}
}
`

// sampled is a profile in which each line of the benchmark was met so many times, in a call of the runtime.
func sampled(counts map[int64]int64) *profile.Profile {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "alloc_objects"}, {Type: "alloc_space"}}}
	at := func(name, file string, line int64) *profile.Location {
		return &profile.Location{
			Line: []profile.Line{{Function: &profile.Function{Name: name, Filename: file}, Line: line}},
		}
	}
	for line, count := range counts {
		p.Sample = append(p.Sample, &profile.Sample{Value: []int64{count, count * 1000}, Location: []*profile.Location{
			at("runtime.concatstrings", "runtime/string.go", 1), at("p.BenchmarkA", "p/p_test.go", line),
			at("testing.(*B).runN", "testing/benchmark.go", 1),
		}})
	}
	return p
}

func subjectOf(source string) Subject {
	return Subject{
		Key: results.Key{Package: "p"}, Locate: strings.Clone,
		Source: func(string) ([]byte, error) { return []byte(source), nil },
	}
}

// stacked is a profile with one sample of each stack, which is written from its outermost call inward.
func stacked(stacks ...string) *profile.Profile {
	p := &profile.Profile{}
	for _, stack := range stacks {
		sample := &profile.Sample{Value: []int64{1, 1e9}}
		for _, name := range slices.Backward(strings.Fields(stack)) {
			line := profile.Line{Function: &profile.Function{Name: name, Filename: "p.go"}, Line: 1}
			sample.Location = append(sample.Location, &profile.Location{Line: []profile.Line{line}})
		}
		p.Sample = append(p.Sample, sample)
	}
	return p
}

func TestWhichStacksAreAVariantsWork(t *testing.T) {
	subject := subjectOf("")
	subject.TimedIn = ".timed"
	cpu := stacked(
		"testing.(*B).runN p.timed p.Solve p.walk",
		"testing.(*B).runN p.makeInputs",
		"testing.(*B).runN puzzlebench/bench/driver.(*pass).check p.timed p.Oracle",
		"sync.(*WaitGroup).Go.func1 x.org/a%2eb.Helper",
		"net/http.(*conn).serve",
		"runtime.gcBgMarkWorker",
		"runtime/pprof.profileWriter",
		strings.Repeat("p.walk ", 63)+"p.leaf",
	)
	d := newDigest(subject, cpu)
	d.addTime(cpu, 1)
	d.spellAsInTheSource()
	var got []string
	for _, stack := range d.Stacks {
		got = append(got, strings.Join(stack.Frames, " "))
	}
	want := []string{"net/http.(*conn).serve", "p.Solve p.walk", "p.Solve p.walk p.leaf", "x.org/a.b.Helper"}
	if !slices.Equal(got, want) || d.SetUp != 2 || d.Collector != 1 {
		t.Errorf("the stacks are %q, with %g s of set-up and %g s of the collector", got, d.SetUp, d.Collector)
	}
}

func TestAssemblyStandsUnderItsOwnLineOrSaysWhereItIsFrom(t *testing.T) {
	const listing = `lib.go:1 0x400100 90 FIRST
p.go:1 0x400101 90 OWN
lib.go:7 0x400102 90 UNSAMPLED
p.go:9 0x400103 90 INLINED
lib.go:8 0x400104 90 SAMPLED
`
	d := newDigest(subjectOf(""), stacked())
	d.Functions = []results.Function{
		{Name: "p.F", File: "p.go", Lines: []results.Line{{Number: 1}, {Number: 2}}},
		{Name: "p.g", File: "p.go", Lines: []results.Line{{Number: 9}}},
	}
	d.compiled["p.F"], d.sampledAt[0x400104] = map[uint64]float64{0x400104: 1}, place{"p.go", 2}
	d.fileAssembly("p.F", listing)
	f, g := d.Functions[0], d.Functions[1]
	got := fmt.Sprint(f.Lines[0].Assembly, f.Lines[1].Assembly, g.Lines[0].Assembly, f.LeftOut)
	if want := "[{1 OWN 0  } {2 UNSAMPLED 0  lib.go:7}] [{4 SAMPLED 1  lib.go:8}] [{3 INLINED 0 p.F }] 1"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheTimedLoopIsCharged(t *testing.T) {
	subject := subjectOf(benchmarkFile)
	taken := sampled(map[int64]int64{6: 50, 8: 30, 10: 20})
	d := newDigest(subject, taken)
	samples := d.addTime(taken, 10)
	if samples != 30 || len(d.Stacks) != 1 || d.Stacks[0].Work != results.OtherRuntime {
		t.Errorf("%d samples, and the stacks %v", samples, d.Stacks)
	}
	d.addBytes(taken, 48)
	if lines := d.own["p.BenchmarkA"].lines; len(lines) != 1 || lines[8].Bytes != 48 {
		t.Errorf("the lines are %v", lines)
	}
}

func TestAssemblyIsTheSameWhereverItLies(t *testing.T) {
	const listing = "p.go:3 0x400100 4801d8 ADDQ BX, " +
		"AX\np.go:4 0x400103 e800000000 CALL p.f(SB)\np.go:3 0x400108 ebf6 JMP 0x400100\n"
	code := parseAssembly(listing, map[uint64]float64{0x400107: 2})
	if in := code[1]; in.Seconds != 2 || in.line != 4 || in.Offset != 3 || code[2].Text != "JMP +0" {
		t.Errorf("%+v", code)
	}
	_, here := summarise(code)
	_, there := summarise(parseAssembly(strings.ReplaceAll(listing, "0x4001", "0x5002"), nil))
	_, other := summarise(parseAssembly(strings.ReplaceAll(listing, "ADDQ", "SUBQ"), nil))
	if here != there || here == other {
		t.Error(here, there, other)
	}
}

func TestAssemblyLeavesOutTheDriver(t *testing.T) {
	const listing = "loop.go:3 0x400100 4801d8 ADDQ BX, " +
		"AX\nzz_puzzlebench_loop.go:4 0x400103 e800000000 CALL next(SB)\n"
	if code := parseAssembly(listing, nil); len(code) != 1 || code[0].file != "loop.go" {
		t.Errorf("%+v", code)
	}
}
