package runner

import (
	"cmp"
	"math"
	"slices"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

const (
	mostTurns = 16
	// shortestRound is the least that a case is given for its turns in a round. Its glimpses get as much.
	shortestRound = 3 * shortestTurn
	// mostLive is the processes of one round. A larger group is split.
	mostLive = 32
)

// step plans a case with so many turns in each round.
func (p *pilot) step(e *estimate, turns int) results.Step {
	step := results.Step{
		Build:      e.Build,
		Package:    e.Package,
		Name:       e.Name,
		Procs:      e.Procs,
		KeepHeap:   e.keepHeap,
		Iterations: e.turn.Iterations,
		Timed:      e.timed,
		Warmups:    e.warmups,
		RunUp:      e.runsUp(),
		Turns:      turns,
		Focus:      e.Focus,
		Rounds:     max(p.options.Rounds, 1),
	}
	if e.Essential && p.options.Rounds == 0 {
		step.Rounds = stats.FewestSamples
	}
	// A slow call that meets a collection only now and then takes twice as long when it does.
	// A headline must not hang on that, so its samples span a whole cycle.
	if e.Headline && e.driver == worker.Continuous && e.isHungry() && e.turn.Wall < schedule.SlowTurn {
		const mostCalls = 4
		step.Turns = max(turns, min(e.cycle/max(step.Iterations, 1), mostCalls))
	}
	turn := e.turn.Wall + e.runUpCost()
	if leadIn := e.leadIn(); leadIn > 0 && p.options.Benchtime == "" {
		step.LeadIn, step.Iterations = leadIn, max(step.Iterations, leadIn)
		if step.Warmups > 1 { // the lead-in warms it further
			step.Warmups = max(step.Warmups-leadIn, 1)
		}
		if e.driver == worker.Continuous { // its turns have just grown severalfold
			step.Turns = min(turns, 2)
		}
		turn = e.wallAt(step.Iterations + step.LeadIn)
	}
	step.TurnSeconds = microseconds(e.turn.Wall)
	// Processes start side by side.
	step.Seconds = microseconds(e.startup/2 + turn*time.Duration(step.Warmups+step.Turns))
	return step
}

func microseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }

// turnsIn is how many turns of a length go into a round.
func turnsIn(round, turn time.Duration) int {
	if turn >= schedule.SlowTurn/4 {
		return 1
	}
	// Handing over from one process to the next makes no turn cheaper than the shortest.
	turns := math.Exp2(math.Round(math.Log2(float64(round) / float64(max(turn, shortestTurn)))))
	// At least one lies on each side of a slower partner. The mean of two short ones would be mostly luck.
	fewest := 2.0
	if turn < 8*shortestTurn {
		fewest = 4
	}
	return int(min(max(turns, fewest), mostTurns))
}

// commonTurns gives cases with turns of about the same length the same number of them,
// since only those are ranked by each other; see [steadyTimes].
func (p *pilot) commonTurns(group []*estimate, perRound time.Duration) map[*estimate]int {
	const near = 3
	turns := map[*estimate]int{}
	rest := slices.SortedStableFunc(slices.Values(group),
		func(a, b *estimate) int { return cmp.Compare(a.turn.Wall, b.turn.Wall) })
	for len(rest) > 0 {
		n := 1
		for n < len(rest) && rest[n].turn.Wall <= near*max(rest[0].turn.Wall, shortestTurn/2) {
			n++
		}
		for _, e := range rest[:n] {
			turns[e] = turnsIn(perRound, rest[n/2].turn.Wall)
		}
		rest = rest[n:]
	}
	return turns
}

