package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// Causes is the profile of one case, or those of a pair: the old side, and then the new.
type Causes []*results.Profile

// Part is a kind of work or a function, and its cost on each side.
type Part struct {
	Name    string
	Seconds [2]float64
	Bytes   [2]float64
}

// Total is the time of all of a profile's lines.
func Total(p *results.Profile) (seconds float64) {
	for _, stack := range p.Stacks {
		seconds += stack.Seconds
	}
	return seconds
}

// Failure says why a case has no profile, or is "" if it has one.
func Failure(p *results.Profile) string {
	if p.Failure == "" {
		return ""
	}
	return "There is no profile of " + p.Failure + "."
}

// Sides names the profiles by what tells them apart.
func (c Causes) Sides() (names []string) {
	for _, p := range c {
		name := p.Name
		if len(c) == 2 && c[0].Name == c[1].Name {
			name = cmp.Or(p.Build, p.Name)
		} else if len(c) == 2 {
			name = differingPart(p.Name, c[0].Name, c[1].Name)
		}
		names = append(names, name)
	}
	return names
}

// Title names the case, or both, and the builds.
func (c Causes) Title() string {
	var names, builds []string
	for _, p := range c {
		names, builds = append(names, p.Name), append(builds, p.Build)
	}
	title := strings.Join(slices.Compact(names), " and ")
	return strings.TrimSuffix(title+" in "+strings.Join(slices.Compact(builds), " and "), " in ")
}

func differingPart(name, a, b string) string {
	others := [2][]string{strings.Split(a, "/"), strings.Split(b, "/")}
	own := slices.DeleteFunc(strings.Split(name, "/"),
		func(s string) bool { return slices.Contains(others[0], s) && slices.Contains(others[1], s) })
	if len(own) == 1 {
		return own[0][strings.IndexByte(own[0], '=')+1:]
	}
	return cmp.Or(strings.Join(own, "/"), name)
}

func (c Causes) gather(each func(p *results.Profile, add func(name string, seconds, bytes float64))) []Part {
	parts := map[string]Part{}
	for side, p := range c {
		each(p, func(name string, seconds, bytes float64) {
			part := parts[name]
			part.Name = name
			part.Seconds[side] += seconds
			part.Bytes[side] += bytes
			parts[name] = part
		})
	}
	return slices.SortedFunc(maps.Values(parts), func(a, b Part) int {
		return cmp.Or(cmp.Compare(max(b.Seconds[0], b.Seconds[1]), max(a.Seconds[0], a.Seconds[1])),
			cmp.Compare(a.Name, b.Name))
	})
}

// Kinds splits the time by kind of work, largest first.
func (c Causes) Kinds() []Part {
	return c.gather(func(p *results.Profile, add func(string, float64, float64)) {
		for _, stack := range p.Stacks {
			add(string(stack.Work), stack.Seconds, 0)
		}
	})
}

// Functions splits the time and the bytes among the benchmark's own functions, largest first.
func (c Causes) Functions() []Part {
	return c.gather(func(p *results.Profile, add func(string, float64, float64)) {
		for _, f := range p.Functions {
			seconds, bytes := f.Cost()
			add(results.ShortName(f.Name), seconds, bytes)
		}
	})
}

// Differs reports whether a pair's two times are further apart than the
// profiler's sampling and the machine's noise explain.
func (c Causes) Differs(seconds [2]float64) bool {
	const deviations, machineNoise = 3, 0.05
	// A count of samples varies by its square root.
	sampling := math.Sqrt(seconds[0]*c[0].Sample + seconds[1]*c[1].Sample + c[0].Sample*c[1].Sample)
	return math.Abs(seconds[1]-seconds[0]) > deviations*sampling+machineNoise*max(seconds[0], seconds[1])
}

var workInSentence = map[results.Work]string{
	results.MapWork:      "map operations",
	results.OwnCode:      "its own code",
	results.Allocation:   "the allocator",
	results.Collection:   "garbage collection",
	results.Copying:      "copying memory",
	results.StackGrowth:  "growing the stack",
	results.OtherRuntime: "other work of the runtime",
	results.Library:      "the standard library",
}

// WorkText names a kind of work in a sentence.
func WorkText(kind string) string { return cmp.Or(workInSentence[results.Work(kind)], kind) }

