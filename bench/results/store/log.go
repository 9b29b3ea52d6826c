package store

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
)

func header(run *results.Run) string {
	text := fmt.Sprintf("%s%d\n", benchtext.Marker, run.Machine.Procs)
	for _, pair := range [][2]string{
		{"goos", run.Machine.OS}, {"goarch", run.Machine.Arch}, {"pkg", run.Package},
		{"cpu", run.Machine.CPU}, {"goversion", run.GoVersion},
	} {
		if pair[1] != "" {
			text += pair[0] + ": " + pair[1] + "\n"
		}
	}
	if len(run.Builds) > 1 {
		text += "build: " + run.Builds[0].Name + "\n"
	}
	return text
}

// Log gathers lines for a run's text. Flush appends them in one write, so that a round is seldom torn.
type Log struct {
	// Scrub is applied to every outcome and warning.
	Scrub func(string) string

	folder  *Folder
	pending strings.Builder
	// current is the build and package that the text's configuration lines last named.
	current  results.Key
	declared map[string]bool
}

// NewLog returns the log of a folder that has begun or continued its run.
func NewLog(folder *Folder) *Log {
	return &Log{Scrub: strings.Clone, folder: folder, declared: map[string]bool{}}
}

func (l *Log) line(format string, args ...any) { fmt.Fprintf(&l.pending, format+"\n", args...) }

// name returns a case's printed name, after the lines that give the rest of its key.
func (l *Log) name(key results.Key) string {
	run := l.folder.Run
	if key.Build != l.current.Build {
		l.line("build: %s", key.Build)
		for _, build := range run.Builds {
			if build.Name == key.Build && build.GoVersion != "" {
				l.line("goversion: %s", build.GoVersion)
			}
		}
	}
	if key.Package != l.current.Package {
		l.line("pkg: %s", key.Package)
	}
	l.current = key
	name := benchtext.PrintedName(key.Name, key.Procs)
	if key.Procs != run.Machine.Procs && !l.declared[name] {
		l.line("# procs %s %d", name, key.Procs)
		l.declared[name] = true
	}
	return name
}

// Round opens a round that ended when so much of the budget was spent. Its layout is 0 if there is only one.
func (l *Log) Round(round, layout int, spent time.Duration) {
	l.line("# round %d\n# spent %.2f", round, spent.Seconds())
	if layout > 0 {
		l.line("# layout %d", layout)
	}
}

// Kind is what a sample is for. It opens the sample's line.
type Kind string

// The kinds of sample. Other tools read only the ordinary ones.
const (
	Ordinary   Kind = ""
	Control    Kind = "# control "
	Long       Kind = "# long "
	PausedLong Kind = "# paused-long "
	Referee    Kind = "# referee "
)

// Sample adds the measurements of a case, from the iteration count on.
func (l *Log) Sample(kind Kind, key results.Key, measurements string) {
	l.line("%s%s\t%s", kind, l.name(key), measurements)
}

// Outcome adds why a case has no more samples.
func (l *Log) Outcome(key results.Key, outcome results.Outcome) {
	l.line("# %s %s %s", outcome.Kind, l.name(key), results.Printable(l.Scrub(outcome.Reason)))
}

// Facts adds what was measured of a case apart from its timing.
func (l *Log) Facts(key results.Key, facts map[string]float64) {
	text := ""
	for _, name := range slices.Sorted(maps.Keys(facts)) {
		text += " " + strconv.FormatFloat(facts[name], 'f', -1, 64) + " " + name
	}
	l.line("# facts %s%s", l.name(key), text)
}

// Caution adds a doubt about one case.
func (l *Log) Caution(key results.Key, caution results.Caution) {
	l.line("# caution %s %s %s", l.name(key), caution.Kind, results.Printable(caution.Text))
}

// Warning adds a doubt about the run, for its report to repeat.
func (l *Log) Warning(warning string) { l.line("# warning %s", results.Printable(l.Scrub(warning))) }

// Unit adds a line such as "Unit hits/op better=higher" that a test binary printed.
func (l *Log) Unit(line string) { l.line("%s", results.Printable(line)) }

// End marks the run as finished, and flushes.
func (l *Log) End() error {
	l.line("%s", benchtext.EndLine)
	if err := l.Flush(); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(l.folder.Dir, invocationName))
}

// Flush writes what was added.
func (l *Log) Flush() error {
	defer l.pending.Reset()
	return l.folder.append(l.pending.String())
}
