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
}

// Step is how one case is sampled.
type Step struct {
	Key
	// Control is set if the case is measured twice in each round.
	Control bool `json:"control,omitempty"`
	// Way is one of package driver's.
	Way string `json:"way,omitempty"`
	// Class is shared by the steps of a group that are about equally fast, and so are treated alike.
	Class int `json:"class,omitempty"`
	// Iterations is the count of a sample, and Warmups that of the untimed iterations before it.
	Iterations int `json:"iterations"`
	Warmups    int `json:"warmups"`
	// Fixed is set if every sample must have that very count.
	Fixed bool `json:"fixed,omitempty"`
	// Ramp is set if package testing must choose the count, for a sample of the same length.
	Ramp bool `json:"ramp,omitempty"`
	// Inputs is the size of a task's pool, and 0 for a benchmark with a loop of its own.
	Inputs int `json:"inputs,omitempty"`
	// CallSeconds is the wall time of an iteration, TurnSeconds that of a turn, and StartSeconds what a process adds.
	CallSeconds  float64 `json:"call_seconds,omitempty"`
	TurnSeconds  float64 `json:"turn_seconds,omitempty"`
	StartSeconds float64 `json:"start_seconds,omitempty"`
	// EmptySeconds is the time of an iteration that does nothing, if the compiler may have made this case one.
	EmptySeconds float64 `json:"empty_seconds,omitempty"`
	// Curve numbers the variant across sizes that it is one Size of.
	Curve int     `json:"curve,omitempty"`
	Size  float64 `json:"size,omitempty"`
	// Heap is the bytes that it allocates between two collections, if a sample takes enough of them to matter.
	Heap int `json:"heap_bytes,omitempty"`
	// Overshoot is the bytes by which its heap grows past that while a collection is under way.
	Overshoot int `json:"overshoot_bytes,omitempty"`
	// Resident is the memory that its process holds.
	Resident uint64 `json:"resident_bytes,omitempty"`
	// Rounds is the number of samples that it is owed. An Essential step gets them whatever they cost.
	Rounds    int  `json:"rounds"`
	Essential bool `json:"essential,omitempty"`
}

// Length is the seconds of a sample's timed iterations.
func (s *Step) Length() float64 { return float64(s.Iterations) * s.CallSeconds }

// Seconds is what a sample costs.
func (s *Step) Seconds() float64 {
	return s.StartSeconds + float64(s.Warmups)*s.CallSeconds + s.Length()
}