// Seconds writes a time from a profile, with the two digits that its samples support.
func Seconds(seconds float64) string { return words.Quantity(seconds, results.TimeUnit, 2) }

// Headline says where the time goes or, for a pair, where the difference lies if the samples show that.
func (c Causes) Headline() string {
	// The place must hold most of the difference, and not so much more that other places must have gone the other way.
	const leastShare, mostShare, leastChange = 0.5, 1.3, 0.03
	kinds, functions := c.Kinds(), c.Functions()
	if len(c) == 1 {
		top, place := kinds[0], WorkText(kinds[0].Name)
		if top.Name == string(results.OwnCode) && len(functions) > 0 {
			top, place = functions[0], linesOf(functions[0].Name)
		}
		return fmt.Sprintf(
			"%s of a call's %s of CPU time are in %s", Seconds(top.Seconds[0]), Seconds(Total(c[0])), place,
		)
	}
	sides, change := c.Sides(), Total(c[1])-Total(c[0])
	onTheClock := c[1].Seconds - c[0].Seconds
	times := fmt.Sprintf("%s takes %s a call on the clock, and %s %s",
		sides[0], Seconds(c[0].Seconds), sides[1], Seconds(c[1].Seconds))
	if math.Abs(onTheClock) < leastChange*c[0].Seconds || change*onTheClock <= 0 {
		return times + "; the profiles show no difference to explain"
	}
	for i := range kinds {
		kinds[i].Name = WorkText(kinds[i].Name)
	}
	kinds = slices.DeleteFunc(kinds, func(p Part) bool { return p.Name == WorkText(string(results.OwnCode)) })
	for i := range functions {
		functions[i].Name = linesOf(functions[i].Name)
	}
	// A kind of work that many functions share says less than the function that caused it.
	isVague := func(p Part) bool { return p.Name == WorkText(string(results.Library)) }
	for _, part := range slices.Concat(slices.DeleteFunc(slices.Clone(kinds), isVague), functions, kinds) {
		own := part.Seconds[1] - part.Seconds[0]
		if share := own / change; share >= leastShare && share <= mostShare && c.Differs(part.Seconds) {
			direction := "added"
			if change < 0 {
				direction = "saved"
			}
			if share >= 1 || Seconds(own) == Seconds(change) {
				return fmt.Sprintf(
					"All of the %s of CPU time %s were in %s", Seconds(math.Abs(change)), direction, part.Name,
				)
			}
			return fmt.Sprintf("%s of the %s of CPU time %s were in %s",
				Seconds(math.Abs(own)), Seconds(math.Abs(change)), direction, part.Name)
		}
	}
	return times + "; no one function or kind of work accounts for most of that"
}

// linesOf tells a function's own time from its time in a flame graph, which includes the other functions that it calls.
func linesOf(function string) string { return "the lines of " + function }

// Findings are the sentences that follow the headline.
func (c Causes) Findings() (sentences []string) {
	const agreement = 0.15
	for i, p := range c {
		text := fmt.Sprintf("%s: a call takes %s on the clock, and its lines add up to %s of CPU time.",
			c.Sides()[i], Seconds(p.Seconds), Seconds(Total(p)))
		switch ratio := Total(p) / p.Seconds; {
		case ratio > 1+agreement:
			text += " That is more, as it is when several cores work at once."
		case ratio < 1-agreement:
			text += " The rest is waiting, as for a lock, the network, the collector or a free core."
		}
		if p.Collector > agreement/3*p.Seconds {
			text += " The collector's own threads use " + Seconds(p.Collector) + " more."
		}
		if p.SetUp > agreement/3*p.Seconds {
			text += " Set-up outside the timed loop is left out."
		}
		sentences = append(sentences, text)
	}
	if len(c) == 2 {
		sentences = slices.Concat(sentences, c.changedNotes(), c.sameCode())
	}
	for _, p := range c {
		sentences = append(sentences, p.Remarks...)
	}
	return slices.Compact(sentences)
}

// changedNotes names the decisions that a function has on one side and not on the other.
// Lines are matched by their text.
func (c Causes) changedNotes() (sentences []string) {
	for side, p := range c {
		for _, f := range p.Functions {
			for _, line := range f.Lines {
				for _, note := range line.Notes {
					if c.IsChanged(side, f, line, note) {
						sentences = append(
							sentences,
							fmt.Sprintf("Only in %s, at %s:%d: %s.",
								c.Sides()[side], f.File, line.Number, NoteText(note)),
						)
					}
				}
			}
		}
	}
	const most = 12
	if rest := len(sentences) - most; rest > 0 {
		return append(sentences[:most], "The source has "+words.Count(rest, "more such decision")+".")
	}
	return sentences
}

