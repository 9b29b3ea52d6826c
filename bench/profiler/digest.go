package profiler

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
)

// frame is one call in a stack.
type frame struct {
	*profile.Function
	line int
	// inlined is set if it has no code of its own, but is part of its caller's.
	inlined bool
	address uint64
}

// framesOf returns a sample's calls, outermost first.
func framesOf(sample *profile.Sample) (frames []frame) {
	for _, location := range sample.Location {
		for i, line := range location.Line {
			frames = append(frames, frame{line.Function, int(line.Line), i < len(location.Line)-1, location.Address})
		}
	}
	slices.Reverse(frames)
	// Being stopped by the scheduler is no work of the function that was stopped.
	return slices.DeleteFunc(frames, func(f frame) bool { return strings.HasPrefix(f.Name, "runtime.asyncPreempt") })
}

func namesOf(frames []frame) (names []string) {
	for _, f := range frames {
		names = append(names, f.Name)
	}
	return names
}

func packageOf(function string) string {
	function, _, _ = strings.Cut(function, "[")
	slash := strings.LastIndexByte(function, '/') + 1
	name, _, _ := strings.Cut(function[slash:], ".")
	return strings.TrimSuffix(results.Unescaped(function[:slash]+name), "_test")
}

// digest turns a subject's raw profiles into a [results.Profile].
type digest struct {
	*results.Profile
	subject Subject
	goroot  string
	sources map[string]*source
	own     map[string]*function
	// loop is the kind of the timed loop, if that was found.
	loop loopKind
	// compiled has the time at each address of the functions that have code of their own.
	compiled map[string]map[uint64]float64
	// sampledAt has the innermost line of the benchmark's own code at each of those addresses.
	sampledAt map[uint64]place
}

type function struct {
	*profile.Function
	lines map[int]*results.Line
	// calls holds, by line, the functions that were seen to be called from it.
	calls map[int]map[string]*profile.Function
}

func newDigest(s Subject, cpu *profile.Profile) *digest {
	d := &digest{
		Profile:   &results.Profile{Key: s.Key},
		subject:   s,
		sources:   map[string]*source{},
		own:       map[string]*function{},
		compiled:  map[string]map[uint64]float64{},
		sampledAt: map[uint64]place{},
	}
	for _, f := range cpu.Function {
		for _, known := range []string{"/src/runtime/", "/src/testing/"} {
			if root, _, found := strings.Cut(f.Filename, known); found && packageOf(f.Name) == path.Base(known) {
				d.goroot = root + "/src/"
			}
		}
	}
	for _, sample := range cpu.Sample {
		for _, f := range framesOf(sample) {
			if s.TimedIn == "" && d.isOwn(f) {
				d.loop = cmp.Or(d.loop, d.source(f).loopAt(f.line))
			}
		}
	}
	return d
}

// isOwn tells the benchmark's code and its dependencies from the runtime and the standard library.
func (d *digest) isOwn(f frame) bool {
	pkg := packageOf(f.Name)
	root, _, _ := strings.Cut(pkg, "/")
	switch {
	case isDriver(f), strings.HasPrefix(f.Filename, "<"), pkg == "runtime":
		return false
	case pkg == d.subject.Package, pkg == "main":
		return true
	case d.goroot != "":
		return !strings.HasPrefix(f.Filename, d.goroot)
	default: // built with -trimpath
		return strings.Contains(root, ".") || strings.HasPrefix(d.subject.Package+"/", root+"/")
	}
}

func isDriver(f frame) bool {
	pkg := packageOf(f.Name)
	return strings.Contains(pkg, build.DriverFolder) || strings.HasSuffix(pkg, "puzzlebench/bench/driver")
}

func (d *digest) source(f frame) *source {
	if d.sources[f.Filename] == nil {
		d.sources[f.Filename] = readSource(d.subject.Locate(f.Filename), d.subject.Source)
	}
	return d.sources[f.Filename]
}

// timedPart returns the calls of a stack from the timed loop inward, or nil if it is not timed work.
func (d *digest) timedPart(frames []frame) []frame {
	// A check calls variants as the loop does, and the runtime records one allocation after its profile was stopped.
	if slices.ContainsFunc(frames, func(f frame) bool { return isDriver(f) && strings.HasSuffix(f.Name, ".check") }) {
		return nil
	}
	if d.subject.TimedIn != "" {
		at := slices.IndexFunc(frames, func(f frame) bool { return strings.Contains(f.Name, d.subject.TimedIn) })
		if at >= 0 {
			return frames[min(at+1, len(frames)-1):]
		}
	}
	for _, f := range frames {
		if isDriver(f) || d.isOwn(f) && within(d.source(f).paused, f.line) {
			return nil
		}
	}
	i := slices.IndexFunc(frames, func(f frame) bool { return d.isOwn(f) && within(d.source(f).loops, f.line) })
	if i >= 0 && d.subject.TimedIn == "" {
		return frames[i:]
	}
	has := func(name string) bool {
		return slices.ContainsFunc(frames, func(f frame) bool { return f.Name == name })
	}
	// Where the timed loop is known, whatever else the benchmark's goroutine does is set-up.
	isKnown := d.loop != noLoop || d.subject.TimedIn != ""
	if has("runtime.main") || has("testing.(*B).Run") || has("testing.(*B).runN") && isKnown {
		return nil
	}
	// Any other goroutine has no sign of the loop, and is taken to work for it, unless it is the runtime's or ours.
	if first := slices.IndexFunc(frames, d.isOwn); first >= 0 {
		return frames[first:]
	}
	if len(frames) == 0 || bystander.MatchString(frames[0].Name) || has("runtime/pprof.profileWriter") {
		return nil
	}
	return frames
}

