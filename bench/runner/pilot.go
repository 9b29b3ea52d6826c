package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// estimate is what the pilot learned of a case.
type estimate struct {
	Case
	driver worker.Driver
	// turn is a warm turn of the length to use. It is a ramp if timed is set.
	turn  worker.Sample
	timed time.Duration
	// glimpse is zero if the case has none.
	glimpse glimpse
	// iteration is the time of one iteration, and startup what a fresh process adds to its first turn.
	iteration, startup time.Duration
	// cycle and spanning are those of its [ladder].
	cycle, spanning int
	// quickCycle is that of [estimate.cyclesQuickly], for it or a close rival.
	quickCycle         bool
	warmups            int
	keepHeap, unsteady bool
	mayRunUp           bool
	facts              map[string]float64
	cautions           []results.Caution
}

func (e *estimate) has(kind results.CautionKind) bool {
	return slices.ContainsFunc(e.cautions, func(c results.Caution) bool { return c.Kind == kind })
}

// pilot tries the cases, cheapest first, and admits them while the budget can give each a sample.
type pilot struct {
	*session
	estimates map[results.Key]*estimate
	outcomes  map[results.Key]results.Outcome
	// releasing holds the groups whose processes hand freed pages back, as they do under go test.
	releasing map[string]bool
	// committed is what the owed rounds of the admitted cases will cost.
	committed    time.Duration
	hasHeadlines bool
}

func (s *session) pilot(ctx context.Context) (*results.File, error) {
	p := &pilot{
		session:      s,
		estimates:    map[results.Key]*estimate{},
		outcomes:     map[results.Key]results.Outcome{},
		releasing:    map[string]bool{},
		hasHeadlines: slices.ContainsFunc(s.Cases, func(c Case) bool { return c.Headline }),
	}
	for _, c := range s.Cases {
		// Package testing collects before every turn, and the runtime then hands a small heap back to Linux. A
		// long run faults it in again once, but a short turn would spend much of its time on that, so processes
		// keep their pages. Code that takes a large part of Go's smallest heap in one call loses pages in a long
		// run too, and its whole group is left to do so.
		if c.Seen.Iterations == 0 || c.Seen.Value(worker.Bytes) >= hungry {
			p.releasing[c.Group] = p.releasing[c.Group] || c.Outcome.Kind == ""
		}
	}
	if err := p.tryEssential(ctx); err != nil {
		return nil, err
	}
	for waiting := curvesOf(s.Cases); len(waiting) > 0; {
		next := slices.MinFunc(waiting, func(a, b *curve) int { return cmp.Compare(a.urgency, b.urgency) })
		if err := p.advance(ctx, next); err != nil {
			return nil, err
		}
		waiting = slices.DeleteFunc(waiting, func(c *curve) bool { return len(c.waiting) == 0 })
	}
	if err := p.checkSiblings(ctx); err != nil {
		return nil, err
	}
	return p.record(p.plan())
}

func (p *pilot) tryEssential(ctx context.Context) error {
	for _, c := range p.Cases {
		if !c.Essential {
			continue
		}
		e, err := p.probe(ctx, c, 0)
		if err != nil {
			return err
		}
		if e != nil {
			p.admit(e)
		}
	}
	if len(p.estimates) > 0 && !p.fits(0) && !p.options.Quick {
		return p.refuse(fmt.Sprintf("the %d largest cases that every run keeps", len(p.estimates)), p.committed)
	}
	return nil
}

func (p *pilot) refuse(what string, cost time.Duration) error {
	const margin = 1.3 // for the report's share, and for the next pilot to come out a little slower
	needed := seconds(margin * (p.spent() + cost).Seconds())
	return Refuse(
		"--budget %v is too small for %s: at least %v is needed; raise it, or use --bench, --filter or --quick",
		Budget(p.options),
		what,
		needed.Truncate(time.Second)+time.Second,
	)
}

// fits lets a run pass its budget by a little before it gives up a point.
func (p *pilot) fits(cost time.Duration) bool {
	const overrun = 0.07
	return p.committed+cost <= p.left()+seconds(overrun*p.options.BudgetSeconds)
}

func (p *pilot) owedCost(e *estimate) time.Duration {
	step := p.step(e, turnsIn(shortestRound, e.turn.Wall))
	if p.hasSample(e) {
		step.Rounds--
	}
	return seconds(step.Seconds * float64(step.Rounds))
}

func (p *pilot) admit(e *estimate) {
	p.committed += p.owedCost(e)
	p.estimates[e.Key] = e
	if facts := p.prepare(e.Key).Facts; facts != nil {
		maps.Copy(e.facts, facts())
	}
}

