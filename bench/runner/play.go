package runner

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

// part is what one process does in a round.
type part struct {
	results.Step
	process  *lease
	glimpses []float64
	turns    []worker.Sample
	// outcome is set if the case ended, and its turns are then void.
	outcome results.Outcome
	// rested is when its latest turn ended.
	rested time.Duration
}

// play runs one round: the warm-ups, the glimpses, and then the turns.
func (s *session) play(ctx context.Context, round schedule.Round) ([]*part, error) {
	var parts []*part
	var leases []*lease
	for _, step := range round.Steps {
		process := s.pool.get(s.spec(step, round.Layout), s.cases[results.StepKey(step)].Group)
		parts, leases = append(parts, &part{Step: step, process: process}), append(leases, process)
	}
	err := s.warmUp(ctx, parts)
	if err == nil {
		err = s.takeTurns(ctx, round, parts)
	}
	var outcomes []results.Outcome
	for _, p := range parts {
		outcomes = append(outcomes, p.outcome)
	}
	for i, crash := range s.pool.put(ctx, leases, outcomes) {
		parts[i].outcome = cmp.Or(parts[i].outcome, crash)
	}
	return parts, cmp.Or(err, ctx.Err())
}

// warmUp starts the processes side by side, since nothing is timed yet.
func (s *session) warmUp(ctx context.Context, parts []*part) error {
	var warming errgroup.Group
	warming.SetLimit(runtime.NumCPU())
	for _, p := range parts {
		warming.Go(func() error {
			turn := worker.Turn{Touch: p.Touch}
			for range p.Warmups {
				if _, err := s.take(ctx, p, turn); err != nil {
					return err
				}
				turn.Touch = 0
			}
			return nil
		})
	}
	return warming.Wait()
}

// takeTurns starts them all on one core, because each core of a shared machine has its own ups and downs.
func (s *session) takeTurns(ctx context.Context, round schedule.Round, parts []*part) error {
	core := s.machine.core()
	for _, places := range round.Relays() {
		if err := s.relay(ctx, pick(parts, places), core); err != nil {
			return err
		}
	}
	for _, i := range round.Turns() {
		p := parts[i]
		if p.wentCold(s.machine.Now()) {
			if _, err := s.take(ctx, p, worker.Turn{Core: core}); err != nil {
				return err
			}
		}
		turn, err := s.take(ctx, p, worker.Turn{Core: core, LeadIn: p.LeadIn, RunUp: p.RunUp})
		if err != nil {
			return err
		}
		p.turns = append(p.turns, turn)
	}
	return nil
}

// pick returns the parts at some places, without those that have ended.
func pick(parts []*part, places []int) (picked []*part) {
	for _, i := range places {
		if parts[i].outcome.Kind == "" {
			picked = append(picked, parts[i])
		}
	}
	return picked
}

// relay has some parts take their glimpses. All are asked at once, and they keep the order among themselves.
func (s *session) relay(ctx context.Context, runners []*part, core int) error {
	baton, release := s.machine.baton()
	defer release()
	if baton == "" {
		return nil
	}
	var running errgroup.Group
	for place, p := range runners {
		relay := driver.Relay{
			Iterations: p.Glimpse,
			Laps:       p.Glimpses,
			Baton:      baton,
			Place:      place,
			Runners:    len(runners),
		}
		running.Go(func() error {
			sample, err := s.take(ctx, p, worker.Turn{Relay: relay, Core: core})
			p.glimpses = sample.Glimpses
			return err
		})
	}
	return running.Wait()
}

// take gives a turn the part's length. If the case is to blame for its end, that is the part's outcome and no error.
func (s *session) take(ctx context.Context, p *part, turn worker.Turn) (worker.Sample, error) {
	if p.outcome.Kind != "" {
		return worker.Sample{}, nil
	}
	turn.Iterations, turn.Timed = p.Iterations, p.Timed
	sample, err := p.process.Take(ctx, turn)
	p.rested = s.machine.Now()
	if stopped, ok := errors.AsType[*worker.Stopped](err); ok {
		p.outcome, err = stopped.Outcome, nil
	}
	return sample, err
}

// wentCold reports whether it has waited so long for a slow partner that the runtime has handed its pages back.
func (p *part) wentCold(now time.Duration) bool {
	waited := now - p.rested
	return p.Warmups > 0 && p.LeadIn == 0 && waited > schedule.SlowTurn && waited > 4*seconds(p.TurnSeconds)
}
