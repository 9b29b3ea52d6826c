package variants

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"puzzlebench/bench/results/source"
	"puzzlebench/variants/internal/queue"

	"github.com/dustin/go-humanize"
)

// Description is what a listing or a report needs to know of a puzzle.
type Description struct {
	Facts
	Variants  []VariantDescription
	Workloads []WorkloadDescription
	// Sources holds the files of the puzzle's package and of the queues, by the name of their folder.
	Sources map[string]fs.FS
}

// VariantDescription presents one variant.
type VariantDescription struct {
	Name, Label string
	Role        Role
	Limit       string
	Unavailable string
	Idea        string // the comment that opens its file
	Source      string // the rest of the file
	// Support is the code from other files that it needs.
	Support  string
	Improves string
	// Timed lists the names under which it is benchmarked.
	Timed []Timed
}

// Timed is one benchmarked form of a variant.
type Timed struct {
	Name, Label string
	Role        Role
}

// WorkloadDescription presents one workload.
type WorkloadDescription struct{ Name, Summary string }

// Describe implements [Puzzle].
func (d *Definition[I]) Describe() Description {
	description := Description{Facts: d.Facts, Sources: map[string]fs.FS{d.Name: d.Sources, "queue": queue.Files()}}
	helpers := helpersOf(d.Sources)
	for _, v := range d.Variants {
		// A missing file leaves the texts empty, which the tests reject.
		name := strings.ReplaceAll(v.Name, "-", "_") + ".go"
		file, _ := fs.ReadFile(d.Sources, name)
		idea, code := splitOpeningComment(string(file))
		needed := helpers.NeededBy(source.Parse(name, file))
		description.Variants = append(description.Variants, VariantDescription{
			Name:        v.Name,
			Label:       v.Label,
			Role:        v.role(),
			Limit:       d.limit(v),
			Unavailable: v.Unavailable,
			Idea:        idea,
			Source:      code,
			Support:     strings.TrimSpace(needed.String() + "\n\n" + v.Support),
			Improves:    v.Improves,
			Timed:       v.timed(),
		})
	}
	for _, w := range d.Workloads {
		description.Workloads = append(description.Workloads, WorkloadDescription{w.Name, w.Summary})
	}
	return description
}

func (v Variant[I]) role() Role { return cmp.Or(v.Role, Ranked) }

func (v Variant[I]) timed() []Timed {
	switch v.Role {
	case CounterExample:
		return nil
	case Prepared:
		return []Timed{
			{v.Name + "-build", v.Label + ": build", Build},
			{v.Name + "-query", v.Label + ": one query", Query},
		}
	default:
		return []Timed{{v.Name, v.Label, v.role()}}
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
