// Package results holds the types that a measurement is kept in, from the plan to the page. It does no work of its own.
//
// A [File] is one input, and a [Cell] all that it says of one case. A run folder
// also has a [Run], which says what was measured, where, and by what [Plan].
package results

import (
	"cmp"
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
	// FirstCallFact is the time of a call in a fresh process.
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
	// Rounds is the number of its latest round.
	Rounds int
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
	// OneCore is the same case with GOMAXPROCS=1, if the runner chose to measure that too. It is another quantity,
	// and pairs only with the OneCore of a rival. It is not among a file's cells.
	OneCore *Cell
}

// Samples are the values of one unit, in the order they were read.
type Samples struct {
	Unit   string
	Values []float64
	// Rounds gives each value's round, and is empty if they were not taken in rounds.
	Rounds []int
	// Layouts gives each value's code layout, from 1, and is empty if there was only one.
	Layouts []int
	// Long holds, by round, the values of runs that lasted long enough to meet what is rare.
	Long map[int]float64
	// PausedLong holds, by round, those of the long runs in which it took turns with its rivals.
	PausedLong map[int]float64
	// Referee holds the values of the whole runs that a paused case's samples were held against.
	Referee []float64
}

// Add appends the value of a round and a layout, either of which may be 0 for none.
func (s *Samples) Add(value float64, round, layout int) {
	s.Values = append(s.Values, value)
	if round > 0 {
		s.Rounds = append(s.Rounds, round)
	}
	if layout > 0 {
		s.Layouts = append(s.Layouts, layout)
	}
}

// AddLong records the value of a long run.
func (s *Samples) AddLong(value float64, round int) {
	if s.Long == nil {
		s.Long = map[int]float64{}
	}
	s.Long[round] = value
}

// AddPausedLong records the value of a long run that took turns.
func (s *Samples) AddPausedLong(value float64, round int) {
	if s.PausedLong == nil {
		s.PausedLong = map[int]float64{}
	}
	s.PausedLong[round] = value
}

// IsAligned reports whether a layout starts every function on a cache line.
// Every fourth places them as a plain link does.
func IsAligned(layout int) bool { return layout%4 != 0 }

// TwinLayout is the layout of a control's second measurement: the next that is aligned alike, if there is one.
func TwinLayout(original, layouts int) int {
	for layout := original; ; {
		if layout = layout%layouts + 1; IsAligned(layout) == IsAligned(original) {
			return layout
		}
	}
}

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

// Ensure returns the samples in unit, which it adds if there are none.
func (c *Cell) Ensure(unit string) *Samples {
	if c.Unit(unit) == nil {
		c.Samples = append(c.Samples, &Samples{Unit: unit})
	}
	return c.Unit(unit)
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

// String names the processor, its platform and the Go version.
func (c Config) String() string {
	machine := c.Machine()
	if c.CPU == "" {
		machine = strings.TrimSuffix("CPU not recorded, "+machine, ", ")
	}
	return machine + ", " + cmp.Or(c.Go, "Go version not recorded")
}

// Processor is the CPU's name without its trademark signs.
func Processor(c Config) string { return trademarks.Replace(c.CPU) }

var trademarks = strings.NewReplacer("(R)", "", "(TM)", "")

// CautionKind is why a case's figure may not be what a long run of go test gives.
type CautionKind string

// The cautions.
const (
	DependsOnN       CautionKind = "depends-on-n"
	IgnoresN         CautionKind = "ignores-n"
	DependsOnSibling CautionKind = "depends-on-sibling"
	EmptyLoop        CautionKind = "empty-loop"
	FirstCall        CautionKind = "first-call"
	Unchecked        CautionKind = "unchecked"
	Mixed            CautionKind = "mixed"
	MovedByLayout    CautionKind = "layout"
	ChangedFile      CautionKind = "changed-file"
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
