package results

// Plan is what the pilot decided, as later rounds have corrected it.
type Plan struct {
	Groups []*PlannedGroup `json:"groups"`
	// ControlsInPlace is set if a control shares its case's binary in the aligned layouts, as the variants of one build do.
	// Otherwise it is linked in another order, as another build is.
	ControlsInPlace bool `json:"controls_in_place,omitempty"`
}

// PlannedGroup is the cases that are measured side by side.
type PlannedGroup struct {
	Steps []*Step `json:"steps"`
	// Quotes are what a report's sentences will say of them.
	Quotes []Quote `json:"quotes,omitempty"`
}

// Quote is the ratios that one sentence gives. Each is that of a case over the leader, as the samples rank them.
type Quote struct {
	// Ranked names the cases, and Always those of them that are quoted wherever they stand.
	Ranked []string `json:"ranked"`
	Always []string `json:"always,omitempty"`
	// Field is set if the runner-up and the last are quoted too.
	Field bool `json:"field,omitempty"`
	// Close is set if all that are near the leader are, as in a map of who leads where.
	Close bool `json:"close,omitempty"`
}

// NamesLeader reports whether the quickest is called so, and is not just one side of a ratio.
func (q Quote) NamesLeader() bool { return q.Field || q.Close }

// Step is one case in a plan.
type Step struct {
	Key
	Pilot Pilot `json:"pilot"`
	Sampling
	// Rounds is the number of samples that it is owed. A step to Keep gets them whatever they cost.
	Rounds int  `json:"rounds"`
	Keep   bool `json:"keep,omitempty"`
	// Curve numbers the variant across sizes that it is one Size of.
	Curve int     `json:"curve,omitempty"`
	Size  float64 `json:"size,omitempty"`
	// Control is set if the case is measured twice in each round.
	Control bool `json:"control,omitempty"`
	// Class is shared by the steps of a group that are about equally fast, and so are treated alike.
	Class int `json:"class,omitempty"`
	// OneCore is how to sample it with GOMAXPROCS=1, if it keeps the collector busy and starts no goroutines.
	OneCore *Sampling `json:"one_core,omitempty"`
}

// Pilot is what was learned of a case by running it alone. Nothing changes it afterwards. Times are in seconds.
type Pilot struct {
	// Call is the wall time of an iteration, Timed what the benchmark's timer reads of it, and Start what a process adds.
	Call  float64 `json:"call_seconds"`
	Timed float64 `json:"timed_seconds"`
	Start float64 `json:"start_seconds"`
	// Empty is the time of an iteration that does nothing, if the compiler may have made this case one.
	Empty float64 `json:"empty_seconds,omitempty"`
	// SkipsRamp is set if a whole run is given its count, since each step of package testing's ramp would repeat a slow
	// set-up. Its loop is an ordinary one, to which the ramp makes no difference.
	SkipsRamp bool `json:"skips_ramp,omitempty"`
	// Inputs is the size of a task's pool, and 0 for a benchmark with a loop of its own.
	Inputs int `json:"inputs,omitempty"`
	// Heap is the bytes that it allocates between two collections, if a sample takes enough of them to matter.
	Heap int `json:"heap_bytes,omitempty"`
	// Overshoot is the bytes by which its heap grows past that while a collection is under way.
	Overshoot int `json:"overshoot_bytes,omitempty"`
	// Resident is the memory that its process holds.
	Resident uint64 `json:"resident_bytes,omitempty"`
}

// Sampling is how a case's samples are taken. The schedule revises it when they prove not to be what go test gives.
type Sampling struct {
	Way Way `json:"way"`
	// Why is empty for a paused case.
	Why Why `json:"why,omitempty"`
	// Iterations is the count of a sample. Package testing is given the time that they take, unless they are Fixed.
	Iterations int  `json:"iterations"`
	Fixed      bool `json:"fixed,omitempty"`
	// LeastWhole is the seconds that a whole run lasts at least, if the young heap of a shorter one would slow it.
	LeastWhole float64 `json:"least_whole_seconds,omitempty"`
	// Warmups are the untimed iterations with which the driver begins.
	Warmups int `json:"warmups,omitempty"`
}

// Way is how a case is run.
type Way string

// The ways.
const (
	// Whole runs have the machine to themselves. An ordinary benchmark takes them in its unchanged test binary.
	Whole Way = "whole"
	// Paused runs take short turns with their close rivals, for as long as they agree with whole ones.
	Paused Way = "paused"
)

// Why is the reason that a case takes whole runs.
type Why string

// The reasons.
const (
	SystemCannotPause Why = "this system cannot pause a loop"
	TooFewRounds      Why = "too few rounds to hold a pause against the referee"
	FixedCount        Why = "its count is fixed"
	NoOrdinaryLoop    Why = "it has no ordinary loop"
	OwnMetrics        Why = "it reports metrics of its own"
	HasGoroutines     Why = "its goroutines would work on during a pause"
	Collects          Why = "the collector would work on during a pause"
	LongCalls         Why = "a sample has too few calls to take turns"
	NoCloseRival      Why = "it has no close rival"
	RivalIsWhole      Why = "a close rival takes whole runs"
	OtherAllocations  Why = "paused, it allocated otherwise than the referee"
	OtherTime         Why = "paused, it took another time than the referee"
	LongRunDisagreed  Why = "paused, it disagreed with its long runs"
	FailedBesideRival Why = "it or a rival failed when they were alive together"
)

// Length is the seconds of a sample's timed iterations.
func (s *Step) Length() float64 { return float64(s.Iterations) * s.Pilot.Call }

// Seconds is what a sample costs.
func (s *Step) Seconds() float64 {
	length := s.Length()
	if s.Way == Whole {
		length = max(length, s.LeastWhole)
	}
	return s.Pilot.Start + float64(s.Warmups)*s.Pilot.Call + length
}
