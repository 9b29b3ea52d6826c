package runner

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// rounds runs what the schedule asks for, and logs each round whole.
func (s *session) rounds(ctx context.Context, recorded *results.File) error {
	plan := schedule.New(s.folder.Run.Plan, s.options.Settings, recorded)
	began := s.spent()
	for {
		round, more := plan.Next(s.left())
		if !more {
			return nil
		}
		s.showRound(round, plan, s.spent()-began)
		start := s.spent()
		parts, err := s.play(ctx, round)
		if err != nil {
			return err
		}
		taken := s.logRound(round, parts)
		if err := s.log.Flush(); err != nil {
			return err
		}
		plan.Record(round, taken, s.spent()-start)
	}
}

func (s *session) logRound(round schedule.Round, parts []*part) []schedule.Result {
	s.log.Round(round.Number, round.Layout, s.spent())
	taken := make([]schedule.Result, len(parts))
	steady, ended := steadyTimes(parts), map[results.Key]bool{}
	for i, p := range parts {
		key := results.StepKey(p.Step)
		if p.outcome.Kind != "" {
			if !ended[key] { // its control may have ended too
				s.log.Outcome(key, p.outcome)
			}
			taken[i].Ended, ended[key] = true, true
			continue
		}
		sample := summarise(p.turns)
		taken[i].Time = sample.PerOp() / 1e9
		s.log.Sample(key, sample.String(), p.Control)
		if steady[p] > 0 && sample.Value(worker.Nanoseconds) > 0 {
			taken[i].Steady = results.Steady{Seconds: steady[p] / 1e9, Bytes: sample.Value(worker.Bytes)}
			s.log.Steady(taken[i].Steady)
		}
	}
	return taken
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