// plan sorts the admitted cases into groups, and gives each group its control.
func (p *pilot) plan() *results.Plan {
	// More processes are better evidence than more turns, until starting them is most of the cost.
	const wantedRounds, longestRound, toWarmUp = 24, 12 * shortestTurn, 5 * shortestTurn
	perRound := (p.left() - p.committed) / time.Duration(wantedRounds*max(len(p.estimates), 1))
	perRound = min(max(perRound-toWarmUp, shortestRound), longestRound)

	leading := map[string]bool{}
	for _, c := range p.Cases {
		leading[c.Series] = leading[c.Series] || c.Headline
	}
	plan := &results.Plan{}
	for _, group := range p.groups() {
		for _, alike := range mustShareACount(group) {
			shareCount(alike)
		}
		p.matchTurns(group)
		planned := results.PlannedGroup{
			Headline: slices.ContainsFunc(group, func(e *estimate) bool { return e.Headline }),
		}
		planned.Leading = slices.ContainsFunc(group, func(e *estimate) bool { return leading[e.Series] })
		length := perRound
		if planned.Headline {
			length = min(perRound*4/3, longestRound)
		}
		turns := p.commonTurns(group, length)
		control := p.controlOf(group)
		glimpses := p.planGlimpses(group, control, length)
		for _, e := range group {
			if glimpses[e] > 0 { // they tell more in the same time, so more rounds are worth more than more turns
				turns[e] = min(turns[e], turnsBesideGlimpses)
			}
			step := p.step(e, turns[e])
			p.addGlimpses(&step, e, glimpses[e])
			planned.Steps = append(planned.Steps, step)
			// Layout moves each case in its own way, so variants of one build each need a control.
			if e == control || p.options.Layouts > 1 && e.Build == "" {
				step.Control = true
				planned.Steps = append(planned.Steps, step)
			}
		}
		plan.Groups = append(plan.Groups, planned)
	}
	return plan
}

func (p *pilot) groups() [][]*estimate {
	var groups [][]*estimate
	latest := map[string]int{}
	for _, c := range p.Cases {
		e := p.estimates[c.Key]
		if e == nil {
			continue
		}
		if i, known := latest[c.Group]; !known || len(groups[i]) >= mostLive && c.Build == "" {
			latest[c.Group], groups = len(groups), append(groups, nil)
		}
		groups[latest[c.Group]] = append(groups[latest[c.Group]], e)
	}
	return groups
}

// controlOf is the group's first cheap case, or else its cheapest, or nil if all are slow.
// The floor decides only close comparisons, so among cheap cases one with a close rival comes first.
// It does not follow the baseline, which must not change what is measured.
func (p *pilot) controlOf(group []*estimate) *estimate {
	const cheap = 8 * shortestTurn
	sound := slices.DeleteFunc(slices.Clone(group), func(e *estimate) bool {
		noLayouts := p.options.Layouts > 1 && p.Programs[sourceOf(e.Key)].ControlLayouts == nil
		return noLayouts || e.turn.Wall >= schedule.SlowTurn || e.has(results.IgnoresN)
	})
	if len(sound) == 0 {
		return nil
	}
	rivalled := map[*estimate]bool{}
	for _, near := range p.alikeInSpeed(sound) {
		for _, e := range near {
			rivalled[e] = len(near) > 1
		}
	}
	if i := slices.IndexFunc(sound, func(e *estimate) bool { return rivalled[e] && e.turn.Wall <= cheap }); i >= 0 {
		return sound[i]
	}
	return slices.MinFunc(sound,
		func(a, b *estimate) int { return cmp.Compare(max(a.turn.Wall, cheap), max(b.turn.Wall, cheap)) })
}

// mustShareACount returns a case in all its builds, or else the variants whose
// time depends on the count, and those whose bytes do.
func mustShareACount(group []*estimate) [][]*estimate {
	if group[0].Build != "" {
		return [][]*estimate{group}
	}
	var times, bytes []*estimate
	for _, e := range group {
		if e.unsteady {
			times = append(times, e)
		} else if e.has(results.DependsOnN) {
			bytes = append(bytes, e)
		}
	}
	return [][]*estimate{times, bytes}
}

