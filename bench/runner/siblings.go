package runner

import (
	"cmp"
	"context"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// checkSiblings cautions against cases that need an earlier benchmark's leavings, such as a map that it filled.
// Every case is measured in a process of its own, where go test runs them one after another.
func (p *pilot) checkSiblings(ctx context.Context) error {
	const mostCases = 500 // in one command line
	type process struct {
		Source
		procs int
	}
	siblings, left := map[process][]*trial{}, tuning.ForSiblings*p.options.BudgetSeconds
	for _, c := range p.Cases {
		t, id := p.trials[c.Key], process{SourceOf(c.Key), c.Procs}
		if t == nil || t.Problem != "" || len(siblings[id]) == mostCases {
			continue
		}
		// The ramp goes by the timer, which may be stopped for most of a call.
		cost := setUps*t.Seen.Seconds() + t.pilot.Call*(1+2*siblingRun()/t.pilot.Timed)
		if cost < left/2 {
			left, siblings[id] = left-cost, append(siblings[id], t)
		}
	}
	for id, trials := range siblings {
		program := p.Programs[id.Source].Program
		program.Binary = cmp.Or(p.Programs[id.Source].Unchanged, program.Binary)
		if err := p.checkInOrder(ctx, program, trials); err != nil {
			return err
		}
	}
	return nil
}

// siblingRun is the seconds that each case runs for.
func siblingRun() float64 { return tuning.Warmup * tuning.ShortestSample }

func (p *pilot) checkInOrder(ctx context.Context, program worker.Program, trials []*trial) (err error) {
	if len(trials) < 2 {
		return nil
	}
	// quickest runs some cases in one process so many times, and returns each one's least seconds a call.
	quickest := func(times int, trials ...*trial) map[string]float64 {
		var patterns []string
		for _, t := range trials {
			patterns = append(patterns, worker.Pattern(t.Name))
		}
		chosen := worker.Selection{
			Bench: strings.Join(patterns, "|"), Benchtime: benchtime(siblingRun()), Procs: trials[0].Procs,
		}
		seconds := map[string]float64{}
		for ; times > 0 && err == nil; times-- {
			var output worker.Output
			output, err = p.machine.runAll(ctx, program, chosen, p.options.Limits())
			for _, found := range output.Found {
				if took := found.Value(worker.Nanoseconds) / 1e9; took > 0 {
					seconds[found.Name] = min(took, cmp.Or(seconds[found.Name], took))
				}
			}
		}
		return seconds
	}
	differ := func(a, b float64) bool { return a > 0 && b > 0 && max(a/b, b/a) > tuning.Near*tuning.Settled }
	together := quickest(1, trials...)
	var again map[string]float64
	for _, t := range trials[1:] {
		if len(t.cautions) > 0 || !differ(together[t.Name], t.pilot.Timed) {
			continue
		}
		// So short a run may be cold or stalled. It must repeat, and differ from runs taken alone in the same way.
		if again == nil {
			again = quickest(tuning.MostReferees, trials...)
		}
		if !differ(again[t.Name], t.pilot.Timed) {
			continue
		}
		if alone := quickest(tuning.MostReferees, t)[t.Name]; differ(again[t.Name], alone) {
			t.caution(results.DependsOnSibling,
				"depends on an earlier benchmark: measured alone, as here, it takes %s "+
					"a call, against %s after the others; "+
					"give it its own set-up", timeText(alone), timeText(again[t.Name]))
		}
	}
	return err
}
