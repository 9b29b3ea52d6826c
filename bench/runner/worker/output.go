package worker

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
)

// Found is a case that a process met. It has a sample or an outcome, unless it was only listed.
type Found struct {
	Name string
	// Procs is 0 if it is not known.
	Procs int
	Sample
	Outcome results.Outcome
}

// Output is what a process told.
type Output struct {
	Found []Found
	// Units are the lines that give a unit's metadata.
	Units []string
	// Death is set if the process did not come to its end. Announced lists the benchmarks that it began.
	Death     results.Outcome
	Announced []string
	// Complaint is set if all benchmarks passed and the process still failed, as when a TestMain finds a leak.
	Complaint results.Outcome

	reports []driver.Report
	used    host.Usage
}

// reader follows a process's output.
//
// Verbose output announces each benchmark before running it. Other output names it after its first iteration,
// and gives its result on the same line, so that whatever the benchmark prints falls between the two.
type reader struct {
	Output
	procs   int
	verbose bool
	token   string
	began   time.Time
	trouble trouble
	crash   string
	// stopped names the benchmark whose failure is being printed. Unless the output is verbose, its log follows that.
	stopped string
	// verdict is package testing's last word, and afterword what the process printed after it.
	verdict   string
	afterword []string
}

// marker opens each line with which package testing frames verbose output.
const marker = "\x16"

var (
	verdictLine = regexp.MustCompile(`--- (?:FAIL|SKIP): Benchmark(\S*)$`)
	// Package testing sets a tab after a name, and on both sides of the count, which a benchmark's own print seldom does.
	nameInLine   = regexp.MustCompile(`Benchmark(\S*) *\t`)
	resultInLine = regexp.MustCompile(`\d+(?:\t *\S+ \S+)*\t *\d+ B/op\t *\d+ allocs/op$`)
	procsInName  = regexp.MustCompile(`^-(\d+)$`)
)

func (r *reader) current() string {
	if len(r.Announced) == 0 {
		return ""
	}
	return r.Announced[len(r.Announced)-1]
}

func (r *reader) read(line string) reading {
	if text, ours := strings.CutPrefix(line, r.token); ours {
		r.readReport(text)
		return progress
	}
	if i := strings.LastIndex(line, marker); i >= 0 {
		return r.readFrame(line[i+len(marker):])
	}
	if !r.verbose && r.readPlainFrame(line) {
		return progress
	}
	r.trouble.read(line)
	r.crash = cmp.Or(r.crash, r.trouble.crash)
	switch {
	case r.verdict != "":
		r.afterword = append(r.afterword, line)
	case strings.HasPrefix(line, "Unit "):
		r.Units = append(r.Units, line)
	case r.readResult(line):
		return progress
	}
	return noise
}

// readFrame takes one of package testing's own lines in verbose output.
func (r *reader) readFrame(line string) reading {
	r.trouble.readVerdict(line)
	if name, announces := strings.CutPrefix(line, "=== RUN   Benchmark"); announces && r.crash == "" {
		r.Announced, r.began, r.trouble = append(r.Announced, name), time.Now(), trouble{}
		return progress
	}
	if match := verdictLine.FindStringSubmatch(line); match != nil {
		r.stop(match[1])
		return progress
	}
	if line == "PASS" || line == "FAIL" {
		r.verdict = line
	}
	return noise
}

// readPlainFrame reports whether a line of other output is a verdict. Nothing marks it, so a benchmark can print one too.
func (r *reader) readPlainFrame(line string) bool {
	if match := nameInLine.FindStringSubmatch(line); match != nil {
		r.Announced, r.verdict, r.afterword = append(r.Announced, r.withoutProcs(match[1])), "", nil
	}
	match := verdictLine.FindStringSubmatch(line)
	isLast := line == "PASS" || line == "FAIL"
	if match == nil && !isLast {
		return false
	}
	if r.trouble.failed {
		r.stop(r.stopped)
	}
	if isLast {
		r.verdict = line
	} else {
		r.stopped, r.trouble = match[1], trouble{failed: true}
	}
	return true
}

// withoutProcs takes the processor count off a printed name. There is none at 1, where a name may end in a number.
func (r *reader) withoutProcs(printed string) string {
	i := strings.LastIndex(printed, "-")
	if i < 0 || r.procs == 1 || !procsInName.MatchString(printed[i:]) {
		return printed
	}
	return printed[:i]
}

func (r *reader) readReport(text string) {
	report, err := driver.Decode[driver.Report](text)
	switch {
	case err != nil: // the benchmark's own output tore the line
	case report.Loop == driver.NoLoop:
		listed := Found{Name: r.current(), Procs: report.Procs, Sample: Sample{Wall: time.Since(r.began)}}
		r.Found = append(r.Found, listed)
	default:
		r.reports = append(r.reports, report)
	}
}

func (r *reader) readResult(line string) bool {
	sample, ok := parseSample(resultInLine.FindString(line))
	if !ok || len(r.Announced) == 0 {
		return false
	}
	sample.Wall, r.began = time.Since(r.began), time.Now()
	found := Found{Name: r.current(), Procs: max(r.procs, 1), Sample: sample}
	if name := nameInLine.FindStringSubmatch(line); name != nil {
		if procs := procsInName.FindStringSubmatch(strings.TrimPrefix(name[1], found.Name)); procs != nil {
			found.Procs, _ = strconv.Atoi(procs[1])
		}
	}
	// Only the last result under a name is sure to be package testing's own.
	if last := len(r.Found) - 1; last >= 0 && r.Found[last].Name == found.Name {
		r.Found[last] = found
	} else {
		r.Found = append(r.Found, found)
	}
	return true
}

// stop records that a benchmark failed or skipped itself. A parent that fails for a reason of its
// own takes its children's results with it; one that only passes on a child's failure does not.
func (r *reader) stop(name string) {
	outcome := r.trouble.outcome(nil)
	r.trouble = trouble{}
	if strings.HasPrefix(name, r.current()+"-") && !slices.Contains(r.Announced, name) {
		name = r.current() // a late failure is printed with the processor count
	}
	first := len(r.Found)
	for first > 0 && strings.HasPrefix(r.Found[first-1].Name+"/", name+"/") {
		first--
	}
	family := r.Found[first:]
	hasFailed := func(f Found) bool { return f.Outcome.Kind == results.Failed }
	switch {
	case len(family) == 0:
		r.Found = append(r.Found, Found{Name: name, Procs: r.procs, Outcome: outcome})
	case outcome.Kind == results.Failed && !slices.ContainsFunc(family, hasFailed):
		for i := range family {
			family[i].Outcome = outcome
		}
	}
}

// conclude takes in how the process ended.
func (r *reader) conclude(child *process) {
	state := child.cmd.ProcessState
	r.used = child.used
	if r.trouble.failed && r.crash == "" && child.killed.Kind == "" {
		r.stop(r.stopped)
	}
	switch {
	case state.Success():
	case r.verdict == "" || r.crash != "" || child.killed.Kind != "":
		r.trouble.crash = r.crash
		r.Death = r.trouble.outcome(child)
	case r.verdict == "PASS":
		r.Complaint = failure("failed after its benchmarks", cmp.Or(strings.Join(r.afterword, " "), state.String()))
	}
}
