package runner

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/stats"
)

// addTo sorts the admitted cases into their groups, and plans each.
func (p *pilot) addTo(plan *results.Plan) {
	// Half of the time to spare goes to longer samples, and half to more of them.
	spare := (p.left() - p.committed) / float64(tuning.AmpleRounds*max(len(p.trials), 1))
	length := min(tuning.ShortestSample+max(spare, 0)/2, tuning.Sample)

	groups, added := map[string]*results.PlannedGroup{}, map[*results.PlannedGroup][]*trial{}
	for _, g := range plan.Groups {
		groups[p.cases[g.Steps[0].Key].Group] = g
	}
	for _, c := range p.Cases {
		if p.trials[c.Key] == nil {
			continue
		}
		if groups[c.Group] == nil {
			groups[c.Group] = &results.PlannedGroup{}
			plan.Groups = append(plan.Groups, groups[c.Group])
		}
		added[groups[c.Group]] = append(added[groups[c.Group]], p.trials[c.Key])
	}
	for g, trials := range added {
		p.planGroup(g, trials, length)
	}
	p.numberCurves(plan)
	p.markQuoted(plan)
}

func (p *pilot) planGroup(g *results.PlannedGroup, trials []*trial, length float64) {
	classes, steps := classesOf(trials), map[*trial]*results.Step{}
	for i, class := range classes {
		for j, step := range p.countAlike(class, length) {
			step.Class, steps[class[j]] = len(g.Steps)+i, step
		}
	}
	for _, t := range trials {
		g.Steps = append(g.Steps, steps[t])
	}
	shareACount(g.Steps)
	p.chooseControls(g.Steps)
	for _, class := range classes {
		common := p.whyAllAreWhole(class, steps[class[0]].Control, length)
		collects := slices.ContainsFunc(class, func(t *trial) bool { return t.collects })
		for _, t := range class {
			step := steps[t]
			step.Way, step.Why = wayOf(t, class, common, step.Procs)
			if collects && t.isSerial && step.Procs > 1 && len(class) > 1 && len(p.Run.Invocation.CPU) == 0 {
				step.OneCore = onOneCore(step, class, length)
				step.OneCore.Way, step.OneCore.Why = wayOf(t, class, common, 1)
			}
		}
	}
}

// onOneCore plans a step's twin. While it pauses, its warm-up meets what is paid once, so it can have short samples.
func onOneCore(step *results.Step, class []*trial, length float64) *results.Sampling {
	twin := step.Sampling
	count := max(int(length/class[len(class)/2].pilot.Call), 1)
	for _, t := range class {
		count = max(count, t.toCollect)
	}
	if !step.Fixed && step.Pilot.Inputs == 0 && count < step.Iterations {
		twin.Iterations, twin.Warmups = count, min(warmupsOf(count), step.Warmups)
		twin.LeastWhole = max(step.LeastWhole, step.Length())
	}
	return &twin
}

// classesOf splits a group into runs of cases, quickest first, whose times are so near that they may prove close.
func classesOf(group []*trial) (classes [][]*trial) {
	quickestFirst := func(a, b *trial) int { return cmp.Compare(a.pilot.Call, b.pilot.Call) }
	var first, previous float64
	for _, t := range slices.SortedStableFunc(slices.Values(group), quickestFirst) {
		own := t.pilot.Call
		if len(classes) == 0 || own > tuning.Near*previous || own > 2*tuning.Near*first {
			classes, first = append(classes, nil), own
		}
		classes[len(classes)-1], previous = append(classes[len(classes)-1], t), own
	}
	return classes
}

// stepOf plans samples of about so many seconds, for a case that is counted as if a call took pace.
func (p *pilot) stepOf(t *trial, length, pace float64) *results.Step {
	step := &results.Step{Key: t.Key, Pilot: t.pilot, Rounds: p.rounds(), Keep: p.keeps(t.Case), Size: t.Size}
	countFor := func(seconds float64) int { return int(min(max(math.Round(seconds/pace), 1), schedule.MostIterations)) }
	// A slow set-up is paid for every sample, so a longer loop costs little more.
	length = max(length, min(tuning.ShareOfStart*t.pilot.Start, tuning.LongRun))
	switch count, asked, _ := ParseBenchtime(p.options.Benchtime); {
	case count > 0:
		step.Iterations, step.Fixed = count, true
	case t.fixed:
		step.Iterations, step.Fixed = t.least, true
	case asked > 0:
		step.Iterations, step.Fixed = countFor(asked.Seconds()), true
	default:
		step.Iterations = max(t.least, countFor(length))
	}
	if inputs := t.pilot.Inputs; inputs > 0 {
		step.Iterations = (step.Iterations + inputs - 1) / inputs * inputs
	}
	// The driver ages a task's heap, which is enough unless a few calls fill it.
	if t.pilot.Heap > 0 && !step.Fixed && (t.pilot.Inputs == 0 || t.fillsHeap) {
		step.LeastWhole = tuning.YoungHeap * min(length, tuning.Sample)
	}
	if t.whole != "" {
		step.Way = results.Whole
	}
	startsCold := t.pilot.Inputs > 0 && t.facts[results.FirstCallFact] > tuning.Near*t.pilot.Timed
	if t.pilot.Call < tuning.SlowCall || startsCold {
		step.Warmups = warmupsOf(step.Iterations)
	}
	// Package testing's ramp settles a benchmark's tables in the cache. A task has only its warm-up for that.
	if t.pilot.Inputs > 0 {
		step.Warmups = max(step.Warmups, int(min(tuning.WarmCalls, 2*tuning.Sample/pace)))
	}
	// A young runtime hands back at once the pages that its heap was given, and the first calls must take them again.
	if t.pilot.Inputs > 0 && t.pilot.Heap > 0 {
		step.Warmups = max(step.Warmups, int(tuning.Sample/pace))
	}
	return step
}

