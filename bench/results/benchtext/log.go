package benchtext

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"puzzlebench/bench/results"
)

// Marker opens the text of a run. Without it, "#" lines are a stranger's comments.
const Marker = "# puzzlebench procs="

// EndLine closes the text of a run that did all that it meant to.
const EndLine = "# end"

// Superseded opens the line of a sample that no longer counts.
const Superseded = "# superseded "

// logState is what the "#" lines of a run have said so far.
type logState struct {
	active bool
	procs  int
	round  int
	layout int
	// declared holds the processor counts that the run gave for single cases, by their printed names.
	declared map[string]int
	// Joined logs each count their rounds from 1.
	offset, highest int
}

func (l *logState) add(samples *results.Samples, value float64) {
	samples.Add(value, l.round, l.layout)
}

// readLogLine handles the lines that [Folder] writes beside the samples.
func (r *reader) readLogLine(s *stream, l line, text string) (handled bool, err error) {
	if rest, ok := strings.CutPrefix(text, Marker); ok {
		procs, _ := strconv.Atoi(strings.TrimSpace(rest))
		if r.log.active && procs != r.log.procs {
			procs = 0
		}
		r.log = logState{
			active:   true,
			procs:    procs,
			offset:   r.log.highest,
			highest:  r.log.highest,
			declared: map[string]int{},
		}
		s.config.ofRun = true
		return true, nil
	}
	words := strings.Fields(text)
	if r.log.active && text == EndLine {
		r.file.Finished = true
		return true, nil
	}
	if !r.log.active || len(words) < 3 || words[0] != "#" {
		return false, nil
	}
	kind, rest := words[1], words[3:]
	switch kind {
	case "round", "layout", "spent":
		r.readRound(kind, words[2])
		return true, nil
	case "superseded":
		return true, nil
	case "procs":
		if len(rest) == 1 {
			r.log.declared[strings.TrimPrefix(words[2], "Benchmark")], _ = strconv.Atoi(rest[0])
		}
		return true, nil
	case "warning":
		r.file.Warnings = append(r.file.Warnings, strings.Join(words[2:], " "))
		return true, nil
	case "control",
		"long",
		"paused-long",
		"referee",
		"facts",
		"caution",
		string(results.Skipped),
		string(results.Untouched),
		string(results.TimedOut),
		string(results.OutOfMemory),
		string(results.Failed):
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
	case kind == "long":
		for _, value := range r.valuesOf(l, strings.Join(words[2:], " ")) {
			cell.Ensure(value.Unit).AddLong(value.Value, r.log.round)
		}
	case kind == "paused-long":
		for _, value := range r.valuesOf(l, strings.Join(words[2:], " ")) {
			cell.Ensure(value.Unit).AddPausedLong(value.Value, r.log.round)
		}
	case kind == "referee":
		for _, value := range r.valuesOf(l, strings.Join(words[2:], " ")) {
			samples := cell.Ensure(value.Unit)
			samples.Referee = append(samples.Referee, value.Value)
		}
	case kind == "caution" && len(rest) > 0:
		cell.Cautions = append(cell.Cautions,
			results.Caution{Kind: results.CautionKind(rest[0]), Text: strings.Join(rest[1:], " ")})
	case kind == "caution":
	case kind == "facts":
		cell.Outcome = results.Outcome{} // a run that was extended has found time for it
		r.readFacts(cell, l, rest)
	default:
		cell.Outcome = results.Outcome{Kind: results.OutcomeKind(kind), Reason: strings.Join(rest, " ")}
	}
	return true, err
}

// readRound takes one of the lines that open a round.
func (r *reader) readRound(kind, number string) {
	value, _ := strconv.ParseFloat(number, 64)
	if !(value >= 0 && value < 1e9) {
		value = 0
	}
	switch kind {
	case "round":
		r.log.round, r.log.layout, r.file.Finished = r.log.offset+int(value), 0, false
		r.log.highest = max(r.log.highest, r.log.round)
		r.file.Rounds = r.log.highest
	case "layout":
		r.log.layout = int(value)
	case "spent":
		r.file.Spent = value
	}
}

// valuesOf reads a sample that stands on a "#" line.
func (r *reader) valuesOf(l line, text string) (values []benchfmt.Value) {
	result, err := r.parse([]byte(text + " "))
	if err != nil {
		r.warn(l.number, "a sample on a # line cannot be read")
		return nil
	}
	for _, value := range result.Values {
		if value = tidied(value); faultOf(value, true) == "" {
			values = append(values, value)
		}
	}
	return values
}

func (r *reader) readControl(cell *results.Cell, l line, text string) {
	for _, value := range r.valuesOf(l, text) {
		samples := results.ControlOf(cell, value.Unit)
		if samples == nil {
			samples = &results.Samples{Unit: value.Unit}
			cell.OtherControls = append(cell.OtherControls, samples)
		}
		r.log.add(samples, value.Value)
	}
}

func (r *reader) readFacts(cell *results.Cell, l line, pairs []string) {
	if cell.Facts == nil {
		cell.Facts = map[string]float64{}
	}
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
func PrintedName(name string, procs int) string { return "Benchmark" + name + procsSuffix(procs) }

func procsSuffix(procs int) string {
	if procs == 1 {
		return ""
	}
	return "-" + strconv.Itoa(procs)
}
