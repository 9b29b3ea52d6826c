package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// HasBuilds reports whether a file is a run of several builds.
func HasBuilds(file *results.File) bool { return file.Run != nil && len(file.Run.Builds) > 1 }

// standIn names the build that was measured for a build's package: an earlier one, if their binaries were the same.
func standIn(build results.Build, pkg string) string { return cmp.Or(build.SameAs[pkg], build.Name) }

func cellsOf(file *results.File, build results.Build) []*results.Cell {
	return slices.DeleteFunc(slices.Clone(file.Cells),
		func(c *results.Cell) bool { return c.Config.Build != standIn(build, c.Config.Pkg) })
}

// CompareBuilds sets each of a run's builds against the first, and gives the verdicts of them all as one table.
func CompareBuilds(file *results.File) (comparisons []*Comparison) {
	var table []*Change
	noise, baseline := noiseByCell(file), file.Run.Builds[0]
	for _, build := range file.Run.Builds[1:] {
		if build.Broken {
			continue
		}
		c := &Comparison{Old: baseline.Name, New: build.Name, Within: toleranceOf(file), OfBuilds: true}
		// A package whose binary is the baseline's has no change to show.
		differing := func(b results.Build) []*results.Cell {
			return slices.DeleteFunc(cellsOf(file, b),
				func(cell *results.Cell) bool { return build.SameAs[cell.Config.Pkg] == baseline.Name })
		}
		old, now := sidesOf(file, differing(baseline), file, differing(build), true)
		c.match(old, now, noise)
		c.Layouts = layoutsOf(differing(build))
		c.Failures = failuresAmong(differing(build))
		for _, u := range c.Units {
			table = append(table, u.all()...)
		}
		comparisons = append(comparisons, c)
	}
	decide(table)
	for _, c := range comparisons {
		for _, change := range c.Time().Changes {
			if change.Ratio.Reason == stats.LayoutLuck {
				c.Warnings = append(c.Warnings,
					change.Name+" differs in some layouts of the code and not in others, so it is left unresolved")
			}
		}
	}
	return comparisons
}

// DescribeBuild says what a build's name stands for.
func DescribeBuild(run *results.Run, name string) string {
	b := run.Builds[max(slices.IndexFunc(run.Builds, func(b results.Build) bool { return b.Name == name }), 0)]
	about := "the working tree"
	switch {
	case b.Commit != "":
		about = fmt.Sprintf("%.12s, %s", b.Commit, b.Subject)
	case len(b.Settings) > 0:
		about += " with " + strings.Join(b.Settings, " ")
	case run.Dirty:
		about += ", " + run.Commit + " with changes"
	case run.Commit != "":
		about += ", at " + run.Commit
	}
	if b.GoVersion != run.GoVersion && b.GoVersion != "" {
		about += "; " + b.GoVersion
	}
	return name + " (" + about + ")"
}

// BuildNotes says where builds were the same, or could not run the same benchmarks.
func BuildNotes(run *results.Run) (notes []string) {
	for _, b := range run.Builds {
		twins := map[string][]string{}
		for _, pkg := range slices.Sorted(maps.Keys(b.SameAs)) {
			twins[b.SameAs[pkg]] = append(twins[b.SameAs[pkg]], pkg)
		}
		for _, twin := range slices.Sorted(maps.Keys(twins)) {
			notes = append(
				notes,
				fmt.Sprintf("%s has the identical binary and settings as %s for %s.",
					b.Name, twin, words.List(twins[twin])),
			)
		}
		for _, pkg := range slices.Sorted(maps.Keys(b.OwnBenchmarks)) {
			differ := "The functions that both have are the same, though their helpers may not be."
			if names := b.OwnBenchmarks[pkg]; len(names) > 0 {
				differ = "These benchmarks differ: " + strings.Join(names, ", ") + "."
			}
			notes = append(
				notes,
				fmt.Sprintf("Today's benchmarks of %s do not compile against %s, so each side ran its own. %s",
					pkg, b.Name, differ),
			)
		}
		if b.Broken {
			notes = append(notes, fmt.Sprintf("%s (%s) does not build, and was passed over.", b.Name, b.Subject))
		}
	}
	return notes
}

// InBuild returns the same case in a build of its run, or nil.
func (r *Report) InBuild(p *Point, name string) *Point {
	if !HasBuilds(p.File) {
		return nil
	}
	i := slices.IndexFunc(p.File.Run.Builds, func(b results.Build) bool { return b.Name == name })
	if i < 0 {
		return nil
	}
	var found *Point
	for _, other := range r.byName[p.Cell.Name] {
		config := other.Cell.Config
		sameCase := other.File == p.File && config.Pkg == p.Cell.Config.Pkg &&
			(found == nil || other.Cell.Procs == p.Cell.Procs)
		if sameCase && config.Build == standIn(p.File.Run.Builds[i], config.Pkg) {
			found = other
		}
	}
	return found
}

// PointOf returns the point that has a key, or nil.
func (r *Report) PointOf(key results.Key) *Point {
	if i := slices.IndexFunc(r.byName[key.Name], func(p *Point) bool { return results.KeyOf(p.Cell) == key }); i >= 0 {
		return r.byName[key.Name][i]
	}
	return nil
}

// layoutsOf is the most layouts that any of some cases was measured in.
func layoutsOf(cells []*results.Cell) int {
	most := 1
	for _, cell := range cells {
		if len(cell.Samples) > 0 {
			most = max(most, len(slices.Compact(slices.Sorted(slices.Values(cell.Samples[0].Layouts)))))
		}
	}
	return most
}

// IsRange reports whether the report is of a range of commits.
func (r *Report) IsRange() bool {
	return r.Changes != nil &&
		slices.ContainsFunc(r.Files[0].Run.Builds, func(b results.Build) bool { return b.InRange })
}
