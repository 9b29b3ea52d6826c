package main

import (
	"fmt"
	"strings"

	"puzzlebench/bench/stats"
)

// table is the targets, and whether each was met.
type table struct{ rows, details []string }

func (t *table) add(what, measured, target string, met bool) {
	verdict := "**no**"
	if met {
		verdict = "yes"
	}
	t.rows = append(t.rows, fmt.Sprintf("| %s | %s | %s | %s |\n", what, measured, target, verdict))
}

// note adds a figure that has no target.
func (t *table) note(what, measured string) {
	t.rows = append(t.rows, fmt.Sprintf("| %s | %s | | |\n", what, measured))
}

func (t *table) detail(format string, args ...any) {
	t.details = append(t.details, fmt.Sprintf(format+"\n", args...))
}

func (t *table) String() string {
	const head = "| | measured | target | met |\n|---|--:|---|---|\n"
	return head + strings.Join(t.rows, "") + "\n" + strings.Join(t.details, "")
}

// tally counts how often something happened.
type tally struct{ yes, all int }

func (t *tally) count(happened bool) {
	t.all++
	if happened {
		t.yes++
	}
}

// share is NaN if nothing was counted, which meets no target.
func (t tally) share() float64 { return float64(t.yes) / float64(t.all) }

func (t tally) String() string { return fmt.Sprintf("%d of %d", t.yes, t.all) }

// score is how one method did on benchmarks whose truth is known.
type score struct{ fooled, found tally }

func (s *score) add(readings map[string]reading) {
	for name, r := range readings {
		switch {
		case strings.Contains(name, "=same"):
			s.fooled.count(r.verdict.Differs())
		case strings.HasSuffix(name, "=planted"):
			s.found.count(r.verdict == stats.Worse)
		}
	}
}
