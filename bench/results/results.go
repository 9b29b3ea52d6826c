// Package results reads and writes measurements: benchmark text, and the run folder that holds it.
//
// [Read] takes benchmark output as people save it, and gathers the samples into
// one [Cell] per case. [Arrange] then works out from the names which part is the
// size and which the variant. A run folder is results.txt and run.json, and
// [Folder] appends to it. This package is the stable face of the internal
// packages record, benchtext, naming and store, which document each name.
package results

import (
	"io"
	"regexp"

	"puzzlebench/internal/benchtext"
	"puzzlebench/internal/naming"
	"puzzlebench/internal/record"
	"puzzlebench/internal/store"
)

type (
	// File is [record.File].
	File = record.File
	// Cell is [record.Cell].
	Cell = record.Cell
	// Samples is [record.Samples].
	Samples = record.Samples
	// Config is [record.Config].
	Config = record.Config
	// Outcome is [record.Outcome].
	Outcome = record.Outcome
	// OutcomeKind is [record.OutcomeKind].
	OutcomeKind = record.OutcomeKind
)

type (
	// Run is [record.Run].
	Run = record.Run
	// Machine is [record.Machine].
	Machine = record.Machine
	// Settings is [record.Settings].
	Settings = record.Settings
	// Layout is [record.Layout].
	Layout = record.Layout
	// Plan is [record.Plan].
	Plan = record.Plan
	// PlannedGroup is [record.PlannedGroup].
	PlannedGroup = record.PlannedGroup
	// Step is [record.Step].
	Step = record.Step
	// Puzzle is [record.Puzzle].
	Puzzle = record.Puzzle
	// Workload is [record.Workload].
	Workload = record.Workload
	// Comparison is [record.Comparison].
	Comparison = record.Comparison
	// Variant is [record.Variant].
	Variant = record.Variant
)

// Placement is a cell's place in the charts.
type Placement = naming.Placement

// Folder is a run folder held for writing.
type Folder = store.Folder

// Units and facts with a fixed meaning.
const (
	TimeUnit     = record.TimeUnit
	PeakUnit     = record.PeakUnit
	ResidentUnit = record.ResidentUnit
	RealSizeFact = record.RealSizeFact
)

// The outcomes, and the cause of a case that was skipped for lack of time.
const (
	Skipped     = record.Skipped
	TimedOut    = record.TimedOut
	OutOfMemory = record.OutOfMemory
	Failed      = record.Failed
	OverBudget  = record.OverBudget
)

// Format is the version of a run folder that is written with [Folder.AddSample].
const Format = 1

// Load reads a text file or a run folder. A nil filter selects every case.
func Load(path string, filter *regexp.Regexp) (*File, error) { return store.Load(path, filter) }

// Read reads benchmark text; name is what warnings call it. A nil filter selects every case.
func Read(r io.Reader, name string, filter *regexp.Regexp) (*File, error) {
	return benchtext.Read(r, name, filter)
}

// ReadRun reads the run.json in dir.
func ReadRun(dir string) (*Run, error) { return store.ReadRun(dir) }

// OpenFolder locks dir for a new run, making it if need be, or for resuming the run in it.
func OpenFolder(dir string, resume bool) (*Folder, error) { return store.OpenFolder(dir, resume) }

// ReplaceFile writes a file whole or not at all.
func ReplaceFile(path string, content []byte) error { return store.ReplaceFile(path, content) }

// IsBudgetWarning reports whether a warning is the one that [Folder.AddBudgetWarning] records.
func IsBudgetWarning(warning string) bool { return store.IsBudgetWarning(warning) }

// PrintedName returns a case's name as a test binary prints it.
func PrintedName(name string, procs int) string { return benchtext.PrintedName(name, procs) }

// Arrange gives every cell its group, variant and size, in the order of the input.
func Arrange(files []*File, layout Layout) ([]Placement, error) { return naming.Arrange(files, layout) }

// ShortNames names each file by as few trailing path elements as tell them all apart.
func ShortNames(files []*File) []string { return naming.ShortNames(files) }

// Nearest returns the few names most like a mistyped one, the likeliest first.
func Nearest(typed string, names []string) []string { return naming.Nearest(typed, names) }
