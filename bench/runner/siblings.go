package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// checkSiblings cautions against cases that need an earlier benchmark's leavings, such as a map that it filled.
// Every case is measured in a process of its own, where go test runs them one after another.
func (p *pilot) checkSiblings(ctx context.Context) error {
	done := map[Source]bool{}
	for _, c := range p.Cases {
		source := sourceOf(c.Key)
		if done[source] || p.estimates[c.Key] == nil || len(p.Programs[source].Found) < 2 {
			continue
		}
		done[source] = true
		if err := p.checkSiblingsOf(ctx, source, c.Procs); err != nil {
			return err
		}
	}
	return nil
}

func (p *pilot) checkSiblingsOf(ctx context.Context, source Source, procs int) error {
	const farApart = 3
	programs, limits := p.Programs[source], Limits(p.options, false)
	skip, affordable := p.tooDearForCompany(source, procs)
	if !affordable {
		return nil
	}
	times := func(bench, skip string) (map[string]float64, error) {
		tour := worker.Tour{Bench: bench, Skip: skip, Benchtime: shortestTurn.String(), Procs: procs}
		seen, err := p.machine.walk(ctx, programs.Program, tour, limits)
		perOp := map[string]float64{}
		for _, found := range seen.Found {
			if found.Outcome.Kind == "" {
				perOp[found.Name] = found.Sample.PerOp()
			}
		}
		return perOp, err
	}
	differ := func(a, b float64) bool { return a > 0 && b > 0 && max(a/b, b/a) > farApart }
	company, err := times(programs.Bench, skip)
	var again map[string]float64
	for _, found := range programs.Found[1:] {
		e := p.estimates[results.Key{Build: source.Build, Package: source.Package, Name: found.Name, Procs: procs}]
		if err != nil || e == nil || len(e.cautions) > 0 || !differ(company[e.Name], e.turn.PerOp()) {
			continue
		}
		// So short a sample may be cold or disturbed. It must repeat, and differ from one taken alone in the same way.
		if again == nil {
			again, err = times(programs.Bench, skip)
		}
		if err != nil || !differ(again[e.Name], e.turn.PerOp()) {
			continue
		}
		var alone map[string]float64
		alone, err = times(worker.Pattern(e.Name), "")
		if differ(company[e.Name], alone[e.Name]) && differ(again[e.Name], alone[e.Name]) {
			text := fmt.Sprintf(
				"depends on an earlier benchmark: measured alone, as here, it takes %s a call, "+
					"against %s after the others; give it its own set-up",
				timeText(alone[e.Name]),
				timeText(again[e.Name]),
			)
			e.cautions = append(e.cautions, results.Caution{Kind: results.DependsOnSibling, Text: text})
		}
	}
	return err
}

// tooDearForCompany returns a pattern for the cases to leave out of a run
// of them all: those that fail, and the slowest.
func (p *pilot) tooDearForCompany(source Source, procs int) (skip string, affordable bool) {
	const rampSteps, mostSkips = 4, 200
	cost := func(found worker.Found) time.Duration {
		key := results.Key{Build: source.Build, Package: source.Package, Name: found.Name, Procs: procs}
		if kind := cmp.Or(found.Outcome.Kind, p.outcomes[key].Kind); kind != "" && kind != results.Skipped {
			return time.Hour
		}
		ramp := rampSteps * found.Sample.Wall
		if e := p.estimates[key]; e != nil { // the ramp goes on until the timer has run for a turn
			ramp += time.Duration(
				float64(e.turn.Wall) * float64(shortestTurn) / max(e.turn.PerOp()*float64(e.turn.Iterations), 1),
			)
		}
		return ramp
	}
	left := (p.left() - p.committed) / time.Duration(8*len(p.Programs))
	var skips []string
	cheapestFirst := slices.SortedStableFunc(slices.Values(p.Programs[source].Found),
		func(a, b worker.Found) int { return cmp.Compare(cost(a), cost(b)) })
	for _, found := range cheapestFirst {
		left -= cost(found)
		if left < 0 {
			skips = append(skips, worker.Pattern(found.Name))
		}
	}
	return strings.Join(skips, "|"), len(skips) <= min(mostSkips, len(p.Programs[source].Found)-2)
}
