package naming

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/results"
)

// takeApart cuts every name into its parts: the function, those of the name, and then the fixed ones.
func takeApart(files []*results.File, layout results.Layout) ([]*named, error) {
	pattern, err := CompileName(layout.Name)
	if err != nil {
		return nil, err
	}
	var all, guessed []*named
	matched := pattern == nil
	for _, file := range files {
		for _, cell := range file.Cells {
			n := &named{file, cell, byPattern(pattern, cell.Name)}
			all, matched = append(all, n), matched || n.parts != nil
			if n.parts == nil {
				n.parts = byPlace(file.Run.ProblemOf(cell), cell.Place)
			}
			if n.parts == nil {
				function, parts := splitName(cell.Name)
				n.parts = append([]part{{key: functionKey, value: function, text: function}}, parts...)
				guessed = append(guessed, n)
			}
		}
	}
	if !matched && len(all) > 0 {
		return nil, fmt.Errorf("--name %q matches no whole name; they look like %s", layout.Name, all[0].cell.Name)
	}
	cutFunctionSizes(guessed)
	unglue(guessed)
	if position, _ := strconv.Atoi(layout.Series); position < 2 { // or the user has said that a later segment is a key
		joinPaths(guessed)
	}
	labels := sourceLabels(files)
	for _, n := range all {
		for i, p := range n.parts[1:] { // a name's own key must not hide a fixed one
			if slices.Contains([]string{functionKey, fileKey, procsKey, packageKey}, p.key) {
				n.parts[i+1].key = "/" + p.key
			}
		}
		procs, label := strconv.Itoa(n.cell.Procs), labels[sourceOf(n.file, n.cell)]
		n.parts = append(
			n.parts,
			newPart(procsKey, procs, "procs="+procs),
			part{
				key:   packageKey,
				value: n.cell.Config.Pkg,
				text:  n.cell.Config.Pkg,
			},
			part{key: fileKey, value: label, text: label},
		)
	}
	return all, nil
}

// byPlace returns the parts of a problem's case, for which nothing has to be guessed, or nil if there is no problem.
func byPlace(problem *results.Problem, place results.Place) []part {
	if problem == nil {
		return nil
	}
	size := strconv.FormatFloat(place.Size, 'f', -1, 64)
	parts := []part{
		{key: functionKey, value: place.Problem, text: place.Problem},
		{key: "workload", value: place.Workload, text: "workload=" + place.Workload},
	}
	for _, pair := range place.Setting.Pairs() {
		parts = append(parts, newPart(pair.Key, pair.Value, pair.Key+"="+pair.Value))
	}
	return append(parts,
		part{key: variantKey, value: place.Variant, text: variantKey + "=" + place.Variant},
		newPart(problem.SizeKey, size, problem.SizeKey+"="+size),
	)
}

// CompileName checks the expression of --name. It returns nil for an empty one.
func CompileName(expression string) (*regexp.Regexp, error) {
	if expression == "" {
		return nil, nil
	}
	own, err := regexp.Compile(expression)
	if err != nil {
		return nil, fmt.Errorf("--name: %w", err)
	}
	if strings.Join(own.SubexpNames(), "") == "" {
		return nil, errors.New(
			"--name needs named groups, which become the keys, as in '(?P<variant>[^_]+)_(?P<workload>.+)'",
		)
	}
	return regexp.Compile("^(?:" + expression + ")$")
}

// byPattern returns the parts that the user's expression finds in a name, with its prefix or without, or nil.
func byPattern(pattern *regexp.Regexp, name string) []part {
	if pattern == nil {
		return nil
	}
	match := pattern.FindStringSubmatch(name)
	if match == nil {
		match = pattern.FindStringSubmatch("Benchmark" + name)
	}
	if match == nil {
		return nil
	}
	parts := []part{{key: functionKey, value: "Benchmarks"}}
	for i, key := range pattern.SubexpNames() {
		p := newPart(key, match[i], match[i])
		if p.numeric() && p.scale != Words {
			p.text = key + "=" + p.text
		}
		switch {
		case key == functionKey:
			parts[0] = p
		case key != "" && match[i] != "":
			parts = append(parts, p)
		}
	}
	return parts
}

// cutFunctionSizes gives names such as Sort10, Sort100 and Sort1000 their size.
func cutFunctionSizes(all []*named) {
	endings := map[string]map[string]part{}
	for _, n := range all {
		stem, size, found := functionSize(n.parts[0].value)
		if found && !slices.ContainsFunc(n.parts, part.numeric) {
			if endings[stem] == nil {
				endings[stem] = map[string]part{}
			}
			endings[stem][size.value] = size
		}
	}
	sized := map[string]bool{}
	for stem, sizes := range endings {
		sized[stem] = areSizes(sizes)
	}
	for _, n := range all {
		if stem, size, found := functionSize(n.parts[0].value); found && sized[stem] && n.part("size").key == "" {
			n.parts[0].value, n.parts[0].text = stem, stem
			n.parts = append(n.parts, size)
		}
	}
}
