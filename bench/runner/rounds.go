package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// rounds runs what the schedule asks for, and logs each round whole.
func (s *session) rounds(ctx context.Context, recorded *results.File) error {
	plan := schedule.New(s.folder.Run.Plan, s.options.Settings, recorded)
	for {
		round, more := plan.Next(s.left())
		if !more {
			return nil
		}
		s.showRound(round, plan)
		start := s.spent()
		played, err := s.play(ctx, round, plan)
		if err != nil {
			return err
		}
		plan.Record(round, s.logRound(round, played, plan), s.spent()-start)
		if err := s.revise(plan.Review(round, s.left())); err != nil {
			return err
		}
	}
}

func (s *session) logRound(round schedule.Round, played []worker.Result, plan *schedule.Schedule) []schedule.Result {
	s.log.Round(round.Number, round.Layout, duration(s.spent()))
	taken, ended := make([]schedule.Result, len(played)), map[results.Key]bool{}
	for i, part := range round.Parts {
		sample, outcome := played[i].Sample, played[i].Outcome
		switch {
		case round.Purpose == schedule.Checking && slices.Contains(limited, outcome.Kind):
			plan.Fix(part)
			text := fmt.Sprintf("outgrew its time or memory in a run of %d iterations, "+
				"so its cost depends on the iteration count; --benchtime Nx sets the count", part.Count)
			s.log.Caution(part.Key, results.Caution{Kind: results.DependsOnN, Text: text})
			continue
		case outcome.Kind != "":
			if !ended[part.Key] { // its control may have ended too
				s.log.Outcome(part.Key, outcome)
			}
			taken[i].Ended, ended[part.Key] = true, true
			continue
		case part.Twin:
			s.log.Sample(store.Control, part.Key, sample.String())
		case round.Purpose != schedule.Checking:
			s.log.Sample(store.Ordinary, part.Key, sample.String())
		}
		if round.IsLong(part) {
			s.log.Sample(store.Long, part.Key, sample.String())
		}
		report := sample.Report
		taken[i] = schedule.Result{
			Time:  sample.PerOp() / 1e9,
			Bytes: sample.Value(worker.Bytes),
			Cold:  report.StretchPace > 0 && report.TurnPace > tuning.Cold*report.StretchPace,
		}
	}
	return taken
}

// limited are the outcomes of a process that was ended from outside.
var limited = []results.OutcomeKind{results.TimedOut, results.OutOfMemory}

// revise writes out the round, and what its review has changed.
func (s *session) revise(revision schedule.Revision) error {
	for key, caution := range revision.Cautions {
		s.log.Caution(key, caution)
	}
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

func (s *session) showRound(round schedule.Round, plan *schedule.Schedule) {
	left := max(s.left(), plan.Needed())
	if s.options.Rounds > 0 {
		left = plan.Needed()
	}
	switch rounds := cmp.Or(s.options.Rounds, stats.FewestSamples); {
	case round.Purpose == schedule.Checking:
		s.show("long runs", left)
	case round.Purpose == schedule.Filling && round.Level < rounds:
		s.show(fmt.Sprintf("round %d of %d", round.Level+1, rounds), left)
	default:
		s.show("sharpening what is in doubt", left)
	}
}
