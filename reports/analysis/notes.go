package analysis

import (
	"fmt"
	"slices"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// notes says what a reader must know of how the inputs were treated.
func (r *Report) notes() []string {
	var notes []string
	names := naming.ShortNames(r.Files)
	for i, file := range r.Files {
		prefix := ""
		if len(r.Files) > 1 {
			prefix = names[i] + ": "
		}
		if file.Run != nil && file.Run.Quick {
			notes = append(notes, prefix+"This is a preview, with fewer sizes and rounds than a full run.")
		}
		skipped := slices.DeleteFunc(slices.Clone(file.Cells),
			func(c *results.Cell) bool { return c.Outcome.Cause() != results.OverBudget })
		if len(skipped) > 0 {
			notes = append(
				notes,
				fmt.Sprintf(
					"%s%d of %d cases did not fit the time budget; --resume with a larger --budget measures more, "+
						"and --bench chooses which.",
					prefix,
					len(skipped),
					len(file.Cells),
				),
			)
		}
		if HasBuilds(file) {
			notes = append(notes, BuildNotes(file.Run)...)
		}
		if note := longRunNote(file); note != "" {
			notes = append(notes, prefix+note)
		}
		if noise := TypicalNoise(file).String(); noise != "" {
			notes = append(notes, prefix+noise)
		}
	}
	if _, changed := r.commitLadders(); changed > mostCommitLadders {
		notes = append(
			notes,
			fmt.Sprintf("%d cases changed in the range; the %d that changed most are shown commit by commit.",
				changed, mostCommitLadders),
		)
	}
	points := r.Points()
	few, unpaired := 0, false
	for _, p := range points {
		if !p.Values[p.Cell.Samples[0].Unit].Bounded() {
			few++
		}
		if base := p.Series.Group.Baseline; base != nil && base != p.Series && base.At(p.Size) != nil {
			unpaired = unpaired || len(p.Cell.Samples[0].Rounds) == 0 || base.At(p.Size).File != p.File ||
				HasBuilds(p.File)
		}
	}
	if unpaired {
		notes = append(
			notes,
			"Samples that were not taken in paired rounds are compared unpaired, "+
				"so drift between them can pass for a difference.",
		)
	}
	if few > 0 {
		notes = append(
			notes,
			fmt.Sprintf(
				"No interval can be given for %s of %s: that takes %d samples (--rounds %[3]d, "+
					"or go test -count=%[3]d).",
				words.Exact(float64(few)),
				words.Count(len(points), "case"),
				stats.FewestSamples,
			),
		)
	}
	return append(notes, r.choices()...)
}

// choices says which parts of the names were taken for size and variant, in a few lines however many groups there are.
func (r *Report) choices() []string {
	const mostLines = 3
	var order []string
	groups := map[string][]*Group{}
	for _, g := range r.Groups {
		if g.Problem != nil || g.Aside {
			continue
		}
		choice := "no size"
		if g.SizeKey != "" {
			choice = "size from " + describeKey(g.SizeKey) + " (--x " + g.SizeKey + ")"
		}
		if g.Guessed && len(g.Series) > 1 {
			choice += "; the variant is only a guess, so nothing is ranked (" + g.Confirmation() + " confirms it)"
		} else {
			choice += "; variant from " + describeKey(g.SeriesKey) + " (" + g.Confirmation() + ")"
		}
		if g.Guessed && r.isInSeveralPackages(g) {
			choice += "; --series pkg compares the packages"
		}
		if groups[choice] == nil {
			order = append(order, choice)
		}
		groups[choice] = append(groups[choice], g)
	}
	slices.SortStableFunc(order, func(a, b string) int { return len(groups[b]) - len(groups[a]) })
	var lines []string
	for _, choice := range order[:min(len(order), mostLines)] {
		var names, baselines []string
		for _, g := range groups[choice] {
			names = append(names, g.Name)
			if g.Baseline != nil && len(g.Series) > 1 {
				baselines = append(baselines, g.Baseline.Name)
			}
		}
		baselines = slices.Compact(baselines)
		if len(baselines) == 1 {
			choice += "; baseline " + words.Name(baselines[0])
		}
		lines = append(lines, fmt.Sprintf("Read %s with %s.", words.List(names), choice))
	}
	if len(order) > mostLines {
		lines[mostLines-1] += " summary.csv shows how the rest were read."
	}
	return lines
}

func (r *Report) isInSeveralPackages(g *Group) bool {
	own := slices.Concat(g.Series[0].Points, g.Series[0].Missing)[0].Cell
	return slices.ContainsFunc(r.byName[own.Name], func(p *Point) bool { return p.Cell.Config.Pkg != own.Config.Pkg })
}

func describeKey(key string) string {
	switch {
	case key == "func":
		return "the function's name"
	case key == "pkg":
		return "package"
	case key == "file":
		return "the file or its configuration"
	case isPosition(key):
		return "segment " + key + " of the name"
	default:
		return "the key " + key
	}
}

// Machines names where the points were measured, and with which Go.
func Machines(points []*Point) string {
	var machines []string
	var last results.Config
	for i, p := range points {
		if config := p.Cell.Config; i == 0 || config != last {
			if machine := config.String(); !slices.Contains(machines, machine) {
				machines = append(machines, machine)
			}
			last = config
		}
	}
	return strings.Join(machines, "; ")
}