// bystander matches the outermost call of a stack that does no work for the benchmark.
var bystander = regexp.MustCompile(`^(runtime|testing|internal/|[^.]*$)`)

// withCallers gives a stack that the profiler cut short the outer calls of a whole one that enters the same function.
func withCallers(cut []string, whole [][]string) []string {
	for _, names := range whole {
		if i := slices.Index(names, cut[0]); i >= 0 {
			return slices.Concat(names[:i], cut)
		}
	}
	return cut
}

// lineOf returns the innermost line of the benchmark's own code, and notes the calls that lead to it.
func (d *digest) lineOf(frames []frame) *results.Line {
	line := &results.Line{}
	for i, f := range frames {
		if !d.isOwn(f) {
			continue
		}
		own := d.own[f.Name]
		if own == nil {
			own = &function{f.Function, map[int]*results.Line{}, map[int]map[string]*profile.Function{}}
			d.own[f.Name] = own
		}
		if own.lines[f.line] == nil {
			own.lines[f.line], own.calls[f.line] = &results.Line{Number: f.line}, map[string]*profile.Function{}
		}
		line = own.lines[f.line]
		if i+1 < len(frames) && !frames[i+1].inlined && d.isOwn(frames[i+1]) {
			own.calls[f.line][frames[i+1].Name] = frames[i+1].Function
		}
	}
	return line
}

// addTime returns the number of samples that were timed work.
func (d *digest) addTime(cpu *profile.Profile, calls float64) (samples int64) {
	var nanoseconds int64
	for _, sample := range cpu.Sample {
		nanoseconds += sample.Value[1]
	}
	d.Sample = float64(nanoseconds) / float64(max(sampleCount(cpu), 1)) / 1e9 / calls
	const deepest = 60 // the runtime keeps the innermost 64 calls, and some of them may be its own
	stacks, whole := map[string]*results.Stack{}, [][]string{}
	byDepth := slices.SortedStableFunc(slices.Values(cpu.Sample),
		func(a, b *profile.Sample) int { return len(framesOf(a)) - len(framesOf(b)) })
	for _, sample := range byDepth {
		frames, seconds := framesOf(sample), float64(sample.Value[0])*d.Sample
		own := len(frames) > 0 && d.isOwn(frames[len(frames)-1])
		work, timed := results.WorkOf(namesOf(frames), own), d.timedPart(frames)
		if timed == nil {
			if slices.ContainsFunc(frames, d.isOwn) {
				d.SetUp += seconds
			} else if work == results.Collection {
				d.Collector += seconds
			}
			continue
		}
		samples += sample.Value[0]
		d.lineOf(timed).Seconds += seconds
		d.chargeAddress(frames, seconds)
		names := namesOf(timed)
		if len(frames) < deepest {
			whole = append(whole, names)
		} else {
			names = withCallers(names, whole)
		}
		names = slices.Compact(slices.Clone(names)) // a function that calls itself is one frame
		id := strings.Join(names, "\n")
		stacks[id] = cmp.Or(stacks[id], &results.Stack{Frames: names, Work: work})
		stacks[id].Seconds += seconds
	}
	for _, id := range slices.Sorted(maps.Keys(stacks)) {
		d.Stacks = append(d.Stacks, *stacks[id])
	}
	return samples
}

// addBytes shares out what a call allocates, as package testing counted it, by where the profile saw allocations.
// It also drops from the profile what the timed loop did not allocate.
func (d *digest) addBytes(allocations *profile.Profile, perCall float64) {
	column := slices.IndexFunc(allocations.SampleType,
		func(t *profile.ValueType) bool { return t.Type == "alloc_space" })
	allocations.Sample = slices.DeleteFunc(allocations.Sample, func(sample *profile.Sample) bool {
		return perCall == 0 || sample.Value[column] == 0 || d.timedPart(framesOf(sample)) == nil
	})
	var total int64
	for _, sample := range allocations.Sample {
		total += sample.Value[column]
	}
	for _, sample := range allocations.Sample {
		d.lineOf(d.timedPart(framesOf(sample))).Bytes += perCall * float64(sample.Value[column]) / float64(total)
	}
}

// spellAsInTheSource undoes the linker's escapes, once nothing more is looked up by a symbol's name.
func (d *digest) spellAsInTheSource() {
	for _, stack := range d.Stacks {
		for i, name := range stack.Frames {
			stack.Frames[i] = results.Unescaped(name)
		}
	}
	for i, f := range d.Functions {
		d.Functions[i].Name = results.Unescaped(f.Name)
	}
}
