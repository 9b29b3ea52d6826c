package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"puzzlebench/bench/results"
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

// CompareBuilds sets each of a run's builds against the first. The rows of each unit are one family, across builds.
func CompareBuilds(file *results.File) (comparisons []*Comparison) {
	tables := map[string][]*Change{}
	noise, baseline := noiseByCell(file), file.Run.Builds[0]
	for _, build := range file.Run.Builds[1:] {
		if build.Broken {
			continue
		}
		c := &Comparison{
			Old: baseline.Name, New: build.Name, OfBuilds: true,
			Within:  toleranceOf(file),
			Layouts: layoutsOf(cellsOf(file, build)),
			Doubts:  slices.Concat(slices.Compact(slices.Clone(file.Warnings)), unfinished(file)),
			Reach:   build.Reach,
			first:   baseline,
		}
		old, now := sidesOf(file, cellsOf(file, baseline), file, cellsOf(file, build), true)
		c.match(old, now, noise)
		for _, u := range c.Units {
			tables[u.Unit.Name] = append(tables[u.Unit.Name], u.all()...)
		}
		comparisons = append(comparisons, c)
	}
	for _, table := range tables {
		decide(table)
	}
	return comparisons
}

// HasSamples reports whether anything in a file was measured. A run of builds can have its answer without.
func HasSamples(file *results.File) bool { return slices.ContainsFunc(file.Cells, measured) }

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

// BuildNotes says which commit was taken, and where builds were the same or could not run the same benchmarks.
func BuildNotes(run *results.Run) (notes []string) {
	for _, b := range run.Builds {
		if b.Tip != "" {
			notes = append(notes,
				fmt.Sprintf("%s has moved on to %.12s, so the merge base %.12s was taken.", b.Name, b.Tip, b.Commit))
		}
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
			if names := b.OwnBenchmarks[pkg]; len(names) > 0 {
				notes = append(notes, fmt.Sprintf(
					"Today's benchmarks of %s do not all compile against %s, so it ran its own or none for %s.",
					pkg, b.Name, words.List(names)))
			}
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
