package record

import (
	"time"
)

// Run is the content of run.json.
type Run struct {
	Format    int       `json:"format"`
	Started   time.Time `json:"started"`
	Package   string    `json:"package"`
	GoVersion string    `json:"go_version"`
	Commit    string    `json:"commit"`
	Binary    string    `json:"binary_sha256"`
	Machine   Machine   `json:"machine"`
	Settings
	// Plan is nil until the pilot has ended.
	Plan    *Plan    `json:"plan"`
	Puzzles []Puzzle `json:"puzzles,omitempty"`
}

// Machine identifies hardware, and never its owner.
type Machine struct {
	OS    string `json:"os"`
	Arch  string `json:"arch"`
	CPU   string `json:"cpu"`
	Cores int    `json:"cores"`
	Procs int    `json:"gomaxprocs"`
}

// Settings are the user's choices that shape a plan.
type Settings struct {
	Seed          uint64  `json:"seed"`
	Quick         bool    `json:"quick"`
	Filter        string  `json:"filter"`
	BudgetSeconds float64 `json:"budget_seconds"`
	Rounds        int     `json:"rounds"` // 0 leaves it to the pilot
	Tags          string  `json:"tags"`
	Layout        Layout  `json:"layout"`
}

// Plan is what the pilot decided.
type Plan struct {
	Groups []PlannedGroup `json:"groups"`
}

// PlannedGroup is the cases that run back to back in each round.
type PlannedGroup struct {
	Steps []Step `json:"steps"`
}

// Step is one case, or the control, in a plan.
type Step struct {
	Name       string `json:"name"`
	Control    bool   `json:"control,omitempty"`
	Iterations int    `json:"iterations"`
	// Warmups is the number of samples discarded before each one that is kept.
	Warmups int `json:"warmups"`
	Rounds  int `json:"rounds"`
	// KeepHeap has the child hold on to freed pages.
	KeepHeap bool `json:"keep_heap,omitempty"`
	// Seconds is the wall time that one round of it is expected to take.
	Seconds float64 `json:"seconds"`
}

// Puzzle is what a report needs to know of a puzzle.
type Puzzle struct {
	Function       string `json:"function"`
	Title          string `json:"title"`
	Summary        string `json:"summary"`
	SizeKey        string `json:"size_key"`
	SizeLabel      string `json:"size_label"`
	SizeIsExponent bool   `json:"size_is_exponent"`
	Element        string `json:"element"`
	// Elements counts the elements by size, where that is not the size itself.
	Elements    map[int64]int64 `json:"elements,omitempty"`
	Baseline    string          `json:"baseline"`
	Workloads   []Workload      `json:"workloads"`
	Comparisons []Comparison    `json:"comparisons"`
	Variants    []Variant       `json:"variants"`
}

// Workload describes a family of inputs.
type Workload struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

// Comparison is a question and the variants that answer it.
type Comparison struct {
	Name     string   `json:"name"`
	Question string   `json:"question"`
	Variants []string `json:"variants"`
	Baseline string   `json:"baseline"`
}

// Variant describes a benchmarked implementation.
type Variant struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	// Role is "ranked", or else "build", "query" or "floor", which compete with nothing.
	Role    string `json:"role"`
	Idea    string `json:"idea"`
	Source  string `json:"source"`
	Support string `json:"support,omitempty"`
}

// Layout overrules what [Arrange] would work out. Empty fields overrule nothing.
type Layout struct {
	X        string `json:"x,omitempty"`
	Series   string `json:"series,omitempty"`
	Baseline string `json:"baseline,omitempty"`
}
