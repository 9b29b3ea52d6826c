// Package results holds the types that a measurement is kept in, from the plan to the page. It does no work of its own.
//
// A [File] is one input, and a [Cell] all that it says of one case. A run folder
// also has a [Run], which says what was measured, where, and by what [Plan].
package results

import (
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// Units and facts with a fixed meaning.
const (
	TimeUnit = "sec/op"
	// PeakUnit is the heap and stack that one call needs.
	PeakUnit = "peak-B"
	// ResidentUnit is the resident memory of a whole test process.
	ResidentUnit = "peak-RSS-B"
	// RealSizeFact is the size of a case's input, where that is not the size in its name.
	RealSizeFact = "real-size"
	// FirstCallFact is the time of a call in a fresh process, where that is far more than a warm call's.
	FirstCallFact = "first-call-sec"
)

// File is one input: a text file, or a run folder.
type File struct {
	Name  string
	Cells []*Cell
	Units benchfmt.UnitMetadataMap
	// Warnings are faults in the text, and warnings that the run recorded.
	Warnings []string
	// Unselected holds some of the names that the filter left out.
	Unselected []string
	// UnselectedControls are the cells with a control that the filter left out. They still tell the run's noise.
	UnselectedControls []*Cell
	// Run is nil unless the input was a run folder.
	Run *Run
	// Failures are the lines that say that the test binary failed, so that cases may be missing.
	Failures []string
	// Finished is set once a run has recorded its end. Spent is the seconds of its budget used so far.
	Finished bool
	Spent    float64
	// Profiles are those that the run stored.
	Profiles []*Profile
}

// Cell is all that is known of one case under one configuration.
type Cell struct {
	Name   string // without the Benchmark prefix or the -N suffix
	Procs  int
	Config Config
	// Place is zero unless the case belongs to a problem.
	Place   Place
	Samples []*Samples
	// Control holds times from a second measurement of the same case.
	Control Samples
	// OtherControls holds the same for the other units.
	OtherControls []*Samples
	Cautions      []Caution
	// Iterations is the count of its latest sample.
	Iterations int
	Outcome    Outcome
	// Facts are measured once, apart from the timing: peak memory and work counts.
	Facts map[string]float64
}

// Samples are the values of one unit, in the order they were read.
type Samples struct {
	Unit   string
	Values []float64
	// Rounds gives each value's round, and is empty if they were not taken in rounds.
	Rounds []int
	// Layouts gives each value's code layout, from 1, and is empty if there was only one.
	Layouts []int
	// Steady holds, by round, a second reading of some times.
	Steady map[int]Steady
}

// Steady is a process's time as it stands to those of its neighbours in a round, with what disturbed
// a few of its turns left out. It is far less noisy than the sample, but blind to rare costs.
type Steady struct {
	Seconds float64
	// Bytes is what a call allocated. Collecting them is one of those rare costs.
	Bytes float64
}

// AddSteady records the second reading of a round.
func AddSteady(s *Samples, round int, steady Steady) {
	if s.Steady == nil {
		s.Steady = map[int]Steady{}
	}
	s.Steady[round] = steady
}

// IsAligned reports whether a layout starts every function on a cache line.
// Every fourth places them as a plain link does.
func IsAligned(layout int) bool { return layout%4 != 0 }

// ControlOf returns a cell's control samples in unit, or nil.
func ControlOf(c *Cell, unit string) *Samples {
	if unit == TimeUnit {
		return &c.Control
	}
	return (&Cell{Samples: c.OtherControls}).Unit(unit)
}

// Unit returns the samples in unit, or nil.
func (c *Cell) Unit(unit string) *Samples {
	if i := slices.IndexFunc(c.Samples, func(s *Samples) bool { return s.Unit == unit }); i >= 0 {
		return c.Samples[i]
	}
	return nil
}

// Config is the configuration lines in force at a result. Samples under different ones are never pooled.
type Config struct {
	Pkg, OS, Arch, CPU, Go string
	// Other holds the remaining lines, sorted, each as "key: value\n".
	Other string
	// Build names one of a run's several builds.
	Build string
}

// Machine names the processor and platform.
func (c Config) Machine() string {
	return JoinNonEmpty(", ", Processor(c), JoinNonEmpty("/", c.OS, c.Arch))
}

// Processor is the CPU's name without its trademark signs.
func Processor(c Config) string { return trademarks.Replace(c.CPU) }

var trademarks = strings.NewReplacer("(R)", "", "(TM)", "")

// OutcomeKind says why a case has no samples, or no more.
type OutcomeKind string

// The outcomes. Only a failure makes earlier samples of the case untrustworthy.
const (
	Skipped     OutcomeKind = "skipped"
	TimedOut    OutcomeKind = "timed-out"
	OutOfMemory OutcomeKind = "out-of-memory"
	Failed      OutcomeKind = "failed"
)

// OverBudget is the cause of a case that was skipped for lack of time.
const OverBudget = "time budget"

// Unavailable is the cause of a case that cannot run on the machine.
const Unavailable = "unavailable"

// NotInBuild is the cause of a case that one build has and another lacks.
const NotInBuild = "not in this build"

// Outcome is the end of a case that was not measured as planned. It is zero for one that was.
type Outcome struct {
	Kind OutcomeKind
	// Reason is a cause of a few words, then a colon and the detail.
	Reason string
}

// Cause returns the few words that fit beside a curve.
func (o Outcome) Cause() string {
	cause, _, _ := strings.Cut(o.Reason, ":")
	return cause
}

// CautionKind is why a case's figure may not be what a long run of go test gives.
type CautionKind string

// The cautions.
const (
	DependsOnN       CautionKind = "depends-on-n"
	IgnoresN         CautionKind = "ignores-n"
	DependsOnSibling CautionKind = "depends-on-sibling"
	CollectsOften    CautionKind = "collects-often"
	Unchecked        CautionKind = "unchecked"
	MovedByLayout    CautionKind = "layout"
)

// Caution is a doubt about one case. Its text follows the case's name in a sentence.
type Caution struct {
	Kind CautionKind
	Text string
}

// HasCaution reports whether a cell carries a caution of that kind.
func HasCaution(c *Cell, kind CautionKind) bool {
	return slices.ContainsFunc(c.Cautions, func(caution Caution) bool { return caution.Kind == kind })
}
