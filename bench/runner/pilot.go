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
	"puzzlebench/bench/stats"
)

// pilot tries the cases, cheapest first, and admits each if the budget holds all the samples that it is owed.
// A trial costs about as much as one of those, so the pilot keeps to a small share of any budget.
type pilot struct {
	*session
	trials   map[results.Key]*trial
	outcomes map[results.Key]results.Outcome
	// committed is the seconds that the owed samples will take.
	committed float64
}

// pilot adds some cases to a plan that still needs so many seconds, and returns all that is then recorded.
func (s *session) pilot(
	ctx context.Context, cases []results.Case, plan *results.Plan, needed float64,
) (*results.File, error) {
	p := &pilot{s, map[results.Key]*trial{}, map[results.Key]results.Outcome{}, needed}
	if err := p.tryEssential(ctx, cases); err != nil {
		return nil, err
	}
	for waiting := s.curvesOf(cases, plan); len(waiting) > 0; {
		next := slices.MinFunc(waiting, func(a, b *curve) int { return cmp.Compare(a.urgency, b.urgency) })
		if err := p.advance(ctx, next); err != nil {
			return nil, err
		}
		waiting = slices.DeleteFunc(waiting, func(c *curve) bool { return len(c.waiting) == 0 })
	}
	if err := p.checkSiblings(ctx); err != nil {
		return nil, err
	}
	p.addTo(plan)
	return p.record(cases, plan)
}

func (p *pilot) tryEssential(ctx context.Context, cases []results.Case) error {
	for _, c := range cases {
		if !c.Keep {
			continue
		}
		t, err := p.try(ctx, c, 0)
		if err != nil {
			return err
		}
		if t != nil {
			p.admit(t)
		}
	}
	essential := fmt.Sprintf("the %d largest cases that every run keeps", len(p.trials))
	if len(p.trials) > 0 && !p.fits(0) && !p.options.Quick {
		return p.refuse(essential, p.committed)
	}
	return nil
}

func (p *pilot) refuse(what string, seconds float64) error {
	const margin = 1.3 // for the report's share, and for the next pilot to come out a little slower
	return Refuse(
		"--budget %v is too small for %s: at least %v is needed; raise it, or use --bench, --filter or --quick",
		p.options.Budget(),
		what,
		duration(math.Ceil(margin*(p.spent()+seconds))),
	)
}

func (p *pilot) fits(seconds float64) bool {
	return p.committed+seconds <= p.left()+tuning.LeastOverrun
}

func (p *pilot) rounds() int { return cmp.Or(p.options.Rounds, stats.FewestSamples) }

// owed is the seconds of a case's samples at their shortest, with its share of its group's control and trials.
func (p *pilot) owed(t *trial) float64 {
	const withControl = 1.3
	step := p.stepOf(t, tuning.ShortestSample, t.step.CallSeconds)
	rounds := float64(step.Rounds)
	switch {
	case p.hasSample(t):
		rounds--
	case step.Length() < tuning.SlowCall:
		rounds *= withControl
	}
	return step.Seconds() * rounds
}

// hasSample reports whether the pilot's call of a case serves as its first sample. A call of seconds is too long for
// any rival to share its luck, so little is lost by its having none. Builds are compared only in pairs.
func (p *pilot) hasSample(t *trial) bool {
	return t.sample != nil && t.Build == "" && p.options.Rounds == 0 && p.options.Benchtime == ""
}

func (p *pilot) admit(t *trial) {
	p.committed += p.owed(t)
	p.trials[t.Key] = t
	if facts := p.prepare(t.Key, 0).Facts; facts != nil {
		maps.Copy(t.facts, facts())
	}
}

// LongestCall is the seconds at which a curve ends. A run of few cases can afford more.
func LongestCall(budgetSeconds float64, cases int) float64 {
	return max(math.Floor(budgetSeconds/float64((stats.FewestSamples+1)*cases)), tuning.LongestCall)
}

// advance tries the next case of a curve.
func (p *pilot) advance(ctx context.Context, on *curve) error {
	const rough = 1.5 // a near miss is tried
	c, likely, utmost := on.pop()
	defer on.rank()
	limit, first := LongestCall(p.options.BudgetSeconds, len(p.Cases)), len(p.trials) == 0 && p.committed == 0
	switch {
	case c.Keep:
		on.add(p.trials[c.Key])
		return nil
	case c.Outcome.Kind != "":
		p.outcomes[c.Key] = c.Outcome
		return nil
	case on.end.Kind != "":
	case len(on.measured) > 0 && likely > rough*limit:
		on.end = results.SlowerThan(limit)
	case !first && !p.fits(float64(p.rounds())*(likely/rough+tuning.ShortestSample)):
		on.end = noTimeLeft
	}
	if on.end.Kind != "" {
		p.outcomes[c.Key] = on.end
		return nil
	}
	if utmost < limit { // no growth explains a call that long, so it would be a hang
		limit = 0
	}
	t, err := p.try(ctx, c, limit)
	switch outcome := p.outcomes[c.Key]; {
	case err != nil:
		return err
	case outcome.Kind == results.TimedOut, outcome.Kind == results.OutOfMemory:
		on.end = results.Outcome{Kind: results.Skipped, Reason: string(outcome.Cause()) + ": a smaller size was ended"}
	case t == nil && (outcome == results.SlowerThan(limit) || p.prepare(c.Key, 0).Outcome.Kind != ""):
		on.end = outcome
	case t == nil:
	case p.fits(p.owed(t)), first && p.options.Quick:
		on.add(t)
		p.admit(t)
	case first || p.left() < 0 && len(on.measured) == 0 && t.sample != nil:
		return p.refuse(t.Name, p.committed+p.owed(t))
	default:
		on.end, p.outcomes[c.Key] = noTimeLeft, noTimeLeft
	}
	return nil
}

var noTimeLeft = results.Skip(results.OverBudget,
	"no time was left for its samples; raise --budget, or choose cases with --bench")

// try runs a case alone. If limit is set, a first call of more seconds is not waited for.
// The trial is nil if the case met an outcome instead.
func (p *pilot) try(ctx context.Context, c results.Case, limit float64) (*trial, error) {
	p.show("pilot", p.left())
	if outcome := p.prepare(c.Key, 0).Outcome; outcome.Kind != "" {
		p.outcomes[c.Key] = outcome
		return nil, nil
	}
	limits := p.options.Limits()
	if c.Keep && p.options.Deadline == 0 {
		limits.Deadline = max(p.options.Budget(), duration(120))
	}
	pr := &probe{trial: &trial{Case: c}, ctx: ctx, machine: p.machine, job: p.job(c.Key, 0), limits: limits}
	cutOff := duration(limit*1.25) + 2*c.Seen // for the process and its inputs
	limited := limit > 0 && cutOff < limits.Deadline
	if limited {
		pr.limits.Deadline = cutOff
	}
	began := p.spent()
	pr.start()
	limited, pr.limits = limited && pr.err != nil, limits
	pr.learn()

	ended, isOutcome := errors.AsType[*stopped](pr.err)
	switch {
	case !isOutcome:
		return pr.trial, pr.err
	case ended.Outcome.Kind == results.TimedOut && limited:
		ended.Outcome = results.SlowerThan(limit)
	case ended.Outcome.Kind == results.TimedOut: // the others should not pay for a hang
		p.shift -= p.spent() - began
	case ended.IsMissing() && c.Build != "" && c.Seen == 0:
		ended.Outcome = results.Skip(results.NotInBuild, "")
	}
	p.outcomes[c.Key] = ended.Outcome
	return nil, nil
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
		for _, caution := range t.cautions {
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
