package variants

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/source"
	"puzzlebench/variants/internal/queue"

	"github.com/dustin/go-humanize"
)

// Description is what a listing or a report needs to know of a puzzle.
type Description struct {
	Facts
	// Problem is what a run stores of it.
	Problem  results.Problem
	Variants []VariantDescription
	// Sources holds the files of the puzzle's package and of the queues, by their folders under this package.
	Sources map[string]fs.FS
}

// VariantDescription presents one variant, whether or not it is timed.
type VariantDescription struct {
	results.Variant
	Limit, Unavailable string
}

// Describe implements [Puzzle].
func (d *Definition[I]) Describe() Description {
	description := Description{
		Facts: d.Facts, Problem: d.problem(),
		Sources: map[string]fs.FS{d.Name: d.Sources, "internal/queue": queue.Files()},
	}
	helpers := helpersOf(d.Sources)
	for _, v := range d.Variants {
		// A missing file leaves the texts empty, which the tests reject.
		name := strings.ReplaceAll(v.Name, "-", "_") + ".go"
		file, _ := fs.ReadFile(d.Sources, name)
		described := results.Variant{Name: v.Name, Label: v.Label, Role: v.role(), Improves: v.Improves}
		described.Idea, described.Source = splitOpeningComment(string(file))
		described.Support = strings.TrimSpace(helpers.NeededBy(source.Parse(name, file)).String() + "\n\n" + v.Support)
		description.Variants = append(description.Variants, VariantDescription{described, d.limit(v), v.Unavailable})
		for _, timed := range v.timed() {
			described.Name, described.Label, described.Role = timed.Name, timed.Label, timed.Role
			description.Problem.Variants = append(description.Problem.Variants, described)
		}
	}
	return description
}

// problem lacks the variants.
func (d *Definition[I]) problem() results.Problem {
	p := results.Problem{
		Function: d.Function(), Title: d.Title, Summary: d.Summary, Baseline: d.Baseline, Comparisons: d.Comparisons,
		SizeKey: d.SizeKey, SizeLabel: d.SizeLabel, SizeIsExponent: d.SizeIsExponent, Element: d.Element,
	}
	if d.Elements != nil {
		p.Elements = map[int64]int64{}
		for _, size := range d.Sizes {
			p.Elements[size] = d.Elements(size)
		}
	}
	for _, w := range d.Workloads {
		p.Workloads = append(p.Workloads, results.Workload{Name: w.Name, Summary: w.Summary})
	}
	return p
}

func (v Variant[I]) role() Role { return cmp.Or(v.Role, Ranked) }

// timed lists the forms in which a variant is benchmarked.
func (v Variant[I]) timed() []results.Variant {
	switch v.Role {
	case CounterExample:
		return nil
	case Prepared:
		return []results.Variant{
			{Name: v.Name + "-build", Label: v.Label + ": build", Role: results.Setup},
			{Name: v.Name + "-query", Label: v.Label + ": one query", Role: results.Query},
		}
	default:
		return []results.Variant{{Name: v.Name, Label: v.Label, Role: v.role()}}
	}
}

func (d *Definition[I]) limit(v Variant[I]) string {
	limit := fmt.Sprintf("%s ≤ %s", d.SizeKey, humanize.Comma(v.MaxSize))
	if v.Limit != "" {
		limit += " and " + v.Limit
	}
	return limit
}

// splitOpeningComment returns a file's first comment as paragraphs, and the code after the package clause.
func splitOpeningComment(file string) (idea, code string) {
	comment, rest, _ := strings.Cut(file, "\npackage ")
	_, code, _ = strings.Cut(rest, "\n")
	var paragraphs []string
	for paragraph := range strings.SplitSeq(comment, "\n//\n") {
		paragraphs = append(paragraphs, strings.Join(strings.Fields(strings.ReplaceAll(paragraph, "//", "")), " "))
	}
	return strings.Join(paragraphs, "\n\n"), strings.TrimSpace(code)
}

// helpersOf returns the functions and types that a puzzle's variants may use. It leaves out the untimed counting,
// and the files of one architecture, which a variant names as its Support.
func helpersOf(sources fs.FS) (all source.Declarations) {
	names, _ := fs.Glob(sources, "*.go") // the pattern is valid
	for _, name := range names {
		text, _ := fs.ReadFile(sources, name)
		if name != "counts.go" && !strings.HasSuffix(name, "_test.go") && !bytes.HasPrefix(text, []byte("//go:build")) {
			all = append(all, source.Parse(name, text)...)
		}
	}
	return slices.DeleteFunc(all, func(d source.Declaration) bool {
		return d.Function == nil && !strings.HasPrefix(d.Code, "type ") || d.Name == "variant"
	})
}