// countAlike gives close rivals one count, so that whatever that does to a time cancels.
func (p *pilot) countAlike(class []*trial, length float64) (steps []*results.Step) {
	for _, t := range class {
		steps = append(steps, p.stepOf(t, length, class[len(class)/2].pilot.Call))
	}
	// One that needs more than the class's count hands it on, but only to those that may tie with it.
	own := slices.Clone(steps)
	for i, step := range own {
		shared := *step
		for _, other := range own {
			slower, quicker := max(step.Pilot.Call, other.Pilot.Call), min(step.Pilot.Call, other.Pilot.Call)
			mayTie := slower < min(tuning.Settled*tuning.Settled*quicker, tuning.SlowCall) || step.Build != ""
			if mayTie && !step.Fixed && !other.Fixed && other.Iterations > shared.Iterations {
				shared.Iterations, shared.Warmups = other.Iterations, other.Warmups
			}
		}
		steps[i] = &shared
	}
	return steps
}

// shareACount gives one count to the cases whose figures depend on it, and to all builds of such a case.
func shareACount(steps []*results.Step) {
	count := math.MaxInt
	for _, step := range steps {
		if step.Fixed && step.Iterations > 1 {
			count = min(count, step.Iterations)
		}
	}
	for _, step := range steps {
		if count < math.MaxInt && (step.Fixed && step.Iterations > 1 || step.Build != "") && step.Pilot.Inputs == 0 {
			step.Iterations, step.Fixed = count, true
		}
	}
}

// whyAllAreWhole says what keeps a class from pausing, whatever its cases do, or nothing.
func (p *pilot) whyAllAreWhole(class []*trial, isControlled bool, length float64) results.Why {
	switch count, _, _ := ParseBenchtime(p.options.Benchtime); {
	case !driver.CanPause:
		return results.SystemCannotPause
	case p.rounds() < stats.FewestSamples:
		return results.TooFewRounds
	case count > 0:
		return results.FixedCount
	case class[len(class)/2].pilot.Call > length/2:
		return results.LongCalls
	case len(class) == 1 && !isControlled:
		return results.NoCloseRival
	default:
		return ""
	}
}

// wayOf pauses close rivals, unless something forbids that to one of them. The referee has the last word.
// With procs of 1, the collector stands still in a pause.
func wayOf(t *trial, class []*trial, common results.Why, procs int) (results.Way, results.Why) {
	own := func(t *trial) results.Why {
		if t.whole == results.Collects && procs == 1 {
			return ""
		}
		return t.whole
	}
	switch why := cmp.Or(own(t), common); {
	case why != "":
		return results.Whole, why
	case slices.ContainsFunc(class, func(rival *trial) bool { return own(rival) != "" }):
		return results.Whole, results.RivalIsWhole
	default:
		return results.Paused, ""
	}
}

// chooseControls picks the case that a group's noise floor comes from. The floor decides only close comparisons,
// so that is a quick case with close rivals. It does not follow the baseline, which must not change what is measured.
func (p *pilot) chooseControls(steps []*results.Step) {
	rivals := map[int]int{}
	for _, step := range steps {
		rivals[step.Class]++
	}
	able := slices.DeleteFunc(slices.Clone(steps), func(s *results.Step) bool { return s.Length() >= tuning.SlowCall })
	for _, step := range able {
		step.Control = step.Control || p.options.EveryControl && step.Build == ""
	}
	if len(steps) < 2 || len(able) == 0 || slices.ContainsFunc(able, func(s *results.Step) bool { return s.Control }) {
		return
	}
	if steps[0].Build != "" {
		able[0].Control = true
		return
	}
	// A slow set-up would be paid twice in every round.
	if cheap := slices.DeleteFunc(slices.Clone(able), startsSlowly); len(cheap) > 0 {
		able = cheap
	}
	slices.MaxFunc(able, func(a, b *results.Step) int {
		return cmp.Or(cmp.Compare(min(rivals[a.Class], 2), min(rivals[b.Class], 2)), cmp.Compare(b.Class, a.Class))
	}).Control = true
}

func startsSlowly(s *results.Step) bool { return s.Pilot.Start >= tuning.SlowCall }

func (p *pilot) numberCurves(plan *results.Plan) {
	numbers := map[curveID]int{}
	for _, g := range plan.Groups {
		for _, step := range g.Steps {
			id := curveOf(p.cases[step.Key])
			numbers[id] = cmp.Or(numbers[id], len(numbers)+1)
			step.Curve = numbers[id]
		}
	}
}

// ParseBenchtime reads "100x" as a count and "50ms" as a length. Both are 0 for an empty text.
func ParseBenchtime(text string) (count int, length time.Duration, err error) {
	if digits, isCount := strings.CutSuffix(text, "x"); isCount {
		count, err = strconv.Atoi(digits)
	} else if text != "" {
		length, err = time.ParseDuration(text)
	}
	tooMany := count > schedule.MostIterations || length > time.Hour
	if text != "" && (err != nil || count <= 0 && length <= 0 || tooMany) {
		return 0, 0, fmt.Errorf("--benchtime %q is neither a count such as 100x nor a time such as 50ms", text)
	}
	return count, length, nil
}
