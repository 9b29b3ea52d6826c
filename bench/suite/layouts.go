package suite

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/runner"
	"puzzlebench/bench/stats"
)

// DefaultLayouts is the number of orders in which code is linked.
const DefaultLayouts = 16

// linkLayouts links each binary in every layout, unless none of its cases has a rival.
func (a *Assembly) linkLayouts(ctx context.Context) error {
	rivals, wanted := map[string]int{}, map[runner.Source]bool{}
	for _, c := range a.Cases {
		rivals[c.Group]++
	}
	for _, c := range a.Cases {
		source := runner.SourceOf(c.Key)
		wanted[source] = wanted[source] || rivals[c.Group] > 1 || a.Layouts > 1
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
		return nil
	}
	a.show("linking layouts")
	links, ctx := errgroup.WithContext(ctx)
	links.SetLimit(runtime.NumCPU())
	for i, b := range chosen {
		b.Layouts = make([]string, a.Layouts)
		for layout := range a.Layouts {
			links.Go(func() (err error) {
				seed := int(a.Seed%1000)*1_000_000 + i*a.Layouts + layout + 1
				b.Layouts[layout], err = a.Builder.Relink(ctx, b.binary, layout+1, seed)
				return err
			})
		}
	}
	return links.Wait()
}

// defaultLayouts links none that the run would not use. A preview of one build does without.
func (a *Assembly) defaultLayouts() int {
	switch {
	case a.Rounds > 0 && a.Rounds < stats.FewestSamples, a.Quick && len(a.Specs) == 1:
		return 1
	case a.Rounds > 0:
		return min(a.Rounds, DefaultLayouts)
	default:
		return DefaultLayouts
	}
}
