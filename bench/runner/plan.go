package runner

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"puzzlebench/bench/results"
)

const (
	// An iteration over slowIteration needs no warm-up and gets the fewest rounds that give a 95% interval.
	slowIteration = 100 * time.Millisecond
	slowRounds    = 6
	fewestRounds  = 10
	mostRounds    = 20
	// comfortableRounds is what fast cases are left before slow optional ones take more than their share.
	comfortableRounds = 16

	previewFewestRounds, previewMostRounds = 3, 6

	// A sample must span a few collections for allocating code to pay its share of them.
	shortestSample  = 3 * time.Millisecond
	preferredSample = 5 * time.Millisecond
	longestSample   = 10 * time.Millisecond

	// Code that allocates so many bytes a call, or a nanosecond, overshoots the smallest heap that the runtime keeps.
	largeAllocation, rapidAllocation = 2 << 20, 2.5
)

// estimate is what the pilot learned of a case.
type estimate struct {
	Case
	iteration time.Duration
	// perIteration keeps the fractions of a nanosecond that iteration loses.
	perIteration float64
	// overhead is a sample's wall time beyond its timed iterations: its share of a process, and set-up.
	overhead  time.Duration
	allocated float64 // bytes a call
	control   bool    // measured twice in each round
}

func (e *estimate) slow() bool { return e.iteration > slowIteration }

// worth orders the optional cases by how late they are dropped.
func (e *estimate) worth() int {
	switch {
	case e.Headline:
		return 2
	case e.Coarse && !e.slow():
		return 1
	default:
		return 0
	}
}

func (e *estimate) setIteration(nanoseconds float64) {
	e.perIteration, e.iteration = max(nanoseconds, 0.01), time.Duration(nanoseconds)
}

// planner turns estimates into a plan. It has no clock and starts no process.
type planner struct {
	results.Settings
	scripted bool
}

// rounds returns the range of rounds for fast cases, and the count for slow ones.
func (p planner) rounds() (fewest, most, slow int) {
	switch {
	case p.Rounds > 0:
		return p.Rounds, p.Rounds, p.Rounds
	case p.Quick:
		return previewFewestRounds, previewMostRounds, previewFewestRounds
	default:
		return fewestRounds, mostRounds, slowRounds
	}
}

// wantedSample is the length that samples keep before rounds are added. A preview wants the rounds for an interval more.
func (p planner) wantedSample() time.Duration {
	if p.Quick {
		return shortestSample
	}
	return preferredSample
}

func (p planner) step(e *estimate, sample time.Duration, rounds int) results.Step {
	const mostIterations = 1e9 // as in package testing
	step := results.Step{Name: e.Name, Rounds: rounds, KeepHeap: e.keepsHeap()}
	step.Iterations = int(min(max(math.Round(float64(sample)/e.perIteration), 1), mostIterations))
	switch {
	case e.slow():
		_, _, step.Rounds = p.rounds()
	case e.allocated >= largeAllocation && e.iteration < slowIteration/2:
		// Such a call takes fresh pages until the heap has been through a few collections.
		const settledHeap, fewest, most = 16 << 20, 2, 4
		needed := settledHeap / e.allocated / float64(warmupLength(step, p.scripted))
		step.Warmups = int(min(max(math.Ceil(needed), fewest), most))
	case e.allocated > 0 && !p.scripted && e.iteration < 2*sample:
		step.Warmups = 2 // a fresh process must first touch the heap that it will reuse
	default:
		step.Warmups = 1
	}
	timed := float64(step.Iterations+untimedIterations(step, p.scripted)) * e.perIteration
	step.Seconds = math.Round((timed+float64(e.overhead))/1e3) / 1e6
	return step
}

// warmupLength is the iterations of one warm-up. A scripted binary needs less, since it warms its heap once for
// the whole group, and goes straight on into the sample with its stack and heap as the warm-up left them.
func warmupLength(step results.Step, scripted bool) int {
	if scripted {
		return (step.Iterations + 2) / 3
	}
	return step.Iterations
}

func untimedIterations(step results.Step, scripted bool) int {
	return step.Warmups * warmupLength(step, scripted)
}

// samplesOf is the number of results that a child prints for a step, of which the last is kept.
func samplesOf(step results.Step, scripted bool) int {
	if scripted {
		return 1
	}
	return step.Warmups + 1
}

// keepsHeap decides whether a child should hold on to freed pages. Package testing collects before every
// sample, and the runtime then hands a small heap back to Linux: a long run faults it in again once, but a
// short sample would spend much of its time on that. Code that overshoots the heap
// meets those faults in a long run too, so it is left to them.
func (e *estimate) keepsHeap() bool {
	return !e.slow() && e.allocated < largeAllocation && e.allocated*float64(max(e.Calls, 1))/e.perIteration < rapidAllocation
}

