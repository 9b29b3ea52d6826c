package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"puzzlebench/bench/results"
)

// pilot finds out what the cases cost, and admits them while the budget lasts.
type pilot struct {
	*session
	planner
	admitted []*estimate
	outcomes map[string]results.Outcome
	facts    map[string]map[string]float64
	// What the admitted cases will cost at the least, with comfortable rounds, and for the slow optional ones alone.
	least, comfortable, slowOptional time.Duration
	tried                            int
}

func (s *session) pilot(ctx context.Context) error {
	p := &pilot{
		session: s, planner: planner{s.options.Settings, s.target.Scripted},
		outcomes: map[string]results.Outcome{}, facts: map[string]map[string]float64{},
	}
	if err := p.tryEssential(ctx); err != nil {
		return err
	}
	if err := p.tryHeadline(ctx); err != nil {
		return err
	}
	if err := p.tryOptional(ctx); err != nil {
		return err
	}
	if err := p.rehearse(ctx); err != nil {
		return err
	}
	plan, dropped := p.fit(p.admitted, s.timeLeft())
	for _, e := range dropped {
		p.outcomes[e.Name] = overBudget("it takes", e.iteration)
	}
	return p.record(plan)
}

func (p *pilot) tryEssential(ctx context.Context) error {
	for _, c := range p.target.Cases {
		if !c.Essential {
			continue
		}
		e, err := p.probe(ctx, c)
		if err != nil {
			return err
		}
		if e != nil {
			p.admit(e)
		}
	}
	if len(p.admitted) > 0 && p.least > p.timeLeft() && !p.Quick {
		return p.refuse(fmt.Sprintf("the %d largest cases that every run keeps", len(p.admitted)), p.least)
	}
	return nil
}

// tryHeadline has no smaller sizes to predict from, so it relies on the probe's deadline.
func (p *pilot) tryHeadline(ctx context.Context) error {
	for _, c := range p.target.Cases {
		if c.Headline && !c.Essential {
			if err := p.advance(ctx, &series{[]Case{c}, &curve{}}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *pilot) refuse(what string, cost time.Duration) error {
	const margin = 1.3 // for the report's share, and for the next pilot to come out a little slower
	needed := seconds(margin * (p.machine.now().Sub(p.options.Started) + cost).Seconds())
	return &RefusalError{fmt.Sprintf("--budget %v is too small for %s: at least %v is needed; raise it, or use --filter or --quick",
		p.options.budget(), what, needed.Truncate(time.Second)+time.Second)}
}

func (p *pilot) tryOptional(ctx context.Context) error {
	all := seriesOf(p.target.Cases)
	for len(all) > 0 {
		next := slices.MinFunc(all, byUrgency)
		if err := p.advance(ctx, next); err != nil {
			return err
		}
		all = slices.DeleteFunc(all, func(s *series) bool { return len(s.waiting) == 0 })
	}
	return nil
}

// advance tries the next case of a series.
func (p *pilot) advance(ctx context.Context, s *series) error {
	guess := &estimate{Case: s.waiting[0], control: s.waiting[0].Baseline}
	guess.setIteration(float64(s.predicted()))
	s.waiting = s.waiting[1:]
	// The very first case is always tried, so that a refusal can say what is needed.
	first := len(p.admitted) == 0 && !p.skippedForTime()
	switch {
	case p.ruledOut(guess.Case):
		return nil
	case s.stopped.Kind != "" && guess.Size >= s.stoppedAt:
		p.outcomes[guess.Name] = s.stopped
		return nil
	case !first && !p.fits(guess, guess.iteration):
		p.outcomes[guess.Name] = overBudget("predicted to take", guess.iteration)
		s.stop(guess.Size, smallerDidNotFit)
		return nil
	}
	e, err := p.probe(ctx, guess.Case)
	switch outcome := p.outcomes[guess.Name]; {
	case err != nil:
		return err
	case outcome.Kind == results.TimedOut, outcome.Kind == results.OutOfMemory:
		s.stop(guess.Size, results.Outcome{Kind: results.Skipped, Reason: outcome.Cause() + ": a smaller size was ended"})
	case outcome.Cause() == results.OverBudget:
		s.stop(guess.Size, smallerDidNotFit)
	case e == nil:
	case p.fits(e, 0), first && p.Quick:
		s.add(e)
		p.admit(e)
	case first:
		return p.refuse("even the first case, "+e.Name, p.leastCost(e)+p.cost(preferredSample, 1, e))
	default:
		s.add(e)
		p.outcomes[e.Name] = overBudget("it takes", e.iteration)
	}
	return nil
}

func (p *pilot) skippedForTime() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.outcomes)), func(o results.Outcome) bool { return o.Cause() == results.OverBudget })
}

// ruledOut records a case that cannot be measured whatever the budget.
func (p *pilot) ruledOut(c Case) bool {
	if c.Outcome.Kind != "" {
		p.outcomes[c.Name] = c.Outcome
	} else if skip := p.prepare(c.Name).Skip; skip != "" {
		p.outcomes[c.Name] = results.Outcome{Kind: results.Skipped, Reason: skip}
	}
	return p.outcomes[c.Name].Kind != ""
}

