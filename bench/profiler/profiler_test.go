package profiler

import (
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

func TestOnlyTheTimedLoopIsCharged(t *testing.T) {
	subject := Subject{
		Key: results.Key{Package: "p"}, Locate: strings.Clone,
		Source: func(string) ([]byte, error) { return []byte(benchmarkFile), nil },
	}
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
	const listing = "p.go:3 0x400100 4801d8 ADDQ BX, AX\np.go:4 0x400103 e800000000 CALL p.f(SB)\np.go:3 0x400108 ebf6 JMP 0x400100\n"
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
	const listing = "loop.go:3 0x400100 4801d8 ADDQ BX, AX\nzz_puzzlebench_loop.go:4 0x400103 e800000000 CALL next(SB)\n"
	if code := parseAssembly(listing, nil); len(code) != 1 || code[0].file != "loop.go" {
		t.Errorf("%+v", code)
	}
}
