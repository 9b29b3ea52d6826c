package worker

import (
	"fmt"
	"regexp"
	"strings"

	"puzzlebench/bench/results"
)

// trouble gathers from a process's output why a benchmark gave no result.
type trouble struct {
	failed, skipped bool
	// message is the last that the benchmark logged, and last the latest line of any kind.
	message, crash, last string
}

var logLine = regexp.MustCompile(`^\s+\S+\.go:\d+: (.+)`)

func (t *trouble) readVerdict(line string) {
	line = strings.TrimSpace(line)
	t.failed = t.failed || strings.HasPrefix(line, "--- FAIL")
	t.skipped = t.skipped || strings.HasPrefix(line, "--- SKIP")
}

func (t *trouble) read(line string) {
	if !strings.HasPrefix(line, "Benchmark") { // package testing repeats each name
		t.last = line
	}
	if t.crash == "" && (strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")) {
		t.crash = line
	}
	if match := logLine.FindStringSubmatch(line); match != nil && !t.skipped {
		t.message = match[1]
	}
}

// outcome is given the process if it has ended, and nil if it goes on.
func (t *trouble) outcome(ended *process) results.Outcome {
	switch {
	case ended != nil && ended.killed.Kind != "":
		return ended.killed
	case ended != nil && t.crash != "":
		return failure("crashed", t.crash)
	case t.failed:
		return failure("failed", t.message)
	case t.skipped:
		return results.Outcome{Kind: results.Skipped, Reason: reason("skipped itself", t.message)}
	case ended != nil:
		how := "the process ended with " + ended.cmd.ProcessState.String()
		return failure("no result", results.JoinNonEmpty(", after ", how, t.last))
	default:
		return noSuchCase
	}
}

func failure(cause, detail string) results.Outcome {
	return results.Outcome{Kind: results.Failed, Reason: reason(cause, detail)}
}

func reason(cause, detail string) string {
	return results.JoinNonEmpty(": ", cause, fmt.Sprintf("%.300s", detail))
}
