package worker

import (
	"fmt"
	"regexp"
	"strings"

	"puzzlebench/bench/results"
)

// Stopped is the error of a case that gave no sample.
type Stopped struct{ results.Outcome }

func (s *Stopped) Error() string { return s.Reason }

// trouble gathers from a process's output why a benchmark gave no result.
type trouble struct {
	failed, skipped bool
	message, crash  string
}

var logLine = regexp.MustCompile(`^\s+\S+\.go:\d+: (.+)`)

func (t *trouble) read(line string) {
	switch trimmed := strings.TrimSpace(line); {
	case strings.HasPrefix(trimmed, "--- FAIL"):
		t.failed = true
	case strings.HasPrefix(trimmed, "--- SKIP"):
		t.skipped = true
	case t.crash == "" && (strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")):
		t.crash = line
	case !t.failed && !t.skipped:
		if match := logLine.FindStringSubmatch(line); match != nil {
			t.message = match[1]
		}
	}
}

// outcome is given the process if it has ended, and nil if it goes on.
func (t *trouble) outcome(ended *process) results.Outcome {
	message := fmt.Sprintf("%.300s", t.message)
	failure := func(reason string) results.Outcome { return results.Outcome{Kind: results.Failed, Reason: reason} }
	switch {
	case ended != nil && ended.killed.Kind != "":
		return ended.killed
	case ended != nil && t.crash != "":
		return failure(fmt.Sprintf("crashed: %.300s", t.crash))
	case t.failed && strings.HasPrefix(message, "wrong answer:"):
		return failure(message)
	case t.failed:
		return failure(strings.TrimSuffix("failed: "+message, ": "))
	case t.skipped:
		return results.Outcome{Kind: results.Skipped, Reason: strings.TrimSuffix("skipped itself: "+message, ": ")}
	case ended != nil:
		return failure("no result: the process ended with " + ended.cmd.ProcessState.String())
	default:
		return NoSuchCase
	}
}

// NoSuchCase is the outcome of asking a binary for a name that it does not have.
var NoSuchCase = results.Outcome{
	Kind:   results.Failed,
	Reason: "no result: no benchmark has this name when it is run alone",
}
