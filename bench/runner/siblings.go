package runner

import (
	"context"
	"fmt"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// checkSiblings cautions against cases that need an earlier benchmark's leavings, such as a map that it filled.
// Every case is measured in a process of its own, where go test runs them one after another.
func (p *pilot) checkSiblings(ctx context.Context) error {
	// A run of go test's ramp repeats the set-up a few times.
	const shareOfBudget, setUps, mostCases = 0.03, 4, 500
	type company struct {
		Source
		procs int
	}
	companies, left := map[company][]*trial{}, shareOfBudget*p.options.BudgetSeconds
	for _, c := range p.Cases {
		t, id := p.trials[c.Key], company{SourceOf(c.Key), c.Procs}
		if t == nil || t.step.Inputs > 0 || len(companies[id]) == mostCases {
			continue
		}
		// The ramp goes by the timer, which may be stopped for most of a call.
		cost := setUps*t.Seen.Seconds() + t.step.CallSeconds*(1+2*siblingRun/t.timed)
		if cost < min(left, tuning.SlowCall) {
			left, companies[id] = left-cost, append(companies[id], t)
		}
	}
	for id, trials := range companies {
		if err := p.checkCompany(ctx, p.Programs[id.Source].Program, trials); err != nil {
			return err
		}
	}
	return nil
}

// siblingRun is the seconds that each case runs for.
const siblingRun = 1e-3

func (p *pilot) checkCompany(ctx context.Context, program worker.Program, trials []*trial) (err error) {
	const farApart = 3
	if len(trials) < 2 {
		return nil
	}
	times := func(trials ...*trial) map[string]float64 {
		var patterns []string
		for _, t := range trials {
			patterns = append(patterns, worker.Pattern(t.Name))
		}
		tour := worker.Tour{
			Bench: strings.Join(patterns, "|"), Benchtime: duration(siblingRun).String(), Procs: trials[0].Procs,
		}
		var seen worker.Sights
		if err == nil {
			seen, err = p.machine.walk(ctx, program, tour, p.options.Limits())
		}
		seconds := map[string]float64{}
		for _, found := range seen.Found {
			seconds[found.Name] = found.Value(worker.Nanoseconds) / 1e9
		}
		return seconds
	}
	differ := func(a, b float64) bool { return a > 0 && b > 0 && max(a/b, b/a) > farApart }
	together := times(trials...)
	var again map[string]float64
	for _, t := range trials[1:] {
		if len(t.cautions) > 0 || !differ(together[t.Name], t.timed) {
			continue
		}
		// So short a run may be cold or disturbed. It must repeat, and differ from one taken alone in the same way.
		if again == nil {
			again = times(trials...)
		}
		if !differ(again[t.Name], t.timed) {
			continue
		}
		if alone := times(t)[t.Name]; differ(together[t.Name], alone) && differ(again[t.Name], alone) {
			text := fmt.Sprintf("depends on an earlier benchmark: measured alone, as here, it takes %s a call, "+
				"against %s after the others; give it its own set-up", timeText(alone), timeText(again[t.Name]))
			t.cautions = append(t.cautions, results.Caution{Kind: results.DependsOnSibling, Text: text})
		}
	}
	return err
}
