package runner

import (
	"cmp"
	"context"
	"fmt"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// rounds runs what the schedule asks for, and logs each round whole.
func (s *session) rounds(ctx context.Context, recorded *results.File) error {
	s.schedule = schedule.New(s.folder.Run.Plan, s.options.Settings, recorded)
	for {
		round, more := s.schedule.Next(s.spare())
		if !more {
			return nil
		}
		s.showRound(round)
		began := s.spent()
		played, err := s.play(ctx, round)
		if err != nil {
			return err
		}
		took := s.spent() - began
		if round.ForRatio {
			s.narrowed += took
		}
		s.schedule.Record(round, s.logRound(round, played), took)
		if err := s.revise(s.schedule.Review(round, s.spare())); err != nil {
			return err
		}
	}
}

func (s *session) logRound(round schedule.Round, played []worker.Result) []schedule.Result {
	s.log.Round(round.Number, round.Layout, duration(s.spent()))
	taken, ended := make([]schedule.Result, len(played)), map[results.Key]bool{}
	for i, part := range round.Parts {
		sample, outcome := played[i].Sample, played[i].Outcome
		passedLimit := outcome.Kind == results.TimedOut || outcome.Kind == results.OutOfMemory
		switch {
		case round.Purpose == schedule.Checking && passedLimit:
			s.logCautions(s.schedule.Outgrew(part))
			continue
		case outcome.Kind != "":
			if !ended[part.Key] { // its control may have ended too
				s.log.Outcome(part.Key, outcome)
			}
			taken[i].Ended, ended[part.Key] = true, true
			continue
		case part.Twin:
			s.log.Sample(store.Control, part.Key, sample.String())
		case round.Purpose == schedule.Refereeing:
			s.log.Sample(store.Referee, part.Key, sample.String())
		case round.Purpose != schedule.Checking:
			s.log.Sample(store.Ordinary, part.Key, sample.String())
		case round.Pauses(part):
			s.log.Sample(store.PausedLong, part.Key, sample.String())
		}
		if round.IsLong(part) {
			s.log.Sample(store.Long, part.Key, sample.String())
		}
		taken[i] = schedule.Result{
			Time: sample.PerOp() / 1e9, Iterations: sample.Iterations,
			Bytes: sample.Value(worker.Bytes), Allocations: sample.Value(worker.Allocations),
		}
	}
	return taken
}

func (s *session) logCautions(revision schedule.Revision) {
	for key, caution := range revision.Cautions {
		s.log.Caution(key, caution)
	}
}

// revise writes out what has been logged, and a change of plan.
func (s *session) revise(revision schedule.Revision) error {
	s.logCautions(revision)
	for _, key := range revision.Dropped {
		s.log.Outcome(key, noTimeLeft)
	}
	if len(revision.Superseded) == 0 {
		return s.log.Flush()
	}
	if err := s.log.Supersede(revision.Superseded); err != nil {
		return err
	}
	return s.folder.SaveRun()
}

func (s *session) showRound(round schedule.Round) {
	left := s.schedule.Needed()
	if s.options.Rounds == 0 {
		left = max(s.left(), left+s.reserved())
	}
	switch rounds := cmp.Or(s.options.Rounds, stats.FewestSamples); {
	case round.Purpose == schedule.Refereeing:
	case round.Purpose == schedule.Checking:
		s.show("long runs", left)
	case round.Purpose == schedule.Filling && round.Level < rounds:
		s.show(fmt.Sprintf("round %d of %d", round.Level+1, rounds), left)
	case round.ForRatio:
		s.show("narrowing the quoted ratios", left)
	default:
		s.show("sharpening what is in doubt", left)
	}
}