// longestCall is where a curve ends. A run of few cases can afford more.
func (p *pilot) longestCall() time.Duration {
	share := Budget(p.options) / time.Duration((stats.FewestSamples+1)*len(p.Cases))
	return max(share.Truncate(time.Second), 2*time.Second)
}

// advance tries the next case of a curve.
func (p *pilot) advance(ctx context.Context, on *curve) error {
	c, predicted := on.pop()
	defer on.rank()
	// Only a case that was never run has to be judged by its smaller sizes.
	limit := time.Duration(0)
	if c.Seen.Iterations == 0 && len(on.measured) > 0 {
		limit = p.longestCall()
	}
	// A trial is cut off at the limit, however wild the prediction.
	trial := min(predicted, cmp.Or(limit, predicted))
	switch {
	case c.Essential:
		on.add(p.estimates[c.Key])
		return nil
	case c.Outcome.Kind != "":
		p.outcomes[c.Key] = c.Outcome
		return nil
	case on.end.Kind != "":
	case limit > 0 && predicted > limit+limit/2: // a prediction is rough, so a near miss is tried
		on.end = tooSlow(limit)
	case len(p.estimates) > 0 && !p.fits(2*trial):
		on.end = noTimeLeft
	}
	if on.end.Kind != "" {
		p.outcomes[c.Key] = on.end
		return nil
	}
	e, err := p.probe(ctx, c, limit)
	switch outcome := p.outcomes[c.Key]; {
	case err != nil:
		return err
	case outcome.Kind == results.TimedOut, outcome.Kind == results.OutOfMemory:
		on.end = results.Outcome{Kind: results.Skipped, Reason: outcome.Cause() + ": a smaller size was ended"}
	case e == nil && (outcome == tooSlow(limit) || p.prepare(c.Key).Skip != ""):
		on.end = outcome
	case e == nil:
	case p.fits(p.owedCost(e)), len(p.estimates) == 0 && p.options.Quick:
		on.add(e)
		p.admit(e)
	case len(p.estimates) == 0:
		return p.refuse("even the first case, "+e.Name, p.owedCost(e))
	default:
		on.end, p.outcomes[c.Key] = noTimeLeft, noTimeLeft
	}
	return nil
}

var noTimeLeft = results.Outcome{
	Kind:   results.Skipped,
	Reason: results.OverBudget + ": no time was left for it; raise --budget or narrow --filter",
}

func tooSlow(limit time.Duration) results.Outcome {
	return results.Outcome{Kind: results.Skipped, Reason: fmt.Sprintf("over %.0f s a call", limit.Seconds())}
}

// probe runs a case alone. If limit is set, a first call that passes it is not waited for.
// The estimate is nil if the case met an outcome instead.
func (p *pilot) probe(ctx context.Context, c Case, limit time.Duration) (*estimate, error) {
	tried := len(p.estimates) + len(p.outcomes)
	p.options.Progress(Progress{Stage: "pilot", Fraction: float64(tried) / float64(len(p.Cases))})
	if skip := p.prepare(c.Key).Skip; skip != "" {
		p.outcomes[c.Key] = results.Outcome{Kind: results.Skipped, Reason: skip}
		return nil, nil
	}
	e := &estimate{
		Case:     c,
		driver:   p.Programs[sourceOf(c.Key)].Driver,
		facts:    map[string]float64{},
		keepHeap: !p.releasing[c.Group],
	}
	spec := p.spec(p.step(e, 0), 0)
	limited := limit > 0 && limit < spec.Deadline && p.options.Deadline == 0
	if limited {
		spec.Deadline = limit + limit/4 // for the process and its inputs
	}
	// Most cases need little, so one may take several times its share of what is left.
	began, available := p.spent(), max(p.left()-p.committed, 0)
	share := available / time.Duration(max(len(p.Cases)-tried, 1))
	allowance := max(min(4*share, available/2), 50*shortestTurn)
	held := p.pool.get(spec, c.Group)
	l := &ladder{
		ctx: ctx, taker: held, driver: spec.Driver, calls: float64(max(c.Calls, 1)), check: min(share/32, longestCheck),
		core: p.machine.core(), releasing: !e.keepHeap,
		left: func() time.Duration { return allowance - (p.spent() - began) },
	}
	first := l.take(worker.Turn{Iterations: 1, Inspect: true})
	e.startup = p.spent() - began
	e.learn(l, first, l.climb(first))
	p.obeyBenchtime(e, l)
	if p.options.Benchtime == "" {
		e.glimpse = l.findGlimpse(e.turn)
		e.mayRunUp = l.allowsRunUp(e.turn, e.glimpse)
	}

	var outcome results.Outcome
	stopped, isOutcome := errors.AsType[*worker.Stopped](l.err)
	if isOutcome {
		outcome = stopped.Outcome
	}
	outcome = cmp.Or(outcome, p.pool.put(ctx, []*lease{held}, []results.Outcome{outcome})[0])
	switch {
	case l.err != nil && !isOutcome:
		return nil, l.err
	case limited && outcome.Kind == results.TimedOut:
		outcome = tooSlow(limit)
	case outcome == worker.NoSuchCase && c.Build != "" && c.Seen.Iterations == 0:
		outcome = results.Outcome{Kind: results.Skipped, Reason: results.NotInBuild}
	case outcome.Kind == "":
		return e, nil
	}
	p.outcomes[c.Key] = outcome
	return nil, nil
}

