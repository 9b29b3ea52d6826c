package worker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
)

// Discover finds the cases of a selection. It skips each as it reaches its loop, if the driver is there to
// meet it, and otherwise runs it for one iteration.
func (p Program) Discover(ctx context.Context, chosen Selection, limits Limits) (Output, error) {
	listing := chosen
	listing.request.Way = driver.Listing
	seen, err := p.survey(ctx, listing, limits)
	// A parent may check what its children did, and end before its later ones are met. Or it may wait for work that
	// was skipped. Only running them tells.
	var sound, doubted []string
	for _, found := range seen.Found {
		if function, _, _ := strings.Cut(found.Name, "/"); found.Outcome.IsFailure() {
			doubted = append(doubted, function)
		}
	}
	if err != nil || len(doubted) == 0 {
		return seen, err
	}
	for _, name := range seen.Announced {
		if !strings.Contains(name, "/") && !slices.Contains(doubted, name) {
			sound = append(sound, Pattern(name))
		}
	}
	chosen.Skip = strings.Join(sound, "|")
	again, err := p.survey(ctx, chosen, limits)
	seen.Found = slices.DeleteFunc(seen.Found, func(f Found) bool {
		function, _, _ := strings.Cut(f.Name, "/")
		return slices.Contains(doubted, function)
	})
	seen.Found = append(seen.Found, again.Found...)
	return seen, err
}

// survey runs a selection with one iteration each. When a benchmark ends the process, that one
// is recorded and the survey starts again without it.
func (p Program) survey(ctx context.Context, chosen Selection, limits Limits) (Output, error) {
	const mostDeaths = 200
	chosen.Benchtime, chosen.verbose = "1x", true
	var all Output
	skips := []string{chosen.Skip}
	known := map[string]bool{}
	for range mostDeaths {
		chosen.Skip = results.JoinNonEmpty("|", skips...)
		seen, err := p.RunAll(ctx, chosen, limits)
		if err != nil {
			return all, err
		}
		all.Units, all.Announced = seen.Units, append(all.Announced, seen.Announced...)
		if seen.Death.Kind != "" && len(seen.Announced) == 0 {
			return all, fmt.Errorf("the test binary ended before any benchmark ran (%s)", seen.Death.Reason)
		}
		if seen.Death.Kind != "" {
			culprit, err := p.blame(ctx, seen, chosen.Procs, limits)
			if err != nil {
				return all, err
			}
			seen.Found = slices.DeleteFunc(seen.Found, func(f Found) bool { return f.Name == culprit.Name })
			seen.Found = append(seen.Found, culprit)
			skips = append(slices.Concat(finishedFunctions(seen.Announced, culprit.Name), skips), Pattern(culprit.Name))
		}
		for _, found := range seen.Found {
			if !known[found.Name] {
				known[found.Name], all.Found = true, append(all.Found, found)
			}
		}
		if seen.Death.Kind == "" {
			return all, nil
		}
	}
	return all, fmt.Errorf("%d benchmarks ended their process; choose sound ones with --bench", mostDeaths)
}

// blame finds the benchmark that ended a survey. Package testing goes on until a panic
// is printed, so that may not be the last one begun: the latest few are tried alone.
func (p Program) blame(ctx context.Context, seen Output, procs int, limits Limits) (Found, error) {
	const mostSuspects = 8
	last := len(seen.Announced) - 1
	culprit := Found{Name: seen.Announced[last], Procs: procs, Outcome: seen.Death}
	if seen.Death.Kind != results.Failed { // it was caught in the act
		return culprit, nil
	}
	for i := last; i >= max(last-mostSuspects, 0); i-- {
		name := seen.Announced[i]
		if i < last && strings.HasPrefix(seen.Announced[i+1], name+"/") {
			continue
		}
		alone, err := p.RunAll(ctx, Selection{Bench: Pattern(name), Benchtime: "1x", Procs: procs, verbose: true},
			limits)
		switch {
		case err != nil:
			return culprit, err
		case !slices.Contains(alone.Announced, name):
			// Its name changes from run to run, so only its whole function can be passed over.
			culprit.Name, _, _ = strings.Cut(name, "/")
			return culprit, nil
		case alone.Death.Kind != "":
			return Found{Name: name, Procs: procs, Outcome: alone.Death}, nil
		case len(alone.Found) > 0 && alone.Found[0].Outcome.Kind == "" && alone.Found[0].Value(Nanoseconds) == 0:
			culprit.Name = name // its timer never stopped, so its process ended before its panic was printed
		}
	}
	return culprit, nil
}

// finishedFunctions returns patterns for the functions that ran before the culprit's.
func finishedFunctions(announced []string, culprit string) (patterns []string) {
	own, _, _ := strings.Cut(culprit, "/")
	for _, name := range announced[:max(slices.Index(announced, own), 0)] {
		if !strings.Contains(name, "/") {
			patterns = append(patterns, Pattern(name))
		}
	}
	return patterns
}
