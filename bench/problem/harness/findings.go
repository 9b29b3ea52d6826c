package harness

import (
	"fmt"
	"strings"
)

// The lines that a process prints open with a mark.
const (
	// CallingMark is followed by the variant that is about to be called, or by nothing when that call has returned.
	CallingMark = "puzzlebench-calling "
	// FindingsMark is followed by [Findings], as JSON.
	FindingsMark = "puzzlebench-findings "
)

// Findings are what a process has learned of one size.
type Findings struct {
	Size     int
	Variants map[string]*Finding
	// Unmade is why the workload gave no input.
	Unmade string
	Survey Survey
	// Written is that of the [Rules], as it now stands. Touched are the arguments that any variant changed.
	Written, Touched []int
	Refusal          *Refusal
	// Recall answers a probe, and Facts an order to count.
	Recall *Recall
	Facts  map[string]float64
}

// Survey describes the inputs of one size.
type Survey struct {
	// Bytes are those of one input, and OwnBytes those of its values that differ from one input to the next.
	Bytes, OwnBytes int
	// Seconds is how long it takes to make an input, and TableSeconds a table.
	Seconds, TableSeconds float64
	// Random is set if the generator was drawn on, and Unseeded if one seed gave two different inputs.
	Random, Unseeded bool
	// Hidden is set if an input has state that cannot be seen, as a file or a function has. No such one is used twice.
	Hidden bool
	// Borrowed is that of the [Rules]. Refilled is set if the workload itself writes to that memory.
	Borrowed []int
	Refilled bool
}

// Finding is how one variant did.
type Finding struct {
	// Inputs were answered, and Compared of those answers were held against something.
	Inputs, Compared int
	// Seconds is the mean time of a call and Median the typical one. BuildSeconds is that of its latest build.
	Seconds, Median, BuildSeconds float64
	// Spread is the standard deviation of its calls over their mean, as far as that comes from the inputs.
	Spread float64
	// Changes is set if a call changed its arguments or its receiver, and BuildChanges if the builder changed its own.
	Changes, BuildChanges bool
	// Unavailable is the error of its needs, and Limited the first of its limit.
	Unavailable, Limited string
	Fault                *Fault
	Receipts             []Receipt
}

// Receipt stands for one answer outside its process.
type Receipt struct {
	// Input, Results and Written are digests. The parts that the user's check judges are left out.
	Input, Results, Written uint64
	// Inexact is set if another digest need not mean another answer.
	Inexact bool
	// Where is the input, and Text the results if they are short.
	Where, Text string
}

// Refusal is why a problem's answers cannot be compared.
type Refusal struct {
	Kind RefusalKind
	// Part is the result that is opaque.
	Part int
}

// RefusalKind is the kind of a [Refusal].
type RefusalKind int

// The kinds.
const (
	// Opaque is that of a result with a channel, a function or a file in it.
	Opaque RefusalKind = iota
	// Unrepeatable is that of an input that a variant has changed, and that its seed no longer gives.
	Unrepeatable
)

// Recall is the seconds of a call on an input that a variant has not met, and on one that it has.
type Recall struct{ New, Repeated float64 }

// Fault is a wrong answer or a panic.
type Fault struct {
	// Where says enough of the input to make it again.
	Where string
	// Panic or Rejection, which is the error of the user's check, are set in place of a difference.
	Panic, Rejection string
	// Common is set if every variant panicked.
	Common bool
	// Against is the variant whose answer differs. Tied is set if nothing tells which of the two is right.
	Against string
	Tied    bool
	Difference
}

// Describe says what a variant did wrong: a cause of a few words, a colon and the detail.
func (f *Fault) Describe(variant string, rules Rules) string {
	switch {
	case f.Panic != "":
		return fmt.Sprintf("crashed: %s %s: %s", variant, f.Where, f.Panic)
	case f.Rejection != "":
		return fmt.Sprintf("wrong answer: %s %s: the check says: %s", variant, f.Where, strings.TrimSpace(f.Rejection))
	}
	text := fmt.Sprintf("wrong answer: %s %s: %s%s is %s, where %s has %s",
		variant, f.Where, rules.Parts[f.Part], f.Path, strings.TrimSpace(f.Got), f.Against, strings.TrimSpace(f.Want))
	if f.Tied {
		text += "; the reference does not reach this size, so either may be the wrong one"
	}
	return text
}
