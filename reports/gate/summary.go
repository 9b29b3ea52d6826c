package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// findings are those of some comparisons.
type findings struct {
	// said holds those that a ruling mentions, by standing.
	said map[stats.Standing][]finding
	// cleared counts the cases that are so in every respect, and untouched those of them that were not timed.
	cleared, untouched int
	remedy             string
}

func (all *findings) has(standing stats.Standing) bool { return len(all.said[standing]) > 0 }

// add takes the findings of one comparison.
func (all *findings) add(found []finding) {
	cleared, doubted := map[string]bool{}, map[string]bool{}
	for _, f := range found {
		if f.text != "" || f.standing != stats.Cleared {
			all.said[f.standing] = append(all.said[f.standing], f)
		}
		if f.untouched {
			all.untouched++
		}
		all.remedy = cmp.Or(all.remedy, f.remedy)
		doubted[f.name] = doubted[f.name] || f.standing != stats.Cleared
		cleared[f.name] = !doubted[f.name]
	}
	for _, is := range cleared {
		if is {
			all.cleared++
		}
	}
}

func (all *findings) ruling(status Status) Ruling {
	r, isWhole := Ruling{Status: status}, true
	list := func(heading string, found []finding) string {
		for _, f := range found {
			r.Details = append(r.Details, heading+f.heading+f.text)
		}
		short, whole := shortList(found)
		if isWhole = isWhole && whole; short == "" {
			return ""
		}
		return heading + short
	}
	over := list("", all.said[stats.Over])
	doubts := list("Not cleared: ", slices.Concat(all.said[stats.Unjudged], all.said[stats.Uncleared]))
	notes := list("Note: ", all.said[stats.Cleared])
	var parts []string
	switch status {
	case Failed:
		parts = []string{"the gate failed: " + over, doubts}
	case Passed:
		parts = []string{"The gate passed", all.clearedText(), doubts, notes}
	case Undecided:
		parts = []string{"the gate cannot pass", all.clearedText(), doubts, all.remedyText()}
	}
	if r.Summary = results.JoinNonEmpty(". ", parts...) + "."; isWhole {
		r.Details = nil
	}
	return r
}

func (all *findings) clearedText() string {
	switch {
	case all.cleared == 0:
		return "No case was cleared"
	case all.untouched > 0:
		return fmt.Sprintf("Cleared: %s (%d untouched)", words.Count(all.cleared, "case"), all.untouched)
	default:
		return "Cleared: " + words.Count(all.cleared, "case")
	}
}

func (all *findings) remedyText() string {
	if all.remedy == "" {
		return ""
	}
	return "For an answer: " + all.remedy
}

// shortList joins as many findings as fit a line of a CI log, and counts the rest. It reports whether it has them all.
func shortList(found []finding) (list string, whole bool) {
	const room = 280
	for i, f := range found {
		text := strings.Join(strings.Fields(f.text), " ")
		if i == 0 || f.heading != found[i-1].heading {
			text = f.heading + text
		}
		runes := []rune(results.JoinNonEmpty("; ", list, text))
		if len(runes) <= room {
			list = string(runes)
			continue
		}
		if i == 0 {
			list = string(runes[:room]) + " […]"
		}
		if rest := len(found) - max(i, 1); rest > 0 {
			list += fmt.Sprintf("; and %d more", rest)
		}
		return list, false
	}
	return list, true
}
