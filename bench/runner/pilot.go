package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// pilot tries the cases, cheapest first, and admits each if the budget holds all the samples that it is owed.
// Every case ends with a trial or an outcome.
type pilot struct {
	*session
	curves   map[curveID]*curve
	trials   map[results.Key]*trial
	outcomes map[results.Key]results.Outcome
	// committed is the seconds that the owed samples will take.
	committed float64
}

// pilot adds some cases to a plan that still needs so many seconds, and returns all that is then recorded.
func (s *session) pilot(
	ctx context.Context, cases []results.Case, plan *results.Plan, needed float64,
) (*results.File, error) {
	p := &pilot{s, map[curveID]*curve{}, map[results.Key]*trial{}, map[results.Key]results.Outcome{}, needed}
	sides := map[string][]results.Case{}
	for _, c := range cases {
		sides[c.Group] = append(sides[c.Group], c)
	}
	for waiting := p.curvesOf(cases, plan); len(waiting) > 0; {
		next := slices.MinFunc(waiting, func(a, b *curve) int { return slices.Compare(a.urgency[:], b.urgency[:]) })
		together := []results.Case{next.waiting[0]}
		if together[0].Build != "" { // one side alone compares nothing
			together = sides[together[0].Group]
		}
		if err := p.advance(ctx, together); err != nil {
			return nil, err
		}
		waiting = slices.DeleteFunc(waiting, func(c *curve) bool { return len(c.waiting) == 0 })
		if together[0].Keep && !slices.ContainsFunc(waiting, func(c *curve) bool { return c.waiting[0].Keep }) &&
			!p.fits(0) && !p.options.WholeCurves && !p.options.Quick {
			return nil, p.refuse(fmt.Sprintf("the %d cases that every run keeps", len(p.trials)), p.committed)
		}
	}
	if err := p.checkSiblings(ctx); err != nil {
		return nil, err
	}
	p.addTo(plan)
	return p.record(cases, plan)
}

// keeps reports whether a case is admitted whatever time is left.
func (s *session) keeps(c results.Case) bool {
	return c.Keep || c.Problem != "" && s.options.WholeCurves
}

func (p *pilot) refuse(what string, seconds float64) error {
	needed := duration(math.Ceil(tuning.Margin * (p.spent() + seconds)))
	return Refuse("--budget %v is too small for %s: at least %v is needed; raise it, or use --bench, "+
		"--filter or --quick",
		p.options.Budget(), what, needed)
}

func (p *pilot) fits(seconds float64) bool {
	return p.committed+seconds <= p.left()+tuning.LeastOverrun
}

func (p *pilot) rounds() int { return cmp.Or(p.options.Rounds, stats.FewestSamples) }

// owed is the seconds of some cases' samples at their shortest, with their share of controls and the referee.
func (p *pilot) owed(trials []*trial) (seconds float64) {
	for _, t := range trials {
		step, rounds := p.stepOf(t, tuning.ShortestSample, t.pilot.Call), float64(p.rounds())
		switch {
		case p.hasSample(t):
			rounds--
		case step.Length() < tuning.SlowCall:
			rounds = tuning.Margin*rounds + float64(tuning.FewestReferees)
		}
		seconds += step.Seconds() * rounds
	}
	return seconds
}

// hasSample reports whether the pilot's call of a case serves as its first sample. A call of seconds is too long for
// any rival to share its luck, so little is lost by its having none. Builds are compared only in pairs.
func (p *pilot) hasSample(t *trial) bool {
	return t.sample != nil && t.Build == "" && p.options.Rounds == 0 && p.options.Benchtime == ""
}

// LongestCall is the seconds at which a curve ends. A run of few cases can afford more.
func LongestCall(budgetSeconds float64, cases int) float64 {
	return max(math.Floor(budgetSeconds/float64((stats.FewestSamples+1)*cases)), tuning.LongestCall)
}

