// Package naming works out from benchmarks' names which part is the size and which the variant.
//
// One name says little, so it looks at them all. Each is first cut at its slashes and
// keys. What only the whole set can show is cut next: a size at the end of a function's
// name, a variant glued to a key, or words that fill a grid. Each function then
// gets its size and its variant, and whatever else varies makes separate groups.
//
// No name shows whether its cases are rivals, or only other jobs or inputs. So a variant is
// a guess unless the author declared it: by a key such as impl, a directive, a file or a flag.
package naming

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// Keys that every case has, beside those in its name.
const (
	functionKey = "func"
	fileKey     = "file"
	procsKey    = "procs"
	packageKey  = "pkg"
)

// variantKey is given to a variant that was cut out of a longer word.
const variantKey = "variant"

// Placement is a cell's place in the charts.
type Placement struct {
	File *results.File
	Cell *results.Cell
	// Group names the cases that differ only in variant and size.
	Group string
	// Source is set when the group is kept apart from the same cases in another
	// file or on another machine; Subject is then the name that they share.
	Source, Subject string
	// Function is empty when the function is the variant.
	Function           string
	Variant, SeriesKey string
	// SizeKey is empty for a case with no size.
	SizeKey string
	Size    float64
	// SizeText is the size as it was written.
	SizeText string
	Scale    Scale
	// Keys are the other parts of the name, whose values tell its group from the function's other groups.
	Keys []Key
	// Guessed is set if nothing that the author said makes the variants rivals.
	Guessed bool
}

// Key is a part of a name that is neither its size nor its variant.
type Key struct {
	Name, Value string
	// Numeric is set if the value is a number.
	Numeric bool
}

// named is a cell with its name taken apart. Its parts begin with the function.
type named struct {
	file  *results.File
	cell  *results.Cell
	parts []part
}

func (n *named) part(key string) part {
	if i := slices.IndexFunc(n.parts, func(p part) bool { return p.key == key }); i >= 0 {
		return n.parts[i]
	}
	return part{}
}

// Arrange gives every cell its group, variant and size, in the order of the input.
func Arrange(files []*results.File, layout results.Layout) ([]Placement, error) {
	all, err := takeApart(files, layout)
	if err != nil {
		return nil, err
	}
	choices, rivals := chooseAll(all, layout)
	if splitCompounds(all, rivals, layout) {
		choices, rivals = chooseAll(all, layout)
	}
	if err := checkLayout(layout, all); err != nil {
		return nil, err
	}
	varies := varyingKeys(all)
	placements := make([]Placement, len(all))
	for i, n := range all {
		c := choices[n.family()]
		alone := c.series == "" && len(rivals[n.shape()]) == 1
		if alone {
			c.series = c.fallback
		}
		c.series = cmp.Or(c.series, functionKey)
		placements[i] = place(n, c, alone, varies)
		placements[i].Guessed = c.series != layout.Series && !n.part(c.series).declaresRivals()
	}
	separateCollisions(placements)
	confirmBy(layout.Baseline, placements)
	return placements, nil
}

// confirmBy takes the user's choice of a baseline to say that the variants beside it are its rivals.
func confirmBy(baseline string, placements []Placement) {
	confirmed := map[string]bool{}
	for _, p := range placements {
		confirmed[p.Group] = confirmed[p.Group] || p.Variant == baseline
	}
	for i, p := range placements {
		placements[i].Guessed = p.Guessed && !confirmed[p.Group]
	}
}

// shape is the keys that a name has, and family those of one function.
func (n *named) shape() string {
	shape := n.cell.Config.Pkg
	for _, p := range n.parts {
		shape += "/" + p.key
	}
	return shape
}

func (n *named) family() string { return n.shape() + "\n" + n.parts[0].value }

// chooseAll chooses for each family. Families whose own names hold no variant are set
// against each other if their keys agree, so it also returns those functions, by shape.
func chooseAll(all []*named, layout results.Layout) (choices map[string]choice, rivals map[string][]string) {
	families := map[string][]*named{}
	for _, n := range all {
		families[n.family()] = append(families[n.family()], n)
	}
	choices, rivals = map[string]choice{}, map[string][]string{}
	transposed := transposedFamilies(families)
	for _, id := range slices.Sorted(maps.Keys(families)) {
		first := families[id][0]
		said := layout
		if problem := first.file.Run.ProblemOf(first.cell); problem != nil && layout.X == "" && layout.Series == "" {
			said.X, said.Series = problem.SizeKey, variantKey
		}
		choices[id] = choose(families[id], said, transposed[id])
		if choices[id].series == "" {
			rivals[first.shape()] = append(rivals[first.shape()], first.parts[0].value)
		}
	}
	return choices, rivals
}

