package runner

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"puzzlebench/bench/results"
)

// schedule returns the steps of one round (from 1), group by group, in the order they run.
func schedule(plan *results.Plan, seed uint64, round int) [][]results.Step {
	var groups [][]results.Step
	for _, g := range rand.New(rand.NewPCG(seed, uint64(round))).Perm(len(plan.Groups)) {
		var fast, slow []results.Step
		steps := plan.Groups[g].Steps
		for _, i := range rand.New(rand.NewPCG(^seed, uint64(g))).Perm(len(steps)) {
			switch step := steps[i]; {
			case round > step.Rounds:
			case step.Warmups == 0:
				slow = append(slow, step)
			default:
				fast = append(fast, step)
			}
		}
		// Fast steps stay together, since a slow one between them would undo their pairing.
		if fast, slow = balance(fast, round), balance(slow, round); round%2 == 0 {
			fast, slow = slow, fast
		}
		groups = append(groups, append(fast, slow...))
	}
	return groups
}

// balance returns a row of a Williams design: over n rounds, each of n steps takes
// every position once, and its predecessor keeps changing.
func balance(steps []results.Step, round int) []results.Step {
	n := len(steps)
	row := make([]results.Step, n)
	for i := range row {
		offset := (i + 1) / 2
		if i%2 == 0 {
			offset = n - offset
		}
		row[i] = steps[(offset+round)%n]
	}
	if n%2 == 1 && (round-1)/n%2 == 1 {
		slices.Reverse(row)
	}
	return row
}

// outstanding returns, by round, the part of the plan that has not been recorded.
func outstanding(run *results.Run, recorded *results.File) (rounds [][][]results.Step) {
	cells := map[string]*results.Cell{}
	for _, cell := range recorded.Cells {
		cells[cell.Name] = cell
	}
	for round := 1; ; round++ {
		groups := schedule(run.Plan, run.Seed, round)
		if len(slices.Concat(groups...)) == 0 {
			return rounds
		}
		for i := range groups {
			groups[i] = slices.DeleteFunc(groups[i], func(step results.Step) bool { return isRecorded(cells[step.Name], step, round) })
		}
		rounds = append(rounds, groups)
	}
}

func isRecorded(cell *results.Cell, step results.Step, round int) bool {
	switch {
	case cell == nil:
		return false
	case cell.Outcome.Kind != "":
		return true
	case step.Control:
		return slices.Contains(cell.Control.Rounds, round)
	default:
		return slices.ContainsFunc(cell.Samples, func(s *results.Samples) bool { return slices.Contains(s.Rounds, round) })
	}
}

func plannedSeconds(groups ...[]results.Step) (total float64) {
	for _, step := range slices.Concat(groups...) {
		total += step.Seconds
	}
	return total
}

// extended returns the plan with one more round of its fast steps, and the steps of that round.
func extended(plan *results.Plan, seed uint64, round int) (*results.Plan, [][]results.Step) {
	longer := &results.Plan{}
	for _, group := range plan.Groups {
		steps := slices.Clone(group.Steps)
		for i, step := range steps {
			if step.Warmups > 0 {
				steps[i].Rounds = round
			}
		}
		longer.Groups = append(longer.Groups, results.PlannedGroup{Steps: steps})
	}
	return longer, schedule(longer, seed, round)
}

