package profiler

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
)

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
func key(file string, line int) place {
	folder, _, _ := strings.Cut(path.Base(path.Dir(file)), "@")
	return place{path.Join(folder, path.Base(file)), line}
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
	decisions := map[place][]build.Decision{}
	for _, decision := range all {
		at := key(decision.File, decision.Line)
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
		for _, decision := range decisions[key(f.Filename, number)] {
			if decision.Code == "isInBounds" || decision.Code == "isSliceInBounds" {
				note(results.BoundsCheck, "")
			} else if what, escapes := strings.CutSuffix(decision.Message, " escapes to heap"); escapes && !isConstant(what) {
				note(results.Escapes, what)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(f.calls[number])) {
			callee, why := f.calls[number][name], ""
			for _, decision := range decisions[key(callee.Filename, int(callee.StartLine))] {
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

func (d *digest) addAssembly(ctx context.Context) {
	const most, leastShare = 5, 0.05
	hottest := slices.SortedFunc(maps.Keys(d.compiled),
		func(a, b string) int { return cmp.Or(cmp.Compare(d.compiled[b], d.compiled[a]), cmp.Compare(a, b)) })
	if len(hottest) == 0 {
		return
	}
	least := leastShare * d.compiled[hottest[0]]
	hottest = slices.DeleteFunc(hottest[:min(len(hottest), most)],
		func(name string) bool { return d.compiled[name] < least })
	listings, err := build.Assembly(ctx, d.subject.Program.Binary, hottest)
	if err != nil {
		d.Remarks = append(d.Remarks, fmt.Sprintf("There is no assembly, since %.300s", err))
	}
	for i, f := range d.Functions {
		if listing := listings[f.Name]; listing != "" {
			d.Functions[i].Assembly, d.Functions[i].Instructions = tidyAssembly(listing)
		}
	}
}

var (
	address = regexp.MustCompile(`0x[0-9a-f]{6,}`)
	// Data is reached by its distance from the code, or from a page.
	distance = regexp.MustCompile(`-?0x[0-9a-f]+\(IP\)|[\w./:*]+[+-]\d+\(SB\)|ADRP -?\d+\(PC\)`)
)

// tidyAssembly leaves out the encodings and counts addresses from the function's start.
// It also returns a fingerprint of the instructions that does not depend on where the linker put anything.
func tidyAssembly(listing string) (text, fingerprint string) {
	var start uint64
	var instructions []byte
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line)
		if len(fields) < 4 {
			continue
		}
		at, _ := strconv.ParseUint(fields[1], 0, 64)
		start = cmp.Or(start, at)
		instruction := address.ReplaceAllStringFunc(strings.Join(fields[3:], " "), func(number string) string {
			if target, _ := strconv.ParseUint(number, 0, 64); fields[3][0] == 'J' && target >= start {
				return fmt.Sprintf("+%d", target-start)
			}
			return number
		})
		text += fmt.Sprintf("%-24s +%-5d %s\n", fields[0], at-start, instruction)
		instructions = append(instructions, distance.ReplaceAllString(instruction, "data")+"\n"...)
	}
	return text, results.Fingerprint(instructions)
}
