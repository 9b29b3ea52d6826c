package suite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

// touchedBySiblings finds the cases that enter no changed code, but work on what an earlier benchmark has left by way
// of some. It runs all after one another, as go test does, and sets each one's quickest run against the other build's.
func (s *survey) touchedBySiblings(
	ctx context.Context, base, b *built, cases []results.Key, touched []results.Touch,
) (touches []results.Touch, _ error) {
	const mostCases, benchtime = 500, "1ms" // in one command line
	// One quick run of each side clears a case. On a busy machine half of such short runs may be stalled.
	const mostRuns = 14
	isTouched := func(key results.Key) bool {
		return slices.ContainsFunc(touched, func(t results.Touch) bool { return t.Name == key.Name })
	}
	first := slices.IndexFunc(cases, isTouched)
	if first < 0 {
		return nil, nil
	}
	cases = cases[first:min(first+mostCases, len(cases))]
	var patterns []string
	for _, key := range cases {
		patterns = append(patterns, worker.Pattern(key.Name))
	}
	chosen := worker.Selection{Bench: strings.Join(patterns, "|"), Benchtime: benchtime, Procs: cases[0].Procs}
	quickest := map[*built]map[string]float64{base: {}, b: {}}
	suspects := slices.DeleteFunc(slices.Clone(cases), isTouched)
	for run := 0; run < mostRuns && len(suspects) > 0; run++ {
		for side, times := range quickest {
			program := side.Program
			program.Binary = side.Unchanged
			output, err := program.RunAll(ctx, chosen, s.Limits())
			if err != nil {
				return nil, err
			}
			for _, found := range output.Found {
				if found.Iterations == schedule.MostIterations { // it ignores its count, so its time is only noise
					continue
				}
				took := found.Value(worker.Nanoseconds)
				times[found.Name] = min(took, cmp.Or(times[found.Name], took))
			}
		}
		suspects = slices.DeleteFunc(suspects, func(key results.Key) bool {
			old, now := quickest[base][key.Name], quickest[b][key.Name]
			return old == 0 || now == 0 || max(old/now, now/old) < schedule.Tuning.Near
		})
	}
	for _, key := range suspects {
		touch := results.Touch{Package: key.Package, Name: key.Name, Procs: key.Procs, Why: results.ByDoubt}
		touch.Detail = "after the benchmarks before it, it takes another time in each build"
		touches = append(touches, touch)
		s.caution(touch, results.DependsOnSibling,
			"is changed only after an earlier benchmark, and is measured alone; give it its own set-up")
	}
	return touches, nil
}