// rounds runs what is outstanding. If mayExtend, time that the pilot overestimated goes to further rounds.
func (s *session) rounds(ctx context.Context, recorded *results.File, mayExtend bool) error {
	run := s.folder.Run
	rounds := outstanding(run, recorded)
	fewest, most, _ := planner{Settings: s.options.Settings}.rounds()
	total, done, began := plannedSeconds(slices.Concat(rounds...)...), 0.0, s.machine.now()
	// expected corrects a planned time by how the plan has held so far.
	expected := func(planned float64) time.Duration {
		return seconds(planned * (s.machine.now().Sub(began).Seconds() + 1) / (done + 1))
	}
	ended := map[string]bool{}
	for i := 0; ; i++ {
		round := i + 1
		if i == len(rounds) {
			longer, groups := extended(run.Plan, run.Seed, round)
			cost := plannedSeconds(groups...)
			if !mayExtend || round > most || cost == 0 || expected(cost) > s.timeLeft() {
				return nil
			}
			run.Plan, rounds, total = longer, append(rounds, groups), total+cost
			if err := s.folder.SaveRun(); err != nil {
				return err
			}
		}
		groups := rounds[i]
		// Only the clock ends a run early, never the samples, so stopping cannot favour a result.
		// It gives up planned rounds first, and the fewest for fast cases only to stay within a twentieth of its budget.
		cost := expected(plannedSeconds(groups...))
		overdue := round > slowRounds && s.options.Rounds == 0 && cost-s.timeLeft() > s.options.budget()/20
		if cost > 0 && (overdue || round > fewest && cost/2 > s.timeLeft()) {
			return s.folder.AddBudgetWarning(i, len(rounds))
		}
		for _, steps := range groups {
			planned := plannedSeconds(steps)
			if steps = slices.DeleteFunc(steps, func(step results.Step) bool { return ended[step.Name] }); len(steps) == 0 {
				total -= planned
				continue
			}
			s.options.Progress(Progress{Stage: fmt.Sprintf("round %d of %d", round, len(rounds)), Fraction: done / max(total, 1e-9), Left: expected(total - done)})
			err := s.measure(ctx, steps, func(step results.Step, taken measurement) error {
				if ended[step.Name] {
					return nil
				}
				if ended[step.Name] = taken.outcome.Kind != ""; ended[step.Name] {
					return s.folder.AddOutcome(step.Name, taken.outcome)
				}
				return s.folder.AddSample(round, step.Name, taken.text, step.Control)
			})
			if err != nil {
				return err
			}
			done += planned
		}
	}
}

// measurement is a step's sample, or the outcome that it met instead.
type measurement struct {
	sample
	outcome  results.Outcome
	overhead time.Duration
}

// measure runs steps in order, in as few processes as the target allows, and hands each result to keep.
func (s *session) measure(ctx context.Context, steps []results.Step, keep func(results.Step, measurement) error) error {
	for len(steps) > 0 {
		together := 1
		// A slow step runs alone: the memory that it leaves behind would disturb the next.
		for s.target.Scripted && together < len(steps) && steps[0].Warmups > 0 && steps[together].Warmups > 0 {
			together++
		}
		if err := s.measureTogether(ctx, steps[:together], keep); err != nil {
			return err
		}
		steps = steps[together:]
	}
	return nil
}

func (s *session) measureTogether(ctx context.Context, steps []results.Step, keep func(results.Step, measurement) error) error {
	req := request{steps: steps}
	for _, step := range steps {
		req.env = append(req.env, s.prepare(step.Name).Env...)
		req.deadline = max(req.deadline, s.options.deadline(s.cases[step.Name].Essential))
		if s.options.Deadline == 0 {
			req.deadline = max(req.deadline, seconds(5*step.Seconds))
		}
	}
	got, err := s.machine.execute(ctx, req)
	untimed, rest := got.wall, got.samples
	var kept []sample
	for _, step := range steps {
		count := samplesOf(step, s.target.Scripted)
		if len(rest) < count {
			break
		}
		taken := rest[count-1]
		untimed -= time.Duration(float64(taken.iterations+untimedIterations(step, s.target.Scripted)) * taken.iterationTime(s.cases[step.Name].Calls))
		kept, rest = append(kept, taken), rest[count:]
	}
	for i, taken := range kept {
		if err := keep(steps[i], measurement{sample: taken, overhead: max(untimed, 0) / time.Duration(len(steps))}); err != nil {
			return err
		}
	}
	if err != nil || len(kept) == len(steps) {
		return err
	}
	// Samples come in order, so the first step without one is the step that ended the process.
	if err := keep(steps[len(kept)], measurement{outcome: got.outcome}); err != nil {
		return err
	}
	return s.measure(ctx, steps[len(kept)+1:], keep)
}
