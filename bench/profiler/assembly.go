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

// chargeAddress charges the instruction at which a stack leaves the benchmark's own code.
func (d *digest) chargeAddress(frames []frame, seconds float64) {
	last := len(frames) - 1
	for last >= 0 && !d.isOwn(frames[last]) {
		last--
	}
	if last < 0 {
		return
	}
	d.sampledAt[frames[last].address] = place{path.Base(frames[last].Filename), frames[last].line}
	for last > 0 && frames[last].inlined {
		last--
	}
	holder := frames[last]
	if d.compiled[holder.Name] == nil {
		d.compiled[holder.Name] = map[uint64]float64{}
	}
	d.compiled[holder.Name][holder.address] += seconds
}

// addAssembly sets the instructions of the hottest functions beside the lines that they were compiled from.
func (d *digest) addAssembly(ctx context.Context) {
	const most, leastShare = 5, 0.05
	totals := map[string]float64{}
	for name, costs := range d.compiled {
		for _, seconds := range costs {
			totals[name] += seconds
		}
	}
	hottest := slices.SortedFunc(maps.Keys(totals),
		func(a, b string) int { return cmp.Or(cmp.Compare(totals[b], totals[a]), cmp.Compare(a, b)) })
	if len(hottest) == 0 {
		return
	}
	least := leastShare * totals[hottest[0]]
	hottest = slices.DeleteFunc(
		hottest[:min(len(hottest), most)],
		func(name string) bool { return totals[name] < least },
	)
	listings, err := build.Assembly(ctx, d.subject.Program.Binary, hottest)
	if err != nil {
		d.Remarks = append(d.Remarks, fmt.Sprintf("There is no assembly, since %.300s", err))
	}
	for _, name := range hottest {
		d.fileAssembly(name, listings[name])
	}
}

// fileAssembly sets a function's instructions under their lines, and counts those that it leaves out.
func (d *digest) fileAssembly(holder, listing string) {
	code, function := parseAssembly(listing, d.compiled[holder]), &results.Function{}
	if i := slices.IndexFunc(d.Functions, func(f results.Function) bool { return f.Name == holder }); i >= 0 {
		function = &d.Functions[i]
	}
	if len(code) == 0 {
		return
	}
	function.Assembly, function.Instructions = summarise(code)
	function.LeftOut = len(code)
	if own := d.own[holder]; own != nil && len(d.source(frame{Function: own.Function}).loops) > 0 {
		code = aroundCosts(code)
	}
	var before place // the latest listed line
	for i, in := range code {
		at := in.place
		if line, _ := d.lineAt(at, holder); line != nil {
			before = at
		} else {
			at, in.From = cmp.Or(d.callerOf(code, i, holder), before), fmt.Sprint(at.file, ":", at.line)
		}
		if line, owner := d.lineAt(at, holder); line != nil {
			if owner != holder {
				in.In = results.ShortName(holder)
			}
			line.Assembly = append(line.Assembly, in.Instruction)
			function.LeftOut--
		}
	}
}

// aroundCosts keeps the stretch of code that was seen to run. A benchmark's loop is compiled twice, and runs once.
func aroundCosts(code []instruction) []instruction {
	const margin = 4
	first := slices.IndexFunc(code, func(in instruction) bool { return in.Seconds > 0 })
	last := len(code) - 1
	for first >= 0 && code[last].Seconds == 0 {
		last--
	}
	return code[max(first-margin, 0):min(last+1+margin, len(code))]
}

// callerOf finds the line that an instruction of unlisted code was inlined into. A disassembly does not say,
// so it goes by the nearest sample in the same stretch of such code.
func (d *digest) callerOf(code []instruction, i int, holder string) (caller place) {
	isUnlisted := func(in instruction) bool { line, _ := d.lineAt(in.place, holder); return line == nil }
	nearest := len(code)
	for _, step := range []int{-1, 1} {
		for j := i; j >= 0 && j < len(code) && isUnlisted(code[j]); j += step {
			if distance := (j - i) * step; code[j].sampled != 0 && distance < nearest {
				caller, nearest = d.sampledAt[code[j].sampled], distance
			}
		}
	}
	return caller
}

// lineAt finds a listed line and its function. A function literal shares lines with the function around it,
// so the one that was charged for the line comes first, and then the holder of the code.
func (d *digest) lineAt(at place, holder string) (line *results.Line, function string) {
	for _, f := range d.Functions {
		i := at.line - f.Lines[0].Number
		if f.File != at.file || i < 0 || i >= len(f.Lines) {
			continue
		}
		if other := &f.Lines[i]; line == nil || other.Seconds > line.Seconds ||
			other.Seconds == line.Seconds && f.Name == holder {
			line, function = other, f.Name
		}
	}
	return line, function
}

type instruction struct {
	results.Instruction
	place
	// sampled is an address within it at which a sample fell, or 0.
	sampled uint64
}

var (
	address = regexp.MustCompile(`0x[0-9a-f]{6,}`)
	// Data is reached by its distance from the code, or from a page.
	distance = regexp.MustCompile(`-?0x[0-9a-f]+\(IP\)|[\w./:*]+[+-]\d+\(SB\)|ADRP -?\d+\(PC\)`)
)

// parseAssembly leaves out the encodings and the driver's code, and counts addresses from the function's start.
func parseAssembly(listing string, costs map[uint64]float64) (code []instruction) {
	var start uint64
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line)
		if len(fields) < 4 {
			continue
		}
		at, _ := strconv.ParseUint(fields[1], 0, 64)
		if start = cmp.Or(start, at); strings.HasPrefix(fields[0], build.DriverFolder) {
			continue
		}
		in := instruction{Instruction: results.Instruction{Offset: int(at - start)}}
		text := results.Unescaped(strings.Join(fields[3:], " "))
		in.Text = address.ReplaceAllStringFunc(text, func(number string) string {
			if target, _ := strconv.ParseUint(number, 0, 64); fields[3][0] == 'J' && target >= start {
				return fmt.Sprintf("+%d", target-start)
			}
			return number
		})
		file, number, _ := strings.Cut(fields[0], ":")
		in.file = file
		in.line, _ = strconv.Atoi(number)
		for i := range uint64(len(fields[2]) / 2) { // a call is sampled at its last byte
			if seconds := costs[at+i]; seconds > 0 {
				in.Seconds, in.sampled = in.Seconds+seconds, at+i
			}
		}
		code = append(code, in)
	}
	return code
}

// summarise returns the code as text, and a fingerprint that does not depend on where the linker put anything.
func summarise(code []instruction) (text, fingerprint string) {
	var lines []string
	for _, in := range code {
		lines = append(lines, in.Text)
	}
	text = strings.Join(lines, "\n")
	return text, results.Fingerprint([]byte(distance.ReplaceAllString(text, "data")))
}
