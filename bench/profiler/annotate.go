package profiler

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
)

const escapesToHeap = " escapes to heap"

type place struct {
	file string
	line int
}

// annotate lists the functions, hottest first, with their source and the compiler's decisions.
func (d *digest) annotate(ctx context.Context, withAssembly bool) error {
	decisions := d.decisions(ctx)
	for _, name := range slices.Sorted(maps.Keys(d.own)) {
		d.Functions = append(d.Functions, d.listing(d.own[name], decisions))
	}
	slices.SortStableFunc(d.Functions, func(a, b results.Function) int {
		x, _ := a.Cost()
		y, _ := b.Cost()
		return cmp.Compare(y, x)
	})
	if withAssembly && d.Compiled {
		d.addAssembly(ctx)
	}
	return ctx.Err()
}

// key names a file alike with -trimpath and without.
func (d *digest) key(at build.Place) place {
	real := filepath.ToSlash(d.subject.Locate(at.File))
	return place{path.Join(path.Base(path.Dir(real)), path.Base(real)), at.Line}
}

func (d *digest) decisions(ctx context.Context) map[place][]build.Decision {
	const needsGo = "The compiler's notes and the assembly need Go, and the source that this program was built from."
	packages := []string{d.subject.Package}
	for name := range d.own {
		if pkg := packageOf(name); pkg != "main" {
			packages = append(packages, pkg)
		}
	}
	if d.subject.Decisions == nil {
		d.Remarks = append(d.Remarks, needsGo)
		return nil
	}
	all, err := d.subject.Decisions(ctx, slices.Compact(slices.Sorted(slices.Values(packages))))
	if d.Compiled = err == nil; err != nil {
		d.Remarks = append(d.Remarks, fmt.Sprintf("There are no notes of the compiler's, since %.300s", err))
	}
	decisions, files := map[place][]build.Decision{}, map[string]bool{}
	for _, f := range d.own {
		files[d.key(build.Place{File: f.Filename}).file] = true
	}
	for _, decision := range all {
		// What happens in an inlined call is told once, at the innermost line that the user can read.
		at, inLibrary := d.key(decision.Places[0]), false
		for i, inner := range decision.Places {
			if files[d.key(inner).file] {
				at, inLibrary = d.key(inner), i < len(decision.Places)-1
			}
		}
		if what, escapes := strings.CutSuffix(decision.Message, escapesToHeap); escapes && !isConstant(what) &&
			(inLibrary || strings.HasPrefix(what, "~") || strings.Contains(what, "autotmp")) {
			decision.Message = "a value made by this call" + escapesToHeap
		}
		decisions[at] = append(decisions[at], decision)
	}
	return decisions
}

func (d *digest) listing(f *function, decisions map[place][]build.Decision) results.Function {
	text := d.source(frame{Function: f.Function})
	listing := results.Function{Name: f.Name, File: path.Base(f.Filename)}
	extent := text.extent(int(f.StartLine), slices.Collect(maps.Keys(f.lines)))
	for number := extent.from; number <= extent.to; number++ {
		line := *cmp.Or(f.lines[number], &results.Line{Number: number})
		if number >= 1 && number <= len(text.lines) {
			line.Text = results.Printable(text.lines[number-1])
		}
		note := func(kind results.NoteKind, text string) {
			if added := (results.Note{Kind: kind, Text: text}); !slices.Contains(line.Notes, added) {
				line.Notes = append(line.Notes, added)
			}
		}
		for _, decision := range decisions[d.key(build.Place{File: f.Filename, Line: number})] {
			if decision.Code == "isInBounds" || decision.Code == "isSliceInBounds" {
				note(results.BoundsCheck, "")
			} else if what, escapes := strings.CutSuffix(decision.Message, escapesToHeap); escapes &&
				!isConstant(what) {
				note(results.Escapes, what)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(f.calls[number])) {
			callee, why := f.calls[number][name], ""
			for _, decision := range decisions[d.key(build.Place{File: callee.Filename, Line: int(callee.StartLine)})] {
				if decision.Code == "cannotInlineFunction" {
					why = ": " + decision.Message
				}
			}
			note(results.NotInlined, results.ShortName(name)+why)
		}
		listing.Lines = append(listing.Lines, line)
	}
	return listing
}

// isConstant tells a value that the compiler says escapes, though it needs no allocation, such as a panic's message.
func isConstant(expression string) bool {
	return strings.HasPrefix(expression, `"`) && strings.HasSuffix(expression, `"`)
}