// splitCompounds rewrites names such as Gin_Static as a function and a variant, and reports whether there were any.
func splitCompounds(all []*named, rivals map[string][]string, layout results.Layout) (found bool) {
	readings := map[string]map[string]reading{}
	for shape, functions := range rivals {
		if !slices.Contains(functions, layout.Baseline) { // or the user has said that whole names are the variants
			readings[shape] = readCompounds(functions)
		}
	}
	for _, n := range all {
		if r, compound := readings[n.shape()][n.parts[0].value]; compound {
			n.parts[0].value, n.parts[0].text, found = r.rest, r.rest, true
			n.parts = slices.Insert(n.parts, 1, cutVariant(r.variant))
		}
	}
	return found
}

func checkLayout(layout results.Layout, names []*named) error {
	keys := map[string]bool{} // whether each ever has a number for its value
	for _, n := range names {
		for _, p := range n.parts {
			keys[p.key] = keys[p.key] || p.numeric()
		}
	}
	all := slices.Sorted(maps.Keys(keys))
	numeric := slices.DeleteFunc(slices.Clone(all), func(key string) bool { return !keys[key] })
	if layout.X != "" && !keys[layout.X] {
		return fmt.Errorf("--x %q is not a key with numbers in these results; choose from %s",
			layout.X, strings.Join(numeric, ", "))
	}
	if _, exists := keys[layout.Series]; layout.Series != "" && !exists {
		return fmt.Errorf("--series %q is not a key in these results; choose from %s",
			layout.Series, strings.Join(all, ", "))
	}
	if layout.X != "" && layout.X == layout.Series {
		return fmt.Errorf("--x and --series both name %q; they must differ", layout.X)
	}
	return nil
}

func varyingKeys(all []*named) map[string]bool {
	varies := map[string]bool{}
	for _, key := range []string{procsKey, packageKey, fileKey} {
		varies[key] = slices.ContainsFunc(all,
			func(n *named) bool { return n.part(key).value != all[0].part(key).value })
	}
	return varies
}

// place names a group after its function if that is alone in it.
func place(n *named, c choice, alone bool, varies map[string]bool) Placement {
	p := Placement{
		File:      n.file,
		Cell:      n.cell,
		SeriesKey: c.series,
		Variant:   cmp.Or(n.part(c.series).value, "Benchmark"),
	}
	if own := n.part(c.series); own.value == "" && own.text != "" {
		p.Variant = own.text
	}
	if c.series == fileKey && !varies[fileKey] {
		name := ShortNames([]*results.File{n.file})[0]
		p.Variant = strings.TrimSuffix(name, path.Ext(name))
	}
	if size := n.part(c.x); size.numeric() {
		p.SizeKey, p.Size, p.Scale, p.SizeText = c.x, size.size, size.scale, repeatMark.ReplaceAllString(size.value, "")
	}
	if c.series != functionKey {
		p.Function = n.parts[0].value
	}
	var inName, outside []string
	for _, q := range n.parts {
		_, fixed := varies[q.key]
		key := Key{q.key, q.value, q.numeric()}
		switch {
		case q.key == p.SizeKey,
			slices.Contains(c.followers, q.key),
			q.key == c.series && (c.series != functionKey || !alone):
		case q.key == fileKey:
			p.Source = q.text
		case q.key == functionKey:
			inName = append(inName, q.text)
		case !fixed:
			inName, p.Keys = append(inName, q.text), append(p.Keys, key)
		case varies[q.key]:
			outside, p.Keys = append(outside, q.text), append(p.Keys, key)
		}
	}
	name := strings.TrimPrefix(strings.Join(inName, "/"), "/") // a function may have no name, and a segment too
	if name != "" && c.series == functionKey && !alone {
		name = "Benchmarks/" + name
	}
	if name == "" {
		name = "Benchmarks"
		if p.SizeKey != "" {
			name += " by " + p.SizeKey
		}
	}
	p.Subject = strings.TrimSuffix(name+" ("+results.JoinNonEmpty(", ", outside...)+")", " ()")
	// Results without their run.json do not say which build is the main one.
	build := n.cell.Config.Build
	if !results.IsMain(n.file.Run, n.cell) || n.file.Run == nil && build != results.TreeBuild {
		p.Source = results.JoinNonEmpty(", ", p.Source, build)
	}
	p.Group = strings.TrimSuffix(p.Subject+" ["+p.Source+"]", " []")
	return p
}

// separateCollisions keeps unlike cases out of one group, and two spellings of a
// size (1kB and 1024) out of one point.
func separateCollisions(placements []Placement) {
	type axes struct{ series, size string }
	type point struct {
		group, variant string
		size           float64
	}
	kinds, taken := map[string][]axes{}, map[point]int{}
	for i := range placements {
		p := &placements[i]
		kind := axes{p.SeriesKey, p.SizeKey}
		if !slices.Contains(kinds[p.Group], kind) {
			kinds[p.Group] = append(kinds[p.Group], kind)
		}
		if nth := slices.Index(kinds[p.Group], kind); nth > 0 {
			suffix := fmt.Sprintf(" #%d", nth+1)
			p.Group, p.Subject = p.Group+suffix, p.Subject+suffix
		}
		at := point{p.Group, p.Variant, p.Size}
		taken[at]++
		if taken[at] > 1 {
			p.Variant += fmt.Sprintf(" #%d", taken[at])
		}
	}
}
