// Package benchtext reads benchmark output as people save it: in any common
// encoding, inside Markdown or JSON, and with logs in between.
//
// It undoes that wrapping line by line, leaves the parsing of each result to
// benchfmt, and gathers the samples into one cell per case. What Go's format has
// no place for, such as rounds and controls, stands on lines that start with "#",
// which other tools pass over.
package benchtext

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/results"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"
)

const maxWarnings = 1_000

// Read reads benchmark text; name is what warnings call it. A nil filter selects every case.
func Read(r io.Reader, name string, filter *regexp.Regexp) (*results.File, error) {
	file, err := ReadAll(r, name, filter)
	if err != nil {
		return nil, err
	}
	file.Cells = slices.DeleteFunc(file.Cells, func(cell *results.Cell) bool {
		cell.Samples = slices.DeleteFunc(cell.Samples, func(s *results.Samples) bool { return len(s.Values) == 0 })
		return len(cell.Samples) == 0 && cell.Outcome.Kind == ""
	})
	return file, nil
}

// ReadAll also keeps cells that have only facts or controls so far, which resuming must know of.
func ReadAll(r io.Reader, name string, filter *regexp.Regexp) (*results.File, error) {
	reader := &reader{
		file:   &results.File{Name: results.Printable(name), Units: benchfmt.UnitMetadataMap{}},
		filter: filter, streams: map[string]*stream{}, cells: map[results.Config]map[string]*results.Cell{},
	}
	reader.parser = benchfmt.NewReader(&reader.feed, name)
	if err := eachLine(r, reader.readLine); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, key := range slices.Sorted(maps.Keys(reader.streams)) {
		reader.abandonPending(reader.streams[key])
		reader.endPackage(reader.streams[key], reader.streams[key].lastPackage)
	}
	if reader.warnings > maxWarnings {
		reader.file.Warnings = append(reader.file.Warnings,
			fmt.Sprintf("%s: %d more lines with faults", name, reader.warnings-maxWarnings))
	}
	reader.finishNames()
	reader.doubt()
	return reader.file, nil
}

type reader struct {
	file   *results.File
	filter *regexp.Regexp
	// parser is fed one line at a time, and only lines that give exactly one record.
	parser  *benchfmt.Reader
	feed    bytes.Buffer
	streams map[string]*stream
	// cells is keyed by the name as printed. A nil cell is one that the filter left out.
	cells    map[results.Config]map[string]*results.Cell
	log      logState
	warnings int
	// thousands is set once a comma has been seen that can only separate thousands.
	thousands bool
}

type stream struct {
	config configuration
	cells  map[string]*results.Cell // of the current configuration, once a result has needed them
	// pending is a name whose measurements have not come yet. If owed, they were due on its line.
	pending     string
	pendingLine int
	owed        bool
	// prefix matches what a log puts before its lines, and lastPackage is the one whose results ended last.
	prefix      *regexp.Regexp
	lastPackage string
	inTable     bool
}

func (r *reader) warn(number int, message string) {
	r.warnings++
	if r.warnings <= maxWarnings {
		r.file.Warnings = append(r.file.Warnings, fmt.Sprintf("%s:%d: %s", r.file.Name, number, message))
	}
}

func (r *reader) readLine(l line) error {
	s := r.streams[l.stream]
	if s == nil {
		s = &stream{
			config: configuration{values: map[string]string{"pkg": l.stream}, current: results.Config{Pkg: l.stream}},
		}
		r.streams[l.stream] = s
	}
	if l.number == 1 && bytes.IndexByte(l.text, 0) >= 0 {
		return errors.New("is not text, or is UTF-16 with no byte order mark; save it as UTF-8")
	}
	if r.log.active && !l.ended {
		r.warn(l.number, "the last line is torn and was left out")
		return nil
	}
	if isPlainResult(l.text) {
		if result, err := r.parse(l.text); err == nil && !slices.ContainsFunc(result.Values, hasNoUnit) {
			r.abandonPending(s)
			return r.addResult(s, l, result)
		}
	}
	return r.readOtherLine(s, l, s.withoutPrefix(undecorate(string(l.text))))
}

// hasNoUnit is true of two columns of numbers, which benchfmt takes for a value and its unit.
func hasNoUnit(v benchfmt.Value) bool { return strings.ContainsAny(v.Unit[:1], "+-~0123456789") }