func shareCount(alike []*estimate) {
	if len(alike) < 2 {
		return
	}
	count := 0
	for _, e := range alike {
		count = max(count, e.turn.Iterations)
	}
	for _, e := range alike {
		// A figure that depends on the count cannot be foretold at a larger one.
		if e.unsteady {
			count = min(count, e.turn.Iterations)
		}
		for count > e.turn.Iterations && e.wallAt(count) > schedule.SlowTurn/2 {
			count = max(count/2, e.turn.Iterations)
		}
	}
	var timed time.Duration
	warmups := 0
	for _, e := range alike {
		timed, warmups = max(timed, e.timed), max(warmups, e.warmups)
	}
	spanning := spanningCount(alike)
	for _, e := range alike {
		own := count
		// A turn that met no collection would read too fast, so only a far slower side stays below that count.
		if spanning <= e.turn.Iterations || e.wallAt(spanning) <= 2*schedule.SlowTurn {
			own = max(count, spanning)
		}
		e.timed, e.warmups = timed, warmups
		e.recount(own, "it shares with a far slower side")
	}
}

// spanningCount is the fewest iterations in which every side meets a collection, if it should.
// It is 0 if a figure depends on the count, since all must then have the same one.
func spanningCount(alike []*estimate) (count int) {
	for _, e := range alike {
		if e.has(results.DependsOnN) {
			return 0
		}
		count = max(count, min(e.spanning, e.turn.Iterations))
	}
	return count
}

// alikeInSpeed splits cases into runs whose times are so near that the pilot cannot tell them apart.
func (p *pilot) alikeInSpeed(cases []*estimate) (runs [][]*estimate) {
	near := 2.5
	if p.options.Layouts > 1 { // the pilot saw one layout, whose luck may have doubled a time
		near *= 2
	}
	perIteration := func(e *estimate) float64 { return e.turn.PerOp() * float64(max(e.Calls, 1)) }
	quickestFirst := func(a, b *estimate) int { return cmp.Compare(perIteration(a), perIteration(b)) }
	var first, previous float64
	for _, e := range slices.SortedStableFunc(slices.Values(cases), quickestFirst) {
		own := perIteration(e)
		if len(runs) == 0 || own > near*previous || own > 2*near*first {
			runs, first = append(runs, nil), own
		}
		runs[len(runs)-1], previous = append(runs[len(runs)-1], e), own
	}
	return runs
}

// matchTurns gives variants of about the same speed the same turns, so that
// they meet the collector and the noise alike.
func (p *pilot) matchTurns(group []*estimate) {
	const longest = schedule.SlowTurn / 4
	free := slices.DeleteFunc(slices.Clone(group), func(e *estimate) bool {
		return len(e.cautions) > 0 || e.turn.Wall >= longest
	})
	for _, near := range p.alikeInSpeed(free) {
		turn := pacesetter(near, func(e *estimate) int { return e.turn.Iterations }).turn
		warmups, mayRunUp, quickCycle := 0, true, false
		for _, e := range near {
			warmups, mayRunUp = max(warmups, e.warmups), mayRunUp && e.mayRunUp
			quickCycle = quickCycle || e.quickCycle && e.driver == worker.Repeating
		}
		for _, e := range near {
			if e.wallAt(turn.Iterations) < longest {
				// The time of a call stays the case's own.
				e.turn.Iterations, e.turn.Wall, e.warmups = turn.Iterations, turn.Wall, warmups
				e.mayRunUp, e.quickCycle = mayRunUp, e.quickCycle || quickCycle
			}
		}
	}
}

// pacesetter is the one of some close cases, quickest first, whose count they all take. That is the largest count,
// since a case may need all of its own to outlast a set-up. A continuous process has none, so there it is the middle one.
func pacesetter(near []*estimate, count func(*estimate) int) *estimate {
	if near[0].driver == worker.Continuous {
		return near[(len(near)-1)/2]
	}
	return slices.MaxFunc(near, func(a, b *estimate) int { return cmp.Compare(count(a), count(b)) })
}
