package results

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// marker opens the text of a run. Without it, "#" lines are a stranger's comments.
const marker = "# puzzlebench procs="

// logState is what the "#" lines of a run have said so far.
type logState struct {
	active bool
	procs  int
	round  int
	// Joined logs each count their rounds from 1.
	offset, highest int
}

func (l *logState) add(samples *Samples, value float64) {
	samples.Values = append(samples.Values, value)
	if l.round > 0 {
		samples.Rounds = append(samples.Rounds, l.round)
	}
}

// readLogLine handles the lines that [Folder] writes beside the samples.
func (r *reader) readLogLine(s *stream, l line, text string) (handled bool, err error) {
	if rest, ok := strings.CutPrefix(text, marker); ok {
		procs, _ := strconv.Atoi(strings.TrimSpace(rest))
		if r.log.active && procs != r.log.procs {
			procs = 0
		}
		r.log = logState{active: true, procs: procs, offset: r.log.highest, highest: r.log.highest}
		return true, nil
	}
	words := strings.Fields(text)
	if !r.log.active || len(words) < 3 || words[0] != "#" {
		return false, nil
	}
	kind, rest := words[1], words[3:]
	switch kind {
	case "round":
		round, _ := strconv.Atoi(words[2])
		r.log.round = r.log.offset + round
		r.log.highest = max(r.log.highest, r.log.round)
		return true, nil
	case "warning":
		r.file.Warnings = append(r.file.Warnings, strings.Join(words[2:], " "))
		return true, nil
	case "control", "facts", string(Skipped), string(TimedOut), string(OutOfMemory), string(Failed):
	default:
		return false, nil
	}
	printed, isCase := strings.CutPrefix(words[2], "Benchmark")
	if !isCase {
		return false, nil
	}
	cell, err := r.cell(s, []byte(printed))
	switch {
	case cell == nil:
	case kind == "control":
		r.readControl(cell, l, strings.Join(words[2:], " "))
	case kind == "facts":
		r.readFacts(cell, l, rest)
	default:
		cell.Outcome = Outcome{OutcomeKind(kind), strings.Join(rest, " ")}
	}
	return true, err
}

func (r *reader) readControl(cell *Cell, l line, text string) {
	if result, err := r.parse([]byte(text + " ")); err == nil {
		if seconds, ok := result.Value(TimeUnit); ok && seconds > 1e-100 && seconds < 1e100 {
			r.log.add(&cell.Control, seconds)
		}
		return
	}
	r.warn(l.number, "a control sample cannot be read")
}

func (r *reader) readFacts(cell *Cell, l line, pairs []string) {
	cell.Facts = map[string]float64{}
	for pair := range slices.Chunk(pairs, 2) {
		value, err := strconv.ParseFloat(pair[0], 64)
		if err != nil || len(pair) < 2 || !(value >= 0 && value < 1e100) {
			r.warn(l.number, "a fact cannot be read")
			return
		}
		cell.Facts[pair[1]] = value
	}
}

// PrintedName returns a case's name as a test binary prints it.
func PrintedName(name string, procs int) string {
	if procs == 1 {
		return "Benchmark" + name
	}
	return "Benchmark" + name + "-" + strconv.Itoa(procs)
}

func header(run *Run) string {
	text := fmt.Sprintf("%s%d\n", marker, run.Machine.Procs)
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
	text := PrintedName(name, f.Run.Machine.Procs) + "\t" + measurements + "\n"
	if control {
		text = "# control " + text
	}
	if round != f.round {
		text, f.round = fmt.Sprintf("# round %d\n", round)+text, round
	}
	return f.append(text)
}

// AddOutcome records why a case has no more samples.
func (f *Folder) AddOutcome(name string, outcome Outcome) error {
	return f.append(fmt.Sprintf("# %s %s %s\n", outcome.Kind, PrintedName(name, f.Run.Machine.Procs), printable(outcome.Reason)))
}

// AddFacts records what was measured of a case apart from its timing.
func (f *Folder) AddFacts(name string, facts map[string]float64) error {
	text := "# facts " + PrintedName(name, f.Run.Machine.Procs)
	for _, key := range slices.Sorted(maps.Keys(facts)) {
		text += " " + strconv.FormatFloat(facts[key], 'f', -1, 64) + " " + key
	}
	return f.append(text + "\n")
}

// AddWarning records a doubt about the run, for its report to repeat.
func (f *Folder) AddWarning(warning string) error {
	return f.append("# warning " + printable(warning) + "\n")
}

const budgetWarning = "the machine was slower than in the pilot, so the run kept to its budget by ending after round "

// AddBudgetWarning records that the run ended on purpose before its last round.
func (f *Folder) AddBudgetWarning(round, planned int) error {
	return f.AddWarning(fmt.Sprintf("%s%d of %d", budgetWarning, round, planned))
}

// IsBudgetWarning reports whether a warning is the one that [Folder.AddBudgetWarning] records.
func IsBudgetWarning(warning string) bool { return strings.HasPrefix(warning, budgetWarning) }
