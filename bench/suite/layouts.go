package suite

import (
	"context"
	"slices"
	"sync"

	"puzzlebench/bench/runner"
	"puzzlebench/bench/stats"
)

// manyLayouts is the default for builds and for problems. Each layout is one piece of evidence, however many rounds it
// has had. So only more of them can show that two builds are the same, or narrow a noisy ratio enough to quote it.
const manyLayouts = 3 * stats.EnoughLayouts

// offerLayouts lets the runner link each binary in other layouts, unless none of its cases has a rival.
func (a *Assembly) offerLayouts() {
	rivals, wanted := map[string]int{}, map[runner.Source]bool{}
	for _, c := range a.Cases {
		rivals[c.Group]++
	}
	for _, c := range a.Cases {
		source := runner.SourceOf(c.Key)
		wanted[source] = wanted[source] || c.Outcome.Kind == "" && (rivals[c.Group] > 1 || a.Layouts > 1)
	}
	chosen := slices.DeleteFunc(
		slices.Clone(a.built),
		func(b *built) bool { return b.binary == nil || !wanted[b.source] },
	)
	if a.Layouts == 0 && len(chosen) > 0 {
		a.Layouts = a.defaultLayouts()
	}
	if i := slices.IndexFunc(chosen, func(b *built) bool { return !b.binary.CanRelink() }); i >= 0 && a.Layouts > 1 {
		a.Layouts = 1
		a.Warnings = append(
			a.Warnings,
			chosen[i].binary.GoVersion+" cannot shuffle code, so each build has one layout, "+
				"and a verdict may be the linker's luck",
		)
	}
	if a.Layouts <= 1 {
		return
	}
	// All builds get the same seeds. Those with the same functions then get the same order, and much of its luck cancels.
	for _, b := range chosen {
		b.Link = linker(b, int(a.Seed%1000)*1_000_000)
	}
}

// linker returns a function that links each layout once. A layout's seed is its number above firstSeed.
func linker(b *built, firstSeed int) func(context.Context, string, int) (string, error) {
	type key struct {
		binary string
		layout int
	}
	var mutex sync.Mutex
	links := map[key]func() (string, error){}
	return func(ctx context.Context, binary string, layout int) (string, error) {
		wanted := key{binary, layout}
		mutex.Lock()
		if links[wanted] == nil {
			links[wanted] = sync.OnceValues(func() (string, error) {
				return b.binary.Compiled(binary).Relink(ctx, layout, firstSeed+layout)
			})
		}
		link := links[wanted]
		mutex.Unlock()
		return link()
	}
}

// defaultLayouts links none that the run would not use. A preview of one build does without.
func (a *Assembly) defaultLayouts() int {
	switch {
	case a.Rounds > 0 && a.Rounds < stats.FewestSamples, a.Quick && len(a.Specs) == 1:
		return 1
	case a.Rounds > 0:
		return min(a.Rounds, stats.EnoughLayouts)
	case len(a.Specs) > 1, len(a.Run.Problems) > 0:
		return manyLayouts
	default:
		return stats.EnoughLayouts
	}
}
