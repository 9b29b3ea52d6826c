package store

import (
	"fmt"
	"strings"

	"puzzlebench/internal/record"
)

// These write a run of one build and one package, a line at a time. Package results has released them.

// AddSample appends the measurements of a case, from the iteration count on, as taken in a round.
func (f *Folder) AddSample(round int, name, measurements string, control bool) error {
	return f.add(name, func(log *Log, key record.Key) {
		if round != f.round {
			f.round = round
			log.line("# round %d", round)
		}
		log.Sample(key, measurements, control)
	})
}

func (f *Folder) add(name string, write func(*Log, record.Key)) error {
	log := &Log{folder: f, current: record.Key{Package: f.Run.Package}}
	write(log, record.Key{Package: f.Run.Package, Name: name, Procs: f.Run.Machine.Procs})
	return log.Flush()
}

// AddOutcome records why a case has no more samples.
func (f *Folder) AddOutcome(name string, outcome record.Outcome) error {
	return f.add(name, func(log *Log, key record.Key) { log.Outcome(key, outcome) })
}

// AddFacts records what was measured of a case apart from its timing.
func (f *Folder) AddFacts(name string, facts map[string]float64) error {
	return f.add(name, func(log *Log, key record.Key) { log.Facts(key, facts) })
}

// AddWarning records a doubt about the run, for its report to repeat.
func (f *Folder) AddWarning(warning string) error {
	return f.add("", func(log *Log, _ record.Key) { log.Warning(warning) })
}

const budgetWarning = "the machine was slower than in the pilot, so the run kept to its budget by ending after round "

// AddBudgetWarning records that the run ended on purpose before its last round.
func (f *Folder) AddBudgetWarning(round, planned int) error {
	return f.AddWarning(fmt.Sprintf("%s%d of %d", budgetWarning, round, planned))
}

// IsBudgetWarning reports whether a warning is the one that [Folder.AddBudgetWarning] records.
func IsBudgetWarning(warning string) bool { return strings.HasPrefix(warning, budgetWarning) }