// isPlainResult is the quick test that nearly all results pass.
func isPlainResult(text []byte) bool {
	rest, ok := bytes.CutPrefix(text, []byte("Benchmark"))
	if !ok || len(rest) == 0 || 'a' <= rest[0] && rest[0] <= 'z' {
		return false
	}
	spaced := false
	for _, c := range rest {
		if c >= 0x7F || c < ' ' && c != '\t' {
			return false
		}
		spaced = spaced || c <= ' '
	}
	return spaced
}

func (r *reader) readOtherLine(s *stream, l line, text string) error {
	if handled, err := r.readLogLine(s, l, text); handled {
		return err
	}
	_, rest, _ := splitResult(text)
	if !measurements.MatchString(rest) && comparison.MatchString(strings.TrimSpace(text)) {
		if !s.inTable {
			r.warn(l.number, "this is a table of benchcmp or a summary of benchstat, which holds no samples; "+
				"give the outputs of go test -bench that it was made from, as in puzzlebench compare old.txt new.txt")
		}
		s.inTable = true
		return nil
	}
	if found := ending.FindStringSubmatch(text); found != nil && l.stream == "" {
		r.endPackage(s, found[1])
	}
	if name, rest, found := splitResult(text); found {
		r.abandonPending(s)
		plain, doubt := plainNumbers(rest, &r.thousands)
		if doubt != "" && resultLike.MatchString(text) {
			r.warn(
				l.number,
				fmt.Sprintf("%s was left out: the comma in %s is ambiguous, as it may be a decimal mark; write 1234.5",
					excerpt(name), doubt),
			)
			return nil
		}
		if values := findMeasurements(plain); values != "" {
			return r.addText(s, l, name, values)
		}
		s.pending, s.pendingLine = name, l.number
		s.owed = strings.Contains(rest, "\t") || resultLike.MatchString(text) ||
			name != "Benchmark" && startsWithDigit(rest)
		return nil
	}
	if values := findLateMeasurements(text); values != "" && s.pending != "" && !strings.Contains(text, "Benchmark") {
		name := s.pending
		s.pending, s.owed = "", false
		return r.addText(s, l, name, values)
	}
	switch {
	case strings.HasPrefix(text, "Unit "):
		r.readUnit(text)
	case failure.MatchString(text):
		if len(r.file.Failures) == 0 ||
			strings.HasPrefix(text, "--- FAIL: Benchmark") && len(r.file.Failures) < maxWarnings {
			r.warn(l.number, "the run recorded a failure, so results may be missing: "+excerpt(text))
			r.file.Failures = append(r.file.Failures, excerpt(text))
		}
	case resultLike.MatchString(text):
		r.warn(l.number, "this looks like a result but cannot be read: "+excerpt(text))
	case len(l.text) > 0:
		s.config.read(text)
		s.cells = nil
	}
	return nil
}

func startsWithDigit(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && '0' <= text[0] && text[0] <= '9'
}