// IsChanged reports whether the other side of a pair has the same function without this decision.
func (c Causes) IsChanged(side int, f results.Function, line results.Line, note results.Note) bool {
	if len(c) < 2 {
		return false
	}
	others := c[1-side].Functions
	i := slices.IndexFunc(others, func(other results.Function) bool { return other.Name == f.Name })
	if i < 0 {
		return false
	}
	like := func(l results.Line) bool {
		return slices.ContainsFunc(l.Notes, func(n results.Note) bool { return n.Kind == note.Kind })
	}
	sameText := func(l results.Line) bool { return strings.TrimSpace(l.Text) == strings.TrimSpace(line.Text) }
	if slices.ContainsFunc(others[i].Lines, sameText) {
		return !slices.ContainsFunc(others[i].Lines, func(l results.Line) bool { return sameText(l) && like(l) }) &&
			(note.Kind != results.NotInlined || c.isInlinedOpposite(side, others[i], note))
	}
	count := func(lines []results.Line) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(l results.Line) bool { return !like(l) }))
	}
	return count(f.Lines) > count(others[i].Lines)
}

// isInlinedOpposite reports whether the other side is known to lack a call that this side makes.
func (c Causes) isInlinedOpposite(side int, opposite results.Function, call results.Note) bool {
	const fewestSamples = 20
	callee, _, _ := strings.Cut(call.Text, ":")
	if opposite.Assembly != "" {
		return !strings.Contains(opposite.Assembly, callee+"(SB)")
	}
	// A call shows only where it was sampled, so one that costs little may just have been missed.
	share, _ := ShareOf(c[side], callee)
	return share.Value*float64(share.N) >= fewestSamples
}

// NoteText says what the compiler decided.
func NoteText(note results.Note) string {
	switch callee, why, _ := strings.Cut(note.Text, ": "); note.Kind {
	case results.BoundsCheck:
		return "a bounds check is kept"
	case results.Escapes:
		return note.Text + " escapes to the heap"
	default:
		return strings.TrimSuffix(callee+" is not inlined ("+why+")", " ()")
	}
}

func (c Causes) sameCode() []string {
	var names []string
	for side, p := range c {
		for _, f := range p.Functions {
			same := func(other results.Function) bool { return other.Name == f.Name && other.Instructions == f.Instructions }
			if f.Instructions != "" && !slices.ContainsFunc(c[1-side].Functions, same) {
				return nil
			} else if f.Instructions != "" && side == 0 {
				names = append(names, results.ShortName(f.Name))
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{
		"The hot functions have the same instructions on both sides (" + words.List(names) +
			"), so any difference lies in the data, in what they call, or in where the linker put them.",
	}
}

// IsNamed reports whether a function has a name as an author would type it: "solve", "(*T).Pop", "Pop" or "pkg.solve".
func IsNamed(function, typed string) bool {
	return function == typed || strings.HasSuffix("."+results.ShortName(function), "."+typed)
}

// ShareOf is the share of a profile's time in a kind of work, or in a function and all that it calls.
// The interval is Wilson's, from the number of samples. It is false if what is neither.
func ShareOf(p *results.Profile, what string) (share Estimate, known bool) {
	work, seconds := results.Work(what), 0.0
	for _, stack := range p.Stacks {
		if stack.Work == work ||
			slices.ContainsFunc(stack.Frames, func(function string) bool { return IsNamed(function, what) }) {
			seconds += stack.Seconds
		}
	}
	_, isKind := workInSentence[work]
	samples := int(math.Round(Total(p) / p.Sample))
	return Estimate(stats.Proportion(seconds/Total(p), samples)), seconds > 0 || isKind
}

// IsOwn reports whether a function is one of the benchmark's own, whose source a profile holds.
func (c Causes) IsOwn(function string) bool {
	return slices.ContainsFunc(c, func(p *results.Profile) bool {
		return slices.ContainsFunc(p.Functions, func(f results.Function) bool { return f.Name == function })
	})
}
