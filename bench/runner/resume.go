package runner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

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
	variables := slices.Concat(slices.Collect(maps.Keys(was.Environment)), slices.Collect(maps.Keys(now.Environment)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(variables))) {
		note("another environment: "+name, was.Environment[name], now.Environment[name])
	}
	before, after := planFlags(was), planFlags(now)
	for _, flag := range slices.Sorted(maps.Keys(before)) {
		note("another plan: --"+flag, before[flag], after[flag])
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
		"budget":    seconds(run.BudgetSeconds).String(),
		"rounds":    fmt.Sprint(run.Rounds),
		"seed":      fmt.Sprint(run.Seed),
		"tags":      run.Tags,
		"benchtime": run.Benchtime,
		"within":    fmt.Sprint(run.Within),
		"layouts":   fmt.Sprint(run.Layouts),
		"bench":     asked.Bench,
		"cpu":       fmt.Sprint(asked.CPU),
		"against":   strings.Join(asked.Against, " "),
		"with":      strings.Join(asked.With, ", "),
		"":          strings.Join(asked.TestFlags, " "),
	}
}

// MostRounds is the most that a run may be asked for.
const MostRounds = 10_000

// checkPlan refuses a plan that no pilot would have made, since run.json can be edited.
func (s *session) checkPlan(plan *results.Plan) error {
	for _, group := range plan.Groups {
		for _, step := range group.Steps {
			if _, known := s.cases[results.StepKey(step)]; !known || !s.isSane(step) {
				return Refuse("cannot resume: the plan in run.json has a step for %.200q that no pilot would make; "+
					"report still reads the samples", step.Name)
			}
		}
	}
	return nil
}

func (s *session) isSane(step results.Step) bool {
	const mostWarmups, aDay = 100, 24 * 60 * 60
	for _, count := range []struct{ value, least, most int }{
		{step.Iterations, 1, mostIterations},
		{step.Turns, 1, mostTurns},
		{step.Warmups, 0, mostWarmups},
		{step.Rounds, 0, max(s.options.Rounds, stats.FewestSamples)},
		{step.Glimpses, 0, mostGlimpses},
		{step.Glimpse, 0, step.Iterations},
		{step.LeadIn, 0, step.Iterations},
		{step.Touch, 0, smallestHeap},
	} {
		if count.value < count.least || count.value > count.most {
			return false
		}
	}
	times := []float64{step.Seconds, step.TurnSeconds, step.Timed.Seconds()}
	return slices.Min(times) >= 0 && slices.Max(times) <= aDay
}