// learn takes in a case's first call and the turn that the ladder chose.
func (e *estimate) learn(l *ladder, first, turn worker.Sample) {
	e.turn, e.timed, e.cautions, e.unsteady = turn, l.timed, l.cautions, l.unsteady
	e.iteration = l.timedPart(turn) / time.Duration(turn.Iterations)
	e.startup = max(e.startup-turn.Wall/time.Duration(turn.Iterations), 0)
	maps.Copy(e.facts, first.Facts)
	extra := l.timedPart(first) - e.iteration
	if extra > max(e.iteration, shortestTurn) && l.calls == 1 {
		e.facts[results.FirstCallFact] = first.PerOp() / 1e9
	}
	e.cycle, e.spanning = l.cycle(turn, first.Heap), l.spanning
	e.quickCycle = e.cyclesQuickly()
	allocated := turn.Value(worker.Bytes) * l.calls * float64(turn.Iterations)
	switch {
	case l.driver == worker.NoDriver: // each of its processes warms itself
	case turn.Wall >= schedule.SlowTurn && extra < l.timedPart(turn)/4: // its first call is as good as any
	case allocated > 0 && turn.Wall < schedule.SlowTurn/4:
		// A heap takes fresh pages from the system until it has been through a few collections.
		e.warmups = 2
		if allocated > float64(first.Heap.Runway) && turn.Iterations < 4 {
			e.warmups = 3
		}
	default:
		e.warmups = 1
	}
}

// obeyBenchtime replaces the turn that the ladder chose with the one that the user asked for.
func (p *pilot) obeyBenchtime(e *estimate, l *ladder) {
	count, length, _ := ParseBenchtime(p.options.Benchtime)
	if length > 0 && !e.has(results.IgnoresN) {
		perIteration := float64(max(l.timedPart(e.turn), 1)) / float64(e.turn.Iterations)
		count = int(min(math.Ceil(float64(length)/perIteration), mostIterations))
		if e.timed > 0 {
			e.timed = length
		}
	} else if count > 0 {
		e.timed = 0
	}
	if count > 0 {
		e.recount(count, "--benchtime asks for")
	}
}

// recount gives a case another count than its ladder found.
func (e *estimate) recount(count int, why string) {
	const harmless = 4
	if count*harmless <= e.turn.Iterations && len(e.cautions) == 0 {
		text := fmt.Sprintf("needs %d iterations a turn to be sure to agree with a long run, and has the %d that %s",
			e.turn.Iterations, count, why)
		e.cautions = append(e.cautions, results.Caution{Kind: results.Unchecked, Text: text})
	}
	e.turn.Wall = e.wallAt(count)
	e.turn.Iterations = count
}

func (e *estimate) wallAt(count int) time.Duration {
	return time.Duration(min(float64(e.turn.Wall)*float64(count)/float64(e.turn.Iterations), float64(time.Hour)))
}

// ParseBenchtime reads "100x" as a count and "50ms" as a length. Both are 0 for an empty text.
func ParseBenchtime(text string) (count int, length time.Duration, err error) {
	if digits, isCount := strings.CutSuffix(text, "x"); isCount {
		count, err = strconv.Atoi(digits)
	} else if text != "" {
		length, err = time.ParseDuration(text)
	}
	if text != "" && (err != nil || count <= 0 && length <= 0 || count > mostIterations || length > time.Hour) {
		return 0, 0, fmt.Errorf("--benchtime %q is neither a count such as 100x nor a time such as 50ms", text)
	}
	return count, length, nil
}