var noTimeLeft = results.Skip(results.OverBudget,
	"no time was left for its samples; raise --budget, or choose cases with --bench")

// advance tries one case, or one benchmark in every build with the baseline first, and admits all or none.
func (p *pilot) advance(ctx context.Context, together []results.Case) error {
	isFirst, kept := len(p.trials) == 0 && p.committed == 0, p.keeps(together[0])
	leastCost := 0.0
	for _, c := range together {
		on := p.curves[curveOf(c)]
		leastCost += float64(p.rounds()) * max(on.atLeast(c.Size), tuning.ShortestSample)
		defer on.remove(c.Key)
	}
	// A size that only fills a gap must not risk the samples of the others.
	margin := 0.0
	if p.curves[curveOf(together[0])].fill[together[0].Key] {
		margin = tuning.LeastOverrun + (tuning.Margin-1)*p.committed
	}
	var tried []*trial
	for _, c := range together {
		on := p.curves[curveOf(c)]
		switch {
		case c.Outcome.Kind != "":
			p.outcomes[c.Key] = c.Outcome
		case c.Size >= on.endSize:
			p.outcomes[c.Key] = on.end
		case len(tried) == 0 && !isFirst && !kept && !p.fits(leastCost+margin):
			p.end(c, noTimeLeft)
		default:
			t, err := p.try(ctx, c, p.longestCallOf(c, tried))
			if err != nil {
				return err
			}
			if t != nil {
				tried = append(tried, t)
			}
		}
	}
	if !kept && !p.fits(p.owed(tried)) {
		tried = p.withoutFarSlower(tried)
	}
	switch {
	case len(tried) == 0:
	case kept, p.fits(p.owed(tried) + margin), isFirst && p.options.Quick:
		p.admit(tried)
	case isFirst:
		return p.refuse(tried[0].Name, p.owed(tried))
	default:
		for _, t := range tried {
			p.end(t.Case, noTimeLeft)
		}
	}
	return nil
}

// farSlower is the seconds of a call from which a build is far slower than the baseline, on one reading of each.
func farSlower(baseline *trial) float64 {
	return math.Ceil(max(2*tuning.Near*baseline.pilot.Call, tuning.LongestCall))
}

// withoutFarSlower ends the builds that cannot be afforded because the change has made them slow.
// That is an answer, which the lack of time is not.
func (p *pilot) withoutFarSlower(tried []*trial) (others []*trial) {
	for _, t := range tried {
		if t.pilot.Call > farSlower(tried[0]) {
			p.end(t.Case, results.SlowerThan(math.Floor(t.pilot.Call)))
		} else {
			others = append(others, t)
		}
	}
	return others
}

// longestCallOf is the seconds after which a case's first call is not waited for, and its curve ends.
// It is 0 if only the deadline ends it, because no growth explains a call that long. It would be a hang.
func (p *pilot) longestCallOf(c results.Case, earlierBuilds []*trial) float64 {
	limit := LongestCall(p.options.BudgetSeconds, len(p.Cases))
	if len(earlierBuilds) > 0 {
		limit = max(limit, farSlower(earlierBuilds[0]))
	}
	_, utmost := Predict(p.curves[curveOf(c)].below(c.Size), c.Size)
	if c.Keep || utmost*float64(max(c.Inputs, 1)) < limit {
		return 0
	}
	return limit
}

// end gives a case an outcome, which the larger sizes of its curve share.
func (p *pilot) end(c results.Case, outcome results.Outcome) {
	p.outcomes[c.Key] = outcome
	if outcome.IsFailure() {
		outcome = results.Skip(outcome.Cause(), "a smaller size was ended")
	}
	p.curves[curveOf(c)].endAt(c.Size, outcome)
}

func (p *pilot) admit(trials []*trial) {
	p.committed += p.owed(trials)
	for _, t := range trials {
		on := p.curves[curveOf(t.Case)]
		p.trials[t.Key], on.measured = t, append(on.measured, Point{t.Size, t.pilot.Call})
		if facts := p.prepare(t.Key, 0).Facts; facts != nil {
			maps.Copy(t.facts, facts())
		}
	}
}

