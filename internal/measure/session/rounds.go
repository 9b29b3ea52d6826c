package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"puzzlebench/internal/measure/schedule"
	"puzzlebench/internal/measure/worker"
	"puzzlebench/internal/record"
	"puzzlebench/internal/stats"
)

// rounds runs what the schedule asks for, and logs each round whole.
func (s *session) rounds(ctx context.Context, recorded *record.File) error {
	plan := schedule.New(s.folder.Run.Plan, s.options.Settings, recorded)
	began := s.spent()
	for {
		round, more := plan.Next(s.left())
		if !more {
			return nil
		}
		s.showRound(round, plan, s.spent()-began)
		start := s.spent()
		turns, outcomes, err := s.play(ctx, round)
		if err != nil {
			return err
		}
		s.log.Round(round.Number, round.Layout, s.spent())
		results := make([]schedule.Result, len(round.Steps))
		samples, ended := summarise(turns), map[record.Key]bool{}
		for i, step := range round.Steps {
			key := record.StepKey(step)
			results[i].Ended = outcomes[i].Kind != ""
			switch {
			case !results[i].Ended:
				results[i].Time = samples[i].PerOp() / 1e9
				s.log.Sample(key, samples[i].String(), step.Control)
			case !ended[key]:
				ended[key] = true
				s.log.Outcome(key, outcomes[i])
			}
		}
		if err := s.log.Flush(); err != nil {
			return err
		}
		plan.Record(round, results, s.spent()-start)
	}
}

func (s *session) showRound(round schedule.Round, plan *schedule.Schedule, elapsed time.Duration) {
	left, doubts := plan.Needed()
	if doubts { // the most that it may take
		left = max(s.left(), 0)
	}
	last := cmp.Or(s.options.Rounds, max(stats.FewestSamples, s.options.Layouts))
	stage := fmt.Sprintf("round %d of %d", round.Level+1, last)
	if round.Sharpening || round.Level >= last {
		stage = "sharpening what is in doubt"
	}
	s.options.Progress(Progress{stage, elapsed.Seconds() / max((elapsed+left).Seconds(), 1e-9), left})
}

// play runs one round, and returns each step's turns or its outcome.
func (s *session) play(ctx context.Context, round schedule.Round) ([][]worker.Sample, []record.Outcome, error) {
	steps := round.Steps
	leases, turns, outcomes := make([]*lease, len(steps)), make([][]worker.Sample, len(steps)), make([]record.Outcome, len(steps))
	rested := make([]time.Duration, len(steps))
	take := func(i int) (worker.Sample, error) {
		if outcomes[i].Kind != "" {
			return worker.Sample{}, nil
		}
		sample, err := leases[i].Take(ctx, worker.Turn{Iterations: steps[i].Iterations, Timed: steps[i].Timed})
		rested[i] = s.machine.Now()
		if stopped, ok := errors.AsType[*worker.Stopped](err); ok {
			outcomes[i], err = stopped.Outcome, nil
		}
		return sample, err
	}

	// Nothing is timed yet, so the processes start and warm up side by side.
	var warming errgroup.Group
	warming.SetLimit(runtime.NumCPU())
	for i, step := range steps {
		leases[i] = s.pool.get(s.spec(step, round.Layout), s.cases[record.StepKey(step)].Group)
		warming.Go(func() (err error) {
			for range step.Warmups {
				if err == nil {
					_, err = take(i)
				}
			}
			return err
		})
	}
	err := warming.Wait()
	for _, i := range round.Turns() {
		if err == nil && wentCold(steps[i], s.machine.Now()-rested[i]) {
			_, err = take(i)
		}
		if err == nil {
			var sample worker.Sample
			sample, err = take(i)
			turns[i] = append(turns[i], sample)
		}
	}
	for i, crash := range s.pool.put(ctx, leases, outcomes) {
		if outcomes[i] = cmp.Or(outcomes[i], crash); outcomes[i].Kind != "" {
			turns[i] = nil
		}
	}
	return turns, outcomes, cmp.Or(err, ctx.Err())
}

// wentCold reports whether a step has waited so long for a slow partner that the runtime has handed its pages back.
func wentCold(step record.Step, waited time.Duration) bool {
	return step.Warmups > 0 && waited > schedule.SlowTurn && waited > 4*seconds(step.TurnSeconds)
}