// fits reports whether the budget holds e as well, after spending more on the pilot.
// Slow cases may take a fifth of it outright, and more only if fast ones keep comfortable rounds.
func (p *pilot) fits(e *estimate, pilotCost time.Duration) bool {
	cost := p.leastCost(e) + pilotCost
	left := p.timeLeft() - cost
	return p.least <= left && (!e.slow() || p.slowOptional+cost <= p.options.budget()/5 || p.comfortable <= left)
}

// longestAffordable is the longest call that fits could still admit, with time for the process and its inputs.
func (p *pilot) longestAffordable() time.Duration {
	_, _, rounds := p.planner.rounds()
	spare := min(max(p.options.budget()/5-p.slowOptional, p.timeLeft()-p.comfortable), p.timeLeft()-p.least)
	return max(spare, 0)/time.Duration(rounds+1) + time.Second
}

func (p *pilot) admit(e *estimate) {
	fewest, most, _ := p.planner.rounds()
	rehearsal := time.Duration(0)
	if !e.slow() {
		rehearsal = p.cost(shortestSample, 1, e)
	} else if !e.Essential {
		p.slowOptional += p.leastCost(e)
	}
	p.least += p.leastCost(e) + rehearsal
	p.comfortable += p.cost(p.wantedSample(), min(max(comfortableRounds, fewest), most), e) + rehearsal
	p.admitted = append(p.admitted, e)
	if facts := p.prepare(e.Name).Facts; facts != nil {
		maps.Copy(p.facts[e.Name], facts())
	}
}

// probe runs a case alone. For a slow case that is one call, which also checks its answer
// and reads its memory. The estimate is nil if the case ended with an outcome instead.
func (p *pilot) probe(ctx context.Context, c Case) (*estimate, error) {
	p.tried++
	p.options.Progress(Progress{Stage: "pilot", Fraction: float64(p.tried) / float64(len(p.target.Cases))})
	if p.ruledOut(c) {
		return nil, nil
	}
	req := request{steps: []results.Step{{Name: c.Name}}, env: p.prepare(c.Name).Env, deadline: p.options.deadline(c.Essential)}
	// A prediction can be far out. A call that is already too long to be admitted is not waited for.
	hopeful := !c.Essential && c.Seen == 0 && p.options.Deadline == 0 && len(p.admitted) > 0
	if hopeful {
		req.deadline = min(req.deadline, p.longestAffordable())
	}
	got, err := p.machine.execute(ctx, req)
	if hopeful && got.outcome.Kind == results.TimedOut {
		got.outcome = overBudget("it takes over", req.deadline)
	}
	if err != nil || len(got.samples) == 0 {
		p.outcomes[c.Name] = got.outcome
		return nil, err
	}
	sample := got.samples[0]
	e := &estimate{Case: c, allocated: sample.values["B/op"], control: c.Baseline}
	e.setIteration(sample.iterationTime(c.Calls))
	e.overhead = max(got.wall-time.Duration(float64(sample.iterations)*e.perIteration), 0)
	if p.scripted && !e.slow() {
		e.overhead /= 4 // it will share its process; the rehearsal gives the real figure
	}
	p.facts[c.Name] = map[string]float64{}
	if peak, ok := sample.values[results.PeakUnit]; ok {
		p.facts[c.Name][results.PeakUnit] = peak
	} else if got.resident > 0 {
		p.facts[c.Name][results.ResidentUnit] = float64(got.resident)
	}
	return e, nil
}

// rehearse runs the fast cases through one round that is not kept. A probe is
// cold and alone; this gives warm times, and what a round really costs.
func (p *pilot) rehearse(ctx context.Context) error {
	order := map[string]int{}
	for i, c := range p.target.Cases {
		order[c.Name] = i
	}
	slices.SortFunc(p.admitted, func(a, b *estimate) int { return cmp.Compare(order[a.Name], order[b.Name]) })
	sample := p.wantedSample()
	if p.comfortable > p.timeLeft() {
		sample = shortestSample
	}
	groups := byGroup(slices.DeleteFunc(slices.Clone(p.admitted), (*estimate).slow))
	for i, group := range groups {
		p.options.Progress(Progress{Stage: "rehearsal", Fraction: float64(i) / float64(len(groups))})
		steps, byName := make([]results.Step, len(group)), map[string]*estimate{}
		for i, e := range group {
			steps[i], byName[e.Name] = p.step(e, sample, 1), e
		}
		err := p.measure(ctx, steps, func(step results.Step, taken measurement) error {
			if p.outcomes[step.Name] = taken.outcome; taken.outcome.Kind == "" {
				e := byName[step.Name]
				e.setIteration(taken.iterationTime(e.Calls))
				e.overhead = taken.overhead
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	p.admitted = slices.DeleteFunc(p.admitted, func(e *estimate) bool { return p.outcomes[e.Name].Kind != "" })
	return nil
}

// record writes the pilot's findings, and then the plan, whose presence says that they are whole.
func (p *pilot) record(plan *results.Plan) error {
	for _, warning := range machineWarnings() {
		if err := p.folder.AddWarning(warning); err != nil {
			return err
		}
	}
	for _, c := range p.target.Cases {
		var err error
		if outcome := p.outcomes[c.Name]; outcome.Kind != "" {
			err = p.folder.AddOutcome(c.Name, outcome)
		} else {
			err = p.folder.AddFacts(c.Name, p.facts[c.Name])
		}
		if err != nil {
			return err
		}
	}
	p.folder.Run.Plan = plan
	return p.folder.SaveRun()
}
