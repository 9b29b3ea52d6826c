// Package naming works out from benchmarks' names which part is the size and which the variant.
package naming

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/internal/record"
)

// Keys that every case has, beside those in its name.
const (
	functionKey = "func"
	fileKey     = "file"
	procsKey    = "procs"
	packageKey  = "pkg"
)

// Placement is a cell's place in the charts.
type Placement struct {
	File *record.File
	Cell *record.Cell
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
}

// named is a cell with its name taken apart. Its parts begin with the function.
type named struct {
	file  *record.File
	cell  *record.Cell
	parts []part
}

func (n *named) part(key string) part {
	if i := slices.IndexFunc(n.parts, func(p part) bool { return p.key == key }); i >= 0 {
		return n.parts[i]
	}
	return part{}
}

// Arrange gives every cell its group, variant and size, in the order of the input.
func Arrange(files []*record.File, layout record.Layout) ([]Placement, error) {
	all := takeApart(files)
	keys := map[string]bool{}
	families, shapes := map[string][]*named{}, map[string]map[string]bool{}
	shapeOf := make([]string, len(all))
	for i, n := range all {
		for _, p := range n.parts {
			keys[p.key] = keys[p.key] || p.numeric
			shapeOf[i] += p.key + "/"
		}
		shapeOf[i] += n.cell.Config.Pkg
		function := n.parts[0].value
		families[shapeOf[i]+"\n"+function] = append(families[shapeOf[i]+"\n"+function], n)
	}
	if err := checkLayout(layout, keys); err != nil {
		return nil, err
	}

	// A family is the cases of one function that have the same keys. Families whose
	// own names hold no variant are compared with each other, if their keys agree.
	choices := map[string]choice{}
	for i, n := range all {
		id := shapeOf[i] + "\n" + n.parts[0].value
		if _, done := choices[id]; done {
			continue
		}
		if choices[id] = choose(families[id], layout); choices[id].series == "" {
			if shapes[shapeOf[i]] == nil {
				shapes[shapeOf[i]] = map[string]bool{}
			}
			shapes[shapeOf[i]][id] = true
		}
	}
	varies := varyingKeys(all)
	placements := make([]Placement, len(all))
	for i, n := range all {
		c := choices[shapeOf[i]+"\n"+n.parts[0].value]
		alone := c.series == "" && len(shapes[shapeOf[i]]) == 1
		if alone {
			c.series = c.fallback
		}
		c.series = cmp.Or(c.series, functionKey)
		placements[i] = place(n, c, alone, varies)
	}
	separateCollisions(placements)
	return placements, nil
}

func takeApart(files []*record.File) []*named {
	labels := sourceLabels(files)
	var all []*named
	sizesByStem := map[string]map[string]bool{}
	for _, file := range files {
		for _, cell := range file.Cells {
			function, parts := splitName(cell.Name)
			if stem, size, ok := functionSize(function); ok && !slices.ContainsFunc(parts, func(p part) bool { return p.numeric }) {
				if sizesByStem[stem] == nil {
					sizesByStem[stem] = map[string]bool{}
				}
				sizesByStem[stem][size.value] = true
			}
			all = append(all, &named{file, cell, append([]part{{key: functionKey, value: function, text: function}}, parts...)})
		}
	}
	const fewestSizes = 3 // two, as in Parse1 and Parse2, are more often versions
	for _, n := range all {
		if stem, size, ok := functionSize(n.parts[0].value); ok && len(sizesByStem[stem]) >= fewestSizes && n.part("size").key == "" {
			n.parts[0].value, n.parts[0].text = stem, stem
			n.parts = append(n.parts, size)
		}
		for i, p := range n.parts[1:] { // a name's own key must not hide a fixed one
			if slices.Contains([]string{functionKey, fileKey, procsKey, packageKey}, p.key) {
				n.parts[i+1].key = "/" + p.key
			}
		}
		procs, label := strconv.Itoa(n.cell.Procs), labels[sourceOf(n.file, n.cell)]
		n.parts = append(n.parts, newPart(procsKey, procs, "procs="+procs),
			part{key: packageKey, value: n.cell.Config.Pkg, text: n.cell.Config.Pkg}, part{key: fileKey, value: label, text: label})
	}
	return all
}

// checkLayout is given every key, and whether it ever has a number for its value.
func checkLayout(layout record.Layout, keys map[string]bool) error {
	all := slices.Sorted(maps.Keys(keys))
	if numeric := slices.DeleteFunc(slices.Clone(all), func(key string) bool { return !keys[key] }); layout.X != "" && !keys[layout.X] {
		return fmt.Errorf("--x %q is not a key with numbers in these results; choose from %s", layout.X, strings.Join(numeric, ", "))
	}
	if _, exists := keys[layout.Series]; layout.Series != "" && !exists {
		return fmt.Errorf("--series %q is not a key in these results; choose from %s", layout.Series, strings.Join(all, ", "))
	}
	if layout.X != "" && layout.X == layout.Series {
		return fmt.Errorf("--x and --series both name %q; they must differ", layout.X)
	}
	return nil
}

func varyingKeys(all []*named) map[string]bool {
	varies := map[string]bool{}
	for _, key := range []string{procsKey, packageKey, fileKey} {
		varies[key] = slices.ContainsFunc(all, func(n *named) bool { return n.part(key).value != all[0].part(key).value })
	}
	return varies
}

// place names a group after its function if that is alone in it.
func place(n *named, c choice, alone bool, varies map[string]bool) Placement {
	p := Placement{File: n.file, Cell: n.cell, SeriesKey: c.series, Variant: cmp.Or(n.part(c.series).value, "Benchmark")}
	if c.series == fileKey && !varies[fileKey] {
		name := ShortNames([]*record.File{n.file})[0]
		p.Variant = strings.TrimSuffix(name, path.Ext(name))
	}
	if size := n.part(c.x); size.numeric {
		p.SizeKey, p.Size = c.x, size.size
	}
	if c.series != functionKey {
		p.Function = n.parts[0].value
	}
	var inName, outside []string
	for _, q := range n.parts {
		_, fixed := varies[q.key]
		switch {
		case q.key == p.SizeKey, q.key == c.series && (c.series != functionKey || !alone):
		case q.key == fileKey:
			p.Source = q.text
		case !fixed:
			inName = append(inName, q.text)
		case varies[q.key]:
			outside = append(outside, q.text)
		}
	}
	name := record.JoinNonEmpty("/", inName...)
	if name != "" && c.series == functionKey && !alone {
		name = "Benchmarks/" + name
	}
	if name == "" {
		name = "Benchmarks"
		if p.SizeKey != "" {
			name += " by " + p.SizeKey
		}
	}
	p.Subject = strings.TrimSuffix(name+" ("+record.JoinNonEmpty(", ", outside...)+")", " ()")
	// Results without their run.json do not say which build is the main one.
	if build := n.cell.Config.Build; !record.IsMain(n.file.Run, n.cell) || n.file.Run == nil && build != record.TreeBuild {
		p.Source = record.JoinNonEmpty(", ", p.Source, build)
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
		if taken[at]++; taken[at] > 1 {
			p.Variant += fmt.Sprintf(" #%d", taken[at])
		}
	}
}
