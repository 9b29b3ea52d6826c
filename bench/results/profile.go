package results

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Profile is where one case spends its time and its bytes.
// Every figure is for one call, so two profiles can be subtracted.
type Profile struct {
	Key
	Machine string `json:"machine"`
	// Seconds is a call's time on the clock, and Sample the share of it that one sample of the profiler stands for.
	Seconds float64 `json:"seconds"`
	Sample  float64 `json:"sample_seconds"`
	// Collector is the CPU time of the collector's own threads, and SetUp that outside the timed loop.
	// No line is charged for either.
	Collector float64    `json:"collector_seconds"`
	SetUp     float64    `json:"set_up_seconds"`
	Stacks    []Stack    `json:"stacks"`
	Functions []Function `json:"functions"`
	// Compiled is set if the functions have the compiler's notes.
	Compiled bool     `json:"compiled"`
	Remarks  []string `json:"remarks,omitempty"`
	// Failure says why there is no profile, and nothing else is then set.
	Failure string `json:"failure,omitempty"`
}

// Work is a kind of work.
type Work string

// The kinds of work.
const (
	OwnCode      Work = "own code"
	Allocation   Work = "allocator"
	Collection   Work = "GC"
	MapWork      Work = "map"
	Copying      Work = "memmove"
	StackGrowth  Work = "stack growth"
	OtherRuntime Work = "other runtime"
	Library      Work = "standard library"
)

// Stack is the time spent under one chain of calls, outermost first.
type Stack struct {
	Frames  []string `json:"frames"`
	Work    Work     `json:"work"`
	Seconds float64  `json:"seconds"`
}

// Function is one of the benchmark's own functions.
// Time in the runtime and the standard library is charged to the line that called it.
type Function struct {
	Name  string `json:"name"`
	File  string `json:"file"`
	Lines []Line `json:"lines"`
	// Assembly is given for the hottest few. Instructions is equal for two of them if their code is, wherever it lies.
	Assembly     string `json:"assembly,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// LeftOut counts those of its instructions that stand under no line.
	LeftOut int `json:"left_out,omitempty"`
}

// Line is a line of source and its cost.
type Line struct {
	Number  int     `json:"number"`
	Text    string  `json:"text"`
	Seconds float64 `json:"seconds,omitempty"`
	Bytes   float64 `json:"bytes,omitempty"`
	Notes   []Note  `json:"notes,omitempty"`
	// Assembly is what the line was compiled to in the hottest functions, also where it was inlined.
	Assembly []Instruction `json:"assembly,omitempty"`
}

// Instruction is one of the processor's, with the time in it and in what it calls outside the benchmark's own code.
type Instruction struct {
	// Offset counts bytes from the start of the function that holds it.
	Offset  int     `json:"offset"`
	Text    string  `json:"text"`
	Seconds float64 `json:"seconds,omitempty"`
	// In names that function, if the line was inlined into it.
	In string `json:"in,omitempty"`
	// From is the file and line that it was compiled from, if that is code which the line calls and which is not listed.
	From string `json:"from,omitempty"`
}

// NoteKind is a decision of the compiler that costs time.
type NoteKind string

// The decisions.
const (
	BoundsCheck NoteKind = "bounds-check"
	Escapes     NoteKind = "escapes"
	NotInlined  NoteKind = "not-inlined"
)

// Note is a decision at one line. Its text names what it is about.
type Note struct {
	Kind NoteKind `json:"kind"`
	Text string   `json:"text,omitempty"`
}

// Cost returns the time and the bytes of a function's own lines.
func (f Function) Cost() (seconds, bytes float64) {
	for _, line := range f.Lines {
		seconds, bytes = seconds+line.Seconds, bytes+line.Bytes
	}
	return seconds, bytes
}

// Marks of the kinds of work, anywhere in a stack. The first match wins,
// so a map that grows is charged to the allocator for the allocation alone.
var workMarks = []struct {
	work     Work
	prefixes []string
}{
	{StackGrowth, []string{"runtime.newstack", "runtime.copystack", "runtime.morestack"}},
	{
		Collection,
		[]string{
			"runtime.gcBgMarkWorker",
			"runtime.gcAssist",
			"runtime.gcDrain",
			"runtime.gcStart",
			"runtime.gcMark",
			"runtime.gcWriteBarrier",
			"runtime.wbBufFlush",
			"runtime.bgsweep",
			"runtime.bgscavenge",
			"runtime._GC",
			"runtime.GC",
		},
	},
	{Allocation, []string{"runtime.mallocgc", "runtime.memclrNoHeapPointersChunked", "runtime.(*mheap)."}},
	{MapWork, []string{"runtime.map", "internal/runtime/maps.", "runtime.makemap"}},
	{Copying, []string{"runtime.memmove"}},
}

// WorkOf tells the kind of work from the functions of a stack, and whether the innermost is the benchmark's own.
func WorkOf(functions []string, own bool) Work {
	for _, mark := range workMarks {
		for _, prefix := range mark.prefixes {
			if slices.ContainsFunc(functions,
				func(function string) bool { return strings.HasPrefix(function, prefix) }) {
				return mark.work
			}
		}
	}
	switch {
	case own:
		return OwnCode
	case slices.ContainsFunc(functions, func(function string) bool {
		return strings.HasPrefix(function, "runtime.") && function != "runtime.main"
	}):
		return OtherRuntime
	default:
		return Library
	}
}

// ShortName is a function's name without the folders of its package, and without type arguments.
func ShortName(function string) string {
	for innermostBrackets.MatchString(function) {
		function = innermostBrackets.ReplaceAllString(function, "")
	}
	return Unescaped(function[strings.LastIndexByte(function, '/')+1:])
}

var innermostBrackets = regexp.MustCompile(`\[[^\[\]]*\]`)

// Unescaped spells a symbol as the source does. The linker writes the package topk.example as topk%2eexample.
func Unescaped(symbol string) string {
	if plain, err := url.PathUnescape(symbol); err == nil {
		return plain
	}
	return symbol
}
