package benchtext

import (
	"slices"
	"strconv"
	"strings"

	"puzzlebench/internal/record"
)

// Marker opens the text of a run. Without it, "#" lines are a stranger's comments.
const Marker = "# puzzlebench procs="

// logState is what the "#" lines of a run have said so far.
type logState struct {
	active bool
	procs  int
	round  int
	// Joined logs each count their rounds from 1.
	offset, highest int
}

func (l *logState) add(samples *record.Samples, value float64) {
	samples.Values = append(samples.Values, value)
	if l.round > 0 {
		samples.Rounds = append(samples.Rounds, l.round)
	}
}

// readLogLine handles the lines that [Folder] writes beside the samples.
func (r *reader) readLogLine(s *stream, l line, text string) (handled bool, err error) {
	if rest, ok := strings.CutPrefix(text, Marker); ok {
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
	case "control", "facts", string(record.Skipped), string(record.TimedOut), string(record.OutOfMemory), string(record.Failed):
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
		cell.Outcome = record.Outcome{Kind: record.OutcomeKind(kind), Reason: strings.Join(rest, " ")}
	}
	return true, err
}

func (r *reader) readControl(cell *record.Cell, l line, text string) {
	if result, err := r.parse([]byte(text + " ")); err == nil {
		if seconds, ok := result.Value(record.TimeUnit); ok && seconds > 1e-100 && seconds < 1e100 {
			r.log.add(&cell.Control, seconds)
		}
		return
	}
	r.warn(l.number, "a control sample cannot be read")
}

func (r *reader) readFacts(cell *record.Cell, l line, pairs []string) {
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
