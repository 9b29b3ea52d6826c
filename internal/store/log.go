package store

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/internal/benchtext"
	"puzzlebench/internal/record"
)

func header(run *record.Run) string {
	text := fmt.Sprintf("%s%d\n", benchtext.Marker, run.Machine.Procs)
	for _, pair := range [][2]string{
		{"goos", run.Machine.OS}, {"goarch", run.Machine.Arch}, {"pkg", run.Package}, {"cpu", run.Machine.CPU}, {"goversion", run.GoVersion},
	} {
		if pair[1] != "" {
			text += pair[0] + ": " + pair[1] + "\n"
		}
	}
	return text
}

// AddSample appends the measurements of a case, from the iteration count on, as taken in a round.
func (f *Folder) AddSample(round int, name, measurements string, control bool) error {
	text := benchtext.PrintedName(name, f.Run.Machine.Procs) + "\t" + measurements + "\n"
	if control {
		text = "# control " + text
	}
	if round != f.round {
		text, f.round = fmt.Sprintf("# round %d\n", round)+text, round
	}
	return f.append(text)
}

// AddOutcome records why a case has no more samples.
func (f *Folder) AddOutcome(name string, outcome record.Outcome) error {
	return f.append(fmt.Sprintf("# %s %s %s\n", outcome.Kind, benchtext.PrintedName(name, f.Run.Machine.Procs), record.Printable(outcome.Reason)))
}

// AddFacts records what was measured of a case apart from its timing.
func (f *Folder) AddFacts(name string, facts map[string]float64) error {
	text := "# facts " + benchtext.PrintedName(name, f.Run.Machine.Procs)
	for _, key := range slices.Sorted(maps.Keys(facts)) {
		text += " " + strconv.FormatFloat(facts[key], 'f', -1, 64) + " " + key
	}
	return f.append(text + "\n")
}

// AddWarning records a doubt about the run, for its report to repeat.
func (f *Folder) AddWarning(warning string) error {
	return f.append("# warning " + record.Printable(warning) + "\n")
}

const budgetWarning = "the machine was slower than in the pilot, so the run kept to its budget by ending after round "

// AddBudgetWarning records that the run ended on purpose before its last round.
func (f *Folder) AddBudgetWarning(round, planned int) error {
	return f.AddWarning(fmt.Sprintf("%s%d of %d", budgetWarning, round, planned))
}

// IsBudgetWarning reports whether a warning is the one that [Folder.AddBudgetWarning] records.
func IsBudgetWarning(warning string) bool { return strings.HasPrefix(warning, budgetWarning) }
