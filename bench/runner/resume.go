package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/stats"
)

// resume takes up a run that has a plan. A larger budget extends it, and tries again the cases that it had no time for.
func (s *session) resume(ctx context.Context) (*results.File, error) {
	run := s.folder.Run
	if err := s.checkPlan(run.Plan); err != nil {
		return nil, err
	}
	recorded, err := s.folder.Continue()
	if err != nil {
		return nil, err
	}
	s.shift = recorded.Spent - s.machine.Now().Seconds()
	if s.options.BudgetSeconds <= run.BudgetSeconds {
		if recorded.Finished {
			s.narrowed = tuning.ForRatios * run.BudgetSeconds
		}
		return recorded, nil
	}
	run.BudgetSeconds = s.options.BudgetSeconds
	unmeasured := map[results.Key]bool{}
	for _, cell := range recorded.Cells {
		unmeasured[results.KeyOf(cell)] = cell.Outcome.Cause() == results.OverBudget
	}
	run.Plan.Groups = slices.DeleteFunc(run.Plan.Groups, func(g *results.PlannedGroup) bool {
		g.Steps = slices.DeleteFunc(g.Steps, func(step *results.Step) bool { return unmeasured[step.Key] })
		return len(g.Steps) == 0
	})
	again := slices.DeleteFunc(slices.Clone(s.Cases), func(c results.Case) bool { return !unmeasured[c.Key] })
	return s.pilot(ctx, again, run.Plan, schedule.New(run.Plan, s.options.Settings, recorded).Needed())
}

// CheckSameRun refuses to add samples that would not be comparable with the earlier ones.
func CheckSameRun(was, now *results.Run) error {
	if was.Format != now.Format {
		return Refuse("cannot resume a run of format %d, which was measured by another method; report still reads it",
			was.Format)
	}
	var changes []string
	note := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("%s was %q, now %q", what, before, after))
		}
	}
	machine := func(m results.Machine) string {
		return fmt.Sprintf("%s, %s/%s, %d cores, GOMAXPROCS=%d", m.CPU, m.OS, m.Arch, m.Cores, m.Procs)
	}
	note("another machine: it", machine(was.Machine), machine(now.Machine))
	note("another binary: its package", was.Package, now.Package)
	note("another binary: its SHA-256", fmt.Sprintf("%.12s", was.Binary), fmt.Sprintf("%.12s", now.Binary))
	note("other testdata: its SHA-256", fmt.Sprintf("%.12s", was.Testdata), fmt.Sprintf("%.12s", now.Testdata))
	variables := slices.Concat(slices.Collect(maps.Keys(was.Environment)), slices.Collect(maps.Keys(now.Environment)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(variables))) {
		note("another environment: "+name, was.Environment[name], now.Environment[name])
	}
	before, after := planFlags(was), planFlags(now)
	for _, flag := range slices.Sorted(maps.Keys(before)) {
		note("another plan: --"+flag, before[flag], after[flag])
	}
	if now.BudgetSeconds < was.BudgetSeconds {
		note("a smaller --budget: it", duration(was.BudgetSeconds).String(), duration(now.BudgetSeconds).String())
	}
	if len(changes) > 0 {
		return Refuse("cannot resume with %s", strings.Join(changes, "; "))
	}
	return nil
}

func planFlags(run *results.Run) map[string]string {
	asked := run.Invocation
	return map[string]string{
		"filter":    run.Filter,
		"quick":     fmt.Sprint(run.Quick),
		"full":      fmt.Sprint(run.Full),
		"rounds":    fmt.Sprint(run.Rounds),
		"seed":      fmt.Sprint(run.Seed),
		"tags":      run.Tags,
		"benchtime": run.Benchtime,
		"within":    fmt.Sprint(run.Within),
		"layouts":   fmt.Sprint(run.Layouts),
		"bench":     asked.Bench,
		"cpu":       fmt.Sprint(asked.CPU),
		"prepare":   asked.Prepare,
		"against":   strings.Join(asked.Against, " "),
		"with":      strings.Join(asked.With, ", "),
		"":          strings.Join(asked.TestFlags, " "),
	}
}

// MostRounds is the most that a run may be asked for.
const MostRounds = 10_000

// checkPlan refuses a plan that no pilot would have made, since run.json can be edited.
func (s *session) checkPlan(plan *results.Plan) error {
	const edited = "cannot resume: the plan in run.json has %s that no pilot would make; report still reads the samples"
	for _, group := range plan.Groups {
		if group == nil || len(group.Steps) == 0 || slices.Contains(group.Steps, nil) {
			return Refuse(edited, "an empty group")
		}
		for _, step := range group.Steps {
			if !s.isSane(step) {
				return Refuse(edited, fmt.Sprintf("a step for %.200q", step.Name))
			}
		}
	}
	return nil
}

func (s *session) isSane(step *results.Step) bool {
	const aDay = 24 * 60 * 60
	counts := []int{step.Iterations - 1, step.Warmups, step.Pilot.Inputs, step.Rounds - 1}
	if twin := step.OneCore; twin != nil {
		counts = append(counts, twin.Iterations-1, twin.Warmups)
	}
	times := []float64{step.Pilot.Call, step.Pilot.Timed, step.Seconds() + step.LeastWhole}
	_, known := s.cases[step.Key]
	return known && step.Rounds <= max(s.options.Rounds, stats.FewestSamples) &&
		slices.Min(counts) >= 0 && slices.Max(counts) <= schedule.MostIterations &&
		slices.Min(times) > 0 && slices.Max(times) <= aDay
}
