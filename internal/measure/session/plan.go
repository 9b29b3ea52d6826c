package session

import (
	"cmp"
	"math"
	"slices"
	"time"

	"puzzlebench/internal/measure/schedule"
	"puzzlebench/internal/record"
	"puzzlebench/internal/stats"
)

const (
	mostTurns = 16
	// shortestRound is the least that a case runs in a round, beside its warm-up.
	shortestRound = 6 * shortestTurn
	// mostLive is the processes of one round. A larger group is split.
	mostLive = 32
)

// step plans a case with so many turns in each round.
func (p *pilot) step(e *estimate, turns int) record.Step {
	step := record.Step{
		Build: e.Build, Package: e.Package, Name: e.Name, Procs: e.Procs, KeepHeap: e.keepHeap,
		Iterations: e.turn.Iterations, Timed: e.timed, Warmups: e.warmups, Turns: turns, Rounds: max(p.options.Rounds, 1),
	}
	if e.Essential && p.options.Rounds == 0 {
		step.Rounds = stats.FewestSamples
	}
	microseconds := func(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }
	step.TurnSeconds = microseconds(e.turn.Wall)
	step.Seconds = microseconds(e.startup/2 + e.turn.Wall*time.Duration(step.Warmups+turns)) // processes start side by side
	return step
}

// turnsIn is how many turns of a length go into a round.
func turnsIn(round, turn time.Duration) int {
	if turn >= schedule.SlowTurn/4 {
		return 1
	}
	// Handing over from one process to the next makes no turn cheaper than the shortest.
	turns := math.Exp2(math.Round(math.Log2(float64(round) / float64(max(turn, shortestTurn)))))
	return int(min(max(turns, 2), mostTurns)) // at least one on each side of a slower partner
}

// commonTurns gives cases with turns of about the same length the same number of them,
// since only those share their luck with the machine; see [summarise].
func (p *pilot) commonTurns(group []*estimate, perRound time.Duration) map[*estimate]int {
	const near = 3
	turns := map[*estimate]int{}
	rest := slices.SortedStableFunc(slices.Values(group), func(a, b *estimate) int { return cmp.Compare(a.turn.Wall, b.turn.Wall) })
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
func (p *pilot) plan() *record.Plan {
	// More processes are better evidence than more turns, until starting them is most of the cost.
	const wantedRounds, longestRound, toWarmUp = 24, 20 * shortestTurn, 5 * shortestTurn
	perRound := (p.left() - p.committed) / time.Duration(wantedRounds*max(len(p.estimates), 1))
	perRound = min(max(perRound-toWarmUp, shortestRound), longestRound)

	leading := map[string]bool{}
	for _, c := range p.Cases {
		leading[c.Series] = leading[c.Series] || c.Headline
	}
	plan := &record.Plan{}
	for _, group := range p.groups() {
		for _, alike := range mustShareACount(group) {
			shareCount(alike)
		}
		matchTurns(group)
		planned := record.PlannedGroup{Headline: slices.ContainsFunc(group, func(e *estimate) bool { return e.Headline })}
		planned.Leading = slices.ContainsFunc(group, func(e *estimate) bool { return leading[e.Series] })
		length := perRound
		if planned.Headline {
			length = min(2*perRound, longestRound)
		}
		turns := p.commonTurns(group, length)
		control := p.controlOf(group)
		for _, e := range group {
			step := p.step(e, turns[e])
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
// It does not follow the baseline, which must not change what is measured.
func (p *pilot) controlOf(group []*estimate) *estimate {
	const cheap = 8 * shortestTurn
	sound := slices.DeleteFunc(slices.Clone(group), func(e *estimate) bool {
		noLayouts := p.options.Layouts > 1 && p.Programs[sourceOf(e.Key)].ControlLayouts == nil
		return noLayouts || e.turn.Wall >= schedule.SlowTurn || e.has(record.IgnoresN)
	})
	if len(sound) == 0 {
		return nil
	}
	return slices.MinFunc(sound, func(a, b *estimate) int { return cmp.Compare(max(a.turn.Wall, cheap), max(b.turn.Wall, cheap)) })
}

// mustShareACount returns a case in all its builds, or else the variants whose time depends on the count, and those whose bytes do.
func mustShareACount(group []*estimate) [][]*estimate {
	if group[0].Build != "" {
		return [][]*estimate{group}
	}
	var times, bytes []*estimate
	for _, e := range group {
		if e.unsteady {
			times = append(times, e)
		} else if e.has(record.DependsOnN) {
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
	for _, e := range alike {
		e.timed, e.warmups = timed, warmups
		e.recount(count, "it shares with a far slower side")
	}
}

// matchTurns gives variants of about the same speed the same turns, so that they meet the collector and the noise alike.
func matchTurns(group []*estimate) {
	const near = 2.5
	perIteration := func(e *estimate) float64 { return e.turn.PerOp() * float64(max(e.Calls, 1)) }
	rest := slices.SortedStableFunc(slices.Values(group), func(a, b *estimate) int { return cmp.Compare(perIteration(a), perIteration(b)) })
	rest = slices.DeleteFunc(rest, func(e *estimate) bool { return len(e.cautions) > 0 || e.turn.Wall >= schedule.SlowTurn/4 })
	for len(rest) > 0 {
		n, longest := 0, rest[0]
		for ; n < len(rest) && perIteration(rest[n]) <= near*perIteration(rest[max(n-1, 0)]) && perIteration(rest[n]) <= 2*near*perIteration(rest[0]); n++ {
			if rest[n].turn.Iterations > longest.turn.Iterations {
				longest = rest[n]
			}
		}
		count, wall, warmups := longest.turn.Iterations, longest.turn.Wall, 0
		for _, e := range rest[:n] {
			warmups = max(warmups, e.warmups)
		}
		for _, e := range rest[:n] {
			if e.wallAt(count) < schedule.SlowTurn/4 {
				e.turn.Iterations, e.turn.Wall, e.warmups = count, wall, warmups
			}
		}
		rest = rest[n:]
	}
}
