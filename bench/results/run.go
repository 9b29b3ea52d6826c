package results

import (
	"cmp"
	"slices"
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
	// Dirty is set if the working tree had changes beyond Commit.
	Dirty bool `json:"dirty,omitempty"`
	// Environment holds the Go settings that were set, such as GOGC.
	Environment map[string]string `json:"environment,omitempty"`
	Invocation  Invocation        `json:"invocation,omitzero"`
	// Builds is empty in a run of the built-in puzzles. The first is the baseline.
	Builds       []Build `json:"builds,omitempty"`
	BuildSeconds float64 `json:"build_seconds,omitempty"`
	// Sources holds the start of the SHA-256 of each Go file of the measured packages, by its name in its folder.
	Sources map[string][]string `json:"sources,omitempty"`
	// Testdata is the SHA-256 of what their testdata folders hold.
	Testdata string `json:"testdata_sha256,omitempty"`
	// Plan is nil until the pilot has ended.
	Plan     *Plan     `json:"plan"`
	Problems []Problem `json:"puzzles,omitempty"`
	// Cases are those of the problems. Any other case has only its name to say what it is.
	Cases []Case `json:"cases,omitempty"`
}

// Machine identifies hardware, and never its owner.
type Machine struct {
	OS    string `json:"os"`
	Arch  string `json:"arch"`
	CPU   string `json:"cpu"`
	Cores int    `json:"cores"`
	Procs int    `json:"gomaxprocs"`
	// L2 and L3 are the bytes of cache that one core can use, or 0 if that is not known.
	L2 int64 `json:"l2_bytes,omitempty"`
	L3 int64 `json:"l3_bytes,omitempty"`
}

// Settings are the user's choices that shape a plan.
type Settings struct {
	Seed          uint64  `json:"seed"`
	Quick         bool    `json:"quick"`
	Full          bool    `json:"full,omitempty"` // every workload of the puzzles at every size
	Filter        string  `json:"filter"`
	BudgetSeconds float64 `json:"budget_seconds"`
	Rounds        int     `json:"rounds"` // 0 leaves it to the pilot
	Tags          string  `json:"tags"`
	Layout        Layout  `json:"layout"`
	// WholeCurves is set if the user gave no budget. No curve of a problem is then cut for lack of time.
	WholeCurves bool `json:"whole_curves,omitempty"`
	// Benchtime fixes the length of a sample, as "100x" or "50ms".
	Benchtime string `json:"benchtime,omitempty"`
	// Within is the tolerance in percent; 0 means the default.
	Within float64 `json:"within,omitempty"`
	// Layouts is the number of code layouts; 0 means the binary as it was linked.
	Layouts int `json:"layouts,omitempty"`
}

// Invocation is the rest of what the user asked for, so that resuming needs none of it again.
type Invocation struct {
	// Dir is where the command was given. It is left out of run.json.
	Dir         string   `json:"dir,omitempty"`
	Packages    []string `json:"packages,omitempty"`
	Bench       string   `json:"bench,omitempty"`
	CPU         []int    `json:"cpu,omitempty"`
	TestFlags   []string `json:"test_flags,omitempty"`
	Against     []string `json:"against,omitempty"`
	With        []string `json:"with,omitempty"`
	Prepare     string   `json:"prepare,omitempty"`
	FailAbove   []string `json:"fail_above,omitempty"`
	Strict      bool     `json:"strict,omitempty"`
	Profiles    []string `json:"profiles,omitempty"`
	Deadline    string   `json:"deadline,omitempty"`
	MemoryLimit string   `json:"memory_limit,omitempty"`
	Formats     []string `json:"formats,omitempty"`
}

// TreeBuild names the working tree.
const TreeBuild = "tree"

// Build is one way to turn the source into test binaries.
type Build struct {
	Name    string `json:"name"`
	Commit  string `json:"commit,omitempty"`
	Subject string `json:"subject,omitempty"`
	// Tip is set if the branch that Name names has moved on to that commit, and Commit is the merge base instead.
	Tip string `json:"tip,omitempty"`
	// InRange marks the commits of A..B, which are drawn as steps.
	InRange   bool     `json:"in_range,omitempty"`
	Settings  []string `json:"settings,omitempty"`
	GoVersion string   `json:"go_version,omitempty"`
	// SameAs names, by package, an earlier build with the very same binary
	// and settings, which is measured in its place.
	SameAs map[string]string `json:"same_as,omitempty"`
	// OwnBenchmarks lists, by package, the benchmark functions of which it could not be given today's code.
	OwnBenchmarks map[string][]string `json:"own_benchmarks,omitempty"`
	// Broken marks a commit of a range that does not build.
	Broken bool `json:"broken,omitempty"`
	// Reach is zero for the baseline.
	Reach Reach `json:"reach,omitzero"`
}

// Layout overrules what package naming would work out. Empty fields overrule nothing.
type Layout struct {
	X        string `json:"x,omitempty"`
	Series   string `json:"series,omitempty"`
	Baseline string `json:"baseline,omitempty"`
	// Name is a regular expression for whole names, whose named groups are the keys.
	Name string `json:"name,omitempty"`
}

// IsMain reports whether a cell belongs to the build that a run's charts show:
// the working tree, or the one that stands in for it.
func IsMain(run *Run, c *Cell) bool {
	if run == nil || c.Config.Build == "" {
		return true
	}
	return slices.ContainsFunc(run.Builds, func(b Build) bool {
		return b.Name == TreeBuild && cmp.Or(b.SameAs[c.Config.Pkg], b.Name) == c.Config.Build
	})
}

// Failed returns the cells that failed or passed a limit in today's code. What fails only in a revision is past mending.
func (f *File) Failed() []*Cell {
	return slices.DeleteFunc(slices.Clone(f.Cells), func(c *Cell) bool {
		isRevision := func(b Build) bool { return b.Name == c.Config.Build && b.Commit != "" }
		return !c.Outcome.IsFailure() || !IsMain(f.Run, c) && slices.ContainsFunc(f.Run.Builds, isRevision)
	})
}