// try runs a case alone. If limit is set, a first call of more seconds is not waited for.
// The trial is nil if the case met an outcome instead.
func (p *pilot) try(ctx context.Context, c results.Case, limit float64) (*trial, error) {
	p.show("pilot", max(p.left(), p.committed)+p.reserved())
	if outcome := p.prepare(c.Key, 0).Outcome; outcome.Kind != "" {
		p.outcomes[c.Key] = outcome
		return nil, nil
	}
	pr := &probe{trial: &trial{Case: c}, ctx: ctx, machine: p.machine, driven: p.job(c.Key, 0), limits: p.limitsFor}
	pr.plain = pr.driven
	pr.plain.Binary = cmp.Or(p.Programs[SourceOf(c.Key)].Unchanged, pr.driven.Binary)
	limits := p.firstLimits(c, limit)
	began := p.spent()
	started, err := pr.start(limits)
	cutOff := err != nil && limits.First > 0 && len(started.Reports) == 0 // a later call that never ends is a hang
	if err == nil {
		err = pr.learn(started)
	}
	ended, isOutcome := errors.AsType[*stopped](err)
	switch {
	case !isOutcome:
		return pr.trial, err
	case ended.Outcome.Kind == results.TimedOut && cutOff:
		p.end(c, results.SlowerThan(limit))
	case ended.Outcome.Kind == results.TimedOut:
		p.shift -= p.spent() - began // the others should not pay for a hang
		p.end(c, ended.Outcome)
	case ended.Outcome.Kind == results.OutOfMemory:
		p.end(c, ended.Outcome)
	case ended.IsMissing() && c.Build != "" && c.Seen == 0:
		p.outcomes[c.Key] = results.Skip(results.NotInBuild, "")
	default:
		p.outcomes[c.Key] = ended.Outcome
	}
	return nil, nil
}

// firstLimits are those of a case's first process. They may cut its first call off before the deadline.
func (p *pilot) firstLimits(c results.Case, limit float64) worker.Limits {
	if c.Keep {
		return p.limitsFor(p.options.BudgetSeconds)
	}
	limits := p.options.Limits()
	if withInputs := duration(limit*tuning.Settled) + 2*c.Seen; limit > 0 && withInputs < limits.Deadline {
		limits.First = withInputs
	}
	return limits
}

// record writes the pilot's findings, and then the plan, whose presence says that they are whole.
func (p *pilot) record(cases []results.Case, plan *results.Plan) (*results.File, error) {
	earlier, err := p.folder.Continue()
	if err != nil {
		return nil, err
	}
	round := earlier.Rounds
	for _, c := range cases {
		t := p.trials[c.Key]
		if t == nil {
			p.log.Outcome(c.Key, p.outcomes[c.Key])
			continue
		}
		p.log.Facts(c.Key, t.facts)
		for _, caution := range slices.Concat(c.Cautions, t.cautions) {
			p.log.Caution(c.Key, caution)
		}
	}
	// The plan comes before any sample, since a folder with samples and no plan cannot be resumed.
	if err := p.log.Flush(); err != nil {
		return nil, err
	}
	p.folder.Run.Plan = plan
	if err := p.folder.SaveRun(); err != nil {
		return nil, err
	}
	for _, c := range cases {
		if t := p.trials[c.Key]; t != nil && p.hasSample(t) {
			round++
			// The binary as it was linked stands for the last layout, which places functions as a plain link does.
			p.log.Round(round, p.lastLayout(), duration(p.spent()))
			p.log.Sample(store.Ordinary, c.Key, t.sample.String())
		}
	}
	if err := p.log.Flush(); err != nil {
		return nil, err
	}
	return p.folder.Continue()
}

func (s *session) lastLayout() int {
	if s.options.Layouts > 1 {
		return s.options.Layouts
	}
	return 0
}
