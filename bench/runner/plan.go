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

// headlineSamples are owed to what write-ups quote, or the many other cases would leave it no sharper than they are.
const headlineSamples = 2 * stats.FewestSamples

// stepOf plans samples of about so many seconds, for a case that is counted as if a call took pace.
func (p *pilot) stepOf(t *trial, length, pace float64) *results.Step {
	const warmupShare, shareOfStart = 1.0 / 6, 0.25
	step := t.step
	step.Key, step.Rounds, step.Essential = t.Key, p.rounds(), t.Keep
	step.TurnSeconds = tuning.Turn * step.CallSeconds / pace
	// A slow set-up is paid for every sample, so a longer loop costs little more.
	length = max(length, min(shareOfStart*step.StartSeconds, tuning.LongRun))
	count, asked, _ := ParseBenchtime(p.options.Benchtime)
	switch {
	case count > 0:
		step.Iterations, step.Warmups, step.Fixed, step.Ramp = count, 0, true, false
	case step.Fixed:
	case asked > 0:
		step.Iterations, step.Fixed = int(min(math.Ceil(asked.Seconds()/pace), schedule.MostIterations)), true
	default:
		step.Iterations = max(step.Iterations, int(min(math.Round(length/pace), schedule.MostIterations)))
	}
	if hasWarmup := step.Way == string(driver.Paused) || step.Way == string(driver.Whole); hasWarmup && count == 0 {
		step.Warmups = max(step.Warmups, int(warmupShare*float64(step.Iterations)))
		if step.CallSeconds < tuning.SlowCall && !step.Fixed {
			step.Warmups = max(step.Warmups, 1)
		}
	}
	if step.Inputs > 0 {
		step.Iterations = (step.Iterations + step.Inputs - 1) / step.Inputs * step.Inputs
	}
	return &step
}

// addTo sorts the admitted cases into their groups, and gives each group its control.
func (p *pilot) addTo(plan *results.Plan) {
	// More processes are better evidence than longer samples, until a case has about so many.
	const wantedRounds = 20
	spare := (p.left() - p.committed) / float64(wantedRounds*max(len(p.trials), 1))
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
		g := groups[c.Group]
		added[g] = append(added[g], p.trials[c.Key])
	}
	for g, trials := range added {
		steps := map[*trial]*results.Step{}
		for i, class := range classesOf(trials) {
			for j, step := range p.treatAlike(class, length) {
				step.Class, steps[class[j]] = len(g.Steps)+i, step
			}
		}
		for _, t := range trials {
			g.Steps = append(g.Steps, steps[t])
		}
		shareACount(g.Steps)
		p.chooseControls(g.Steps)
	}
	curves := map[curveID]int{}
	for _, g := range plan.Groups {
		for _, step := range g.Steps {
			c := p.cases[step.Key]
			curves[curveOf(c)] = cmp.Or(curves[curveOf(c)], len(curves)+1)
			step.Curve, step.Size = curves[curveOf(c)], c.Size
		}
	}
}

// classesOf splits a group into runs of cases, quickest first, whose times are so near that they may prove close.
func classesOf(group []*trial) (classes [][]*trial) {
	quickestFirst := func(a, b *trial) int { return cmp.Compare(a.step.CallSeconds, b.step.CallSeconds) }
	var first, previous float64
	for _, t := range slices.SortedStableFunc(slices.Values(group), quickestFirst) {
		own := t.step.CallSeconds
		if len(classes) == 0 || own > tuning.Near*previous || own > 2*tuning.Near*first {
			classes, first = append(classes, nil), own
		}
		classes[len(classes)-1], previous = append(classes[len(classes)-1], t), own
	}
	return classes
}

// treatAlike gives close rivals one way, one count and one warm-up, so that whatever those do to a time cancels.
func (p *pilot) treatAlike(class []*trial, length float64) (steps []*results.Step) {
	middle := class[len(class)/2].step.CallSeconds
	has := func(way driver.Way) bool {
		return slices.ContainsFunc(class, func(t *trial) bool { return t.step.Way == string(way) })
	}
	// A sample of a call or two has no turns to take.
	whole := has(driver.Whole) || has(driver.Plain) || middle > length/2
	for _, t := range class {
		own := *t
		switch way := driver.Way(t.step.Way); {
		case way != driver.Plain && has(driver.Bare) && t.step.Inputs == 0:
			own.step.Way = string(driver.Bare)
		case way == driver.Paused && whole:
			own.step.Way = string(driver.Whole)
		}
		steps = append(steps, p.stepOf(&own, length, middle))
	}
	// One that needs more than the class's count hands it on, but only to those that may tie with it.
	const mayTie = 1.5
	isFree := func(s *results.Step) bool { return !s.Fixed && s.Way != string(driver.Plain) }
	for i, step := range steps {
		for _, other := range steps[:i] {
			if isFree(step) && isFree(other) && step.CallSeconds < min(mayTie*other.CallSeconds, tuning.SlowCall) {
				step.Iterations = max(step.Iterations, other.Iterations)
				step.Warmups, step.Heap = max(step.Warmups, other.Warmups), max(step.Heap, other.Heap)
				other.Iterations, other.Warmups, other.Heap = step.Iterations, step.Warmups, step.Heap
				step.Overshoot = max(step.Overshoot, other.Overshoot)
				other.Overshoot = step.Overshoot
			}
		}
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
		if count < math.MaxInt && (step.Fixed && step.Iterations > 1 || step.Build != "") && step.Inputs == 0 {
			step.Iterations, step.Warmups, step.Fixed, step.Ramp = count, 0, true, false
		}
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
	slices.MaxFunc(able, func(a, b *results.Step) int {
		return cmp.Or(cmp.Compare(min(rivals[a.Class], 2), min(rivals[b.Class], 2)), cmp.Compare(b.Class, a.Class))
	}).Control = true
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