func excerpt(text string) string {
	const keep = 100
	if runes := []rune(strings.Join(strings.Fields(text), " ")); len(runes) > keep {
		return string(runes[:keep]) + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

func (r *reader) abandonPending(s *stream) {
	if s.owed {
		r.warn(
			s.pendingLine,
			excerpt(s.pending)+" has no readable measurement: the line is cut short, "+
				"or is not a count followed by values with their units",
		)
	}
	s.pending, s.owed = "", false
}

func (r *reader) readUnit(text string) {
	units := benchfmt.NewReader(strings.NewReader(text), r.file.Name)
	for units.Scan() {
		if unit, ok := units.Result().(*benchfmt.UnitMetadata); ok {
			r.file.Units[unit.UnitMetadataKey] = unit
		}
	}
}

// parse returns a result that is valid until the next call.
func (r *reader) parse(text []byte) (*benchfmt.Result, error) {
	if len(text) >= bufio.MaxScanTokenSize-1 {
		return nil, bufio.ErrTooLong
	}
	r.feed.Write(text)
	r.feed.WriteByte('\n')
	r.parser.Scan()
	if syntax, bad := r.parser.Result().(*benchfmt.SyntaxError); bad {
		return nil, fmt.Errorf("%s", syntax.Msg)
	}
	return r.parser.Result().(*benchfmt.Result), nil
}

func (r *reader) addText(s *stream, l line, name, values string) error {
	result, err := r.parse([]byte(name + " " + values))
	if err == nil {
		return r.addResult(s, l, result)
	}
	r.warn(l.number, excerpt(name)+" was left out: "+err.Error())
	return nil
}

func (r *reader) addResult(s *stream, l line, result *benchfmt.Result) error {
	if result.Iters <= 0 {
		r.warn(l.number, "a result with no iterations was left out")
		return nil
	}
	cell, err := r.cell(s, result.Name)
	if cell == nil {
		return err
	}
	cell.Iterations, s.inTable = result.Iters, false
	timed := slices.ContainsFunc(
		result.Values,
		func(v benchfmt.Value) bool { return tidied(v).Unit == results.TimeUnit },
	)
	for _, value := range result.Values {
		value = tidied(value)
		if scale, isTime := timeUnits[value.Unit]; isTime && !timed { // beside ns/op it is a metric of its own
			value.Value, value.Unit, timed = scale*value.Value, results.TimeUnit, true
		}
		if fault := faultOf(value, l.ended); fault != "" {
			r.warn(l.number, fmt.Sprintf("a value in %s was left out: %s", excerpt(value.Unit), fault))
			continue
		}
		r.log.add(cell.Ensure(value.Unit), value.Value)
	}
	return nil
}

// timeUnits are those that benchfmt does not know for times. There are two characters for micro.
var timeUnits = map[string]float64{"s/op": 1, "ms/op": 1e-3, "us/op": 1e-6, "\u00b5s/op": 1e-6, "\u03bcs/op": 1e-6}

// tidied also tidies the unit of a zero, which benchfmt leaves.
func tidied(value benchfmt.Value) benchfmt.Value {
	if value.Value == 0 {
		_, value.Unit = benchunit.Tidy(1, value.Unit)
	}
	return value
}

// neverNegative are package testing's own units. A benchmark's metric, such as an error for each call, may be.
var neverNegative = []string{results.TimeUnit, "B/op", "allocs/op", "B/s"}

func faultOf(value benchfmt.Value, lineEnded bool) string {
	magnitude := math.Abs(value.Value)
	switch {
	case !(magnitude < 1e100) || magnitude != 0 && magnitude < 1e-100:
		return fmt.Sprintf("%v is not a usable number", value.Value)
	case value.Value < 0 && slices.Contains(neverNegative, value.Unit):
		return "it is negative"
	case strings.HasSuffix(value.Unit, "/op"), value.Unit == "B/s":
		return ""
	}
	unit := value.Unit
	if value.OrigUnit != "" {
		unit = value.OrigUnit
	}
	for _, whole := range []string{"ns/op", "B/op", "allocs/op", "MB/s"} {
		if strings.HasPrefix(whole, unit) && (!lineEnded || strings.Contains(unit, "/")) {
			return "its unit is cut short"
		}
	}
	return ""
}

// cell finds or makes the cell for a printed name. It is nil if the filter leaves the name out.
func (r *reader) cell(s *stream, printed []byte) (*results.Cell, error) {
	if s.cells == nil {
		config := s.config.use()
		if r.cells[config] == nil {
			r.cells[config] = map[string]*results.Cell{}
		}
		s.cells = r.cells[config]
	}
	if cell, known := s.cells[string(printed)]; known {
		return cell, nil
	}
	name := string(printed)
	// Whether a trailing number is the processor count is settled at the end, so try both readings.
	// A run is read whole, for its controls.
	stem, _ := cutSuffixNumber(name)
	if r.filter != nil && !r.log.active && !r.filter.MatchString(name) && !r.filter.MatchString(stem) {
		if len(s.cells) < 4*maxCases {
			s.cells[name] = nil
		}
		return nil, nil
	}
	if len(r.file.Cells) == maxCases {
		return nil, fmt.Errorf("has more than the limit of %d cases; narrow them with --filter", maxCases)
	}
	cell := &results.Cell{Name: name, Config: s.config.current}
	s.cells[name] = cell
	r.file.Cells = append(r.file.Cells, cell)
	return cell, nil
}
