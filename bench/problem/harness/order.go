package harness

import "encoding/json"

// OrderVariable holds a process's [Order], as JSON.
const OrderVariable = "PUZZLEBENCH_ORDER"

// Purpose is what a process is started for.
type Purpose int

// The purposes.
const (
	// ToTime takes a sample of one variant.
	ToTime Purpose = iota
	// ToCheck compares the variants' answers on the workload's inputs, and ToTryExamples on the problem's examples.
	ToCheck
	ToTryExamples
	// ToProbe finds out whether one variant remembers earlier calls.
	ToProbe
	// ToCount gives the facts of one variant's pool.
	ToCount
)

// Order is the work of one process.
type Order struct {
	Purpose Purpose
	// Family is a workload with a value for each further parameter.
	Family string
	// Sizes ascend. Only a check takes several, and a probe, which warms up at the first.
	Sizes []int
	// Variants has those to check, with the reference first, or else just one.
	Variants []Entry
	// Tables, and Inputs for each, are the size of the pool. A check takes them as the most.
	Tables, Inputs int
	Rules
	Checking
	Timing
}

// Environment is what hands the order to a process.
func (o Order) Environment() []string {
	text, _ := json.Marshal(o) // plain values always encode
	return []string{OrderVariable + "=" + string(text)}
}

// Entry is a variant in an order.
type Entry struct {
	Name string
	// Max is the largest size that it takes, or 0.
	Max int
	// Rests is set if it is not to be called, and only its needs and its limit are asked.
	Rests bool
	// Floor is set if it is called, but has no answer.
	Floor bool
}

// Rules say what an answer is. Its parts are numbered: first the results, and then the values of the input.
type Rules struct {
	// Reference is the variant that is right by definition.
	Reference string
	// Parts names each part for a message.
	Parts []string
	// Judged are the parts that the user's equal or check speaks for.
	Judged []int
	// Written are the arguments that are known to be part of the answer, and Scratch those that never are.
	// Any other joins the written ones when the reference does more than reorder it or, with AnyWrite, at any change.
	Written, Scratch []int
	AnyWrite         bool
	// Borrowed are those of the workload's values that are slices of memory which it hands out again.
	Borrowed []int
	// Spelling is the workload's call, with a verb for the size and one for the generator.
	Spelling string
}

// Checking is the part of an order that only a check reads.
type Checking struct {
	// Seconds is the time after which a variant gets no further input of a size.
	// One that needs as long for a single call gets no further size.
	Seconds float64
	// Announce asks for each call to be announced, so that one which never returns can be named.
	Announce bool
	// Receipts asks for a [Receipt] of each answer.
	Receipts bool
}

// Timing is the part of an order that only a sample reads.
type Timing struct {
	// Case is the name under which to time it.
	Case string
	// Builder is set if it is the variant's builder that is timed.
	Builder bool
	// Fresh has the pool made again for each pass.
	Fresh bool
	// Unseeded is set if the workload's inputs vary, although it does not draw on its generator.
	Unseeded bool
	// Copies is how often each input stands in the pool, which is then shuffled.
	Copies int
	// Witness, if set, is the variant against which the first Witnessed inputs are checked after the timer has stopped.
	// WitnessChanges is set if it needs inputs of its own. Arbiter, if set, decides where the two differ.
	Witness, Arbiter string
	Witnessed        int
	WitnessChanges   bool
	// Checked is set if the first draw's answers are known to be right.
	Checked bool
	// Draws, if set, is how many there are. Later rounds take them again, and need no check.
	Draws int
}