// cost is the wall time of all rounds of the given cases.
func (p planner) cost(sample time.Duration, rounds int, estimates ...*estimate) time.Duration {
	total := 0.0
	for _, e := range estimates {
		step := p.step(e, sample, rounds)
		total += step.Seconds * float64(step.Rounds)
		if e.control {
			total += step.Seconds * float64(step.Rounds)
		}
	}
	return seconds(total)
}

func (p planner) leastCost(estimates ...*estimate) time.Duration {
	fewest, _, _ := p.rounds()
	return p.cost(shortestSample, fewest, estimates...)
}

// fit drops the dearest optional cases until the rest fit the time available,
// then spends what is left on rounds first and on longer samples second.
func (p planner) fit(estimates []*estimate, available time.Duration) (plan *results.Plan, dropped []*estimate) {
	kept := slices.Clone(estimates)
	dearest := slices.Clone(estimates)
	slices.SortStableFunc(dearest, func(a, b *estimate) int { return cmp.Compare(p.leastCost(b), p.leastCost(a)) })
	slices.SortStableFunc(dearest, func(a, b *estimate) int { return a.worth() - b.worth() })
	assignControls(kept)
	for _, e := range dearest {
		if p.leastCost(kept...) <= available || len(kept) == 1 {
			break
		}
		if !e.Essential {
			kept, dropped = slices.DeleteFunc(kept, func(k *estimate) bool { return k == e }), append(dropped, e)
			assignControls(kept)
		}
	}
	fewest, rounds, _ := p.rounds()
	for rounds > fewest && p.cost(p.wantedSample(), rounds, kept...) > available {
		rounds--
	}
	sample := longestSample
	for sample > shortestSample && p.cost(sample, rounds, kept...) > available {
		sample -= 100 * time.Microsecond
	}
	return p.plan(kept, sample, rounds), dropped
}

func (p planner) plan(estimates []*estimate, sample time.Duration, rounds int) *results.Plan {
	plan := &results.Plan{}
	for _, group := range byGroup(estimates) {
		var steps []results.Step
		control := group[slices.IndexFunc(group, func(e *estimate) bool { return e.control })]
		for _, e := range group {
			step := p.step(e, sample, rounds)
			step.KeepHeap = !e.slow() && control.keepsHeap() // alike for all that are compared
			if steps = append(steps, step); e.control {
				step.Control = true
				steps = append(steps, step)
			}
		}
		plan.Groups = append(plan.Groups, results.PlannedGroup{Steps: steps})
	}
	return plan
}

// assignControls has each group measure its baseline twice, or its cheapest case if the baseline is not there.
func assignControls(estimates []*estimate) {
	for _, group := range byGroup(estimates) {
		chosen := slices.MinFunc(group, func(a, b *estimate) int { return cmp.Compare(a.iteration, b.iteration) })
		if i := slices.IndexFunc(group, func(e *estimate) bool { return e.Baseline }); i >= 0 {
			chosen = group[i]
		}
		for _, e := range group {
			e.control = e == chosen
		}
	}
}

func byGroup(estimates []*estimate) [][]*estimate {
	var groups [][]*estimate
	index := map[string]int{}
	for _, e := range estimates {
		if _, known := index[e.Group]; !known {
			index[e.Group], groups = len(groups), append(groups, nil)
		}
		groups[index[e.Group]] = append(groups[index[e.Group]], e)
	}
	return groups
}

// predict extrapolates the time of one of c's iterations from the smaller sizes of its series, as a power law.
func predict(c Case, smaller []*estimate) time.Duration {
	if c.Seen > 0 || len(smaller) == 0 {
		return c.Seen
	}
	perCall := func(e *estimate) float64 { return e.perIteration / float64(max(e.Calls, 1)) }
	last := smaller[len(smaller)-1]
	if last.Size <= 0 || c.Size <= last.Size {
		return last.iteration
	}
	growth := c.Size / last.Size
	if len(smaller) > 1 {
		if before := smaller[len(smaller)-2]; before.Size > 0 && before.Size < last.Size {
			seen := max(perCall(last)/perCall(before), 1)
			// Noise between two close sizes makes a wild exponent, so growth past quadratic is believed only as far as it was seen.
			growth = min(math.Pow(growth, math.Log(seen)/math.Log(last.Size/before.Size)), max(growth*growth, seen*seen))
		}
	}
	const longest = float64(1000 * time.Hour)
	return time.Duration(min(perCall(last)*growth*float64(max(c.Calls, 1)), longest))
}

var smallerDidNotFit = results.Outcome{Kind: results.Skipped, Reason: results.OverBudget + ": a smaller size did not fit; raise --budget or narrow --filter"}

func overBudget(how string, iteration time.Duration) results.Outcome {
	if iteration <= slowIteration {
		return results.Outcome{Kind: results.Skipped, Reason: results.OverBudget + ": no time was left for it; raise --budget or narrow --filter"}
	}
	return results.Outcome{Kind: results.Skipped, Reason: results.OverBudget + fmt.Sprintf(": %s %.1f s a sample; raise --budget or narrow --filter", how, iteration.Seconds())}
}
