package naming

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// source is one file under one configuration, leaving the package aside.
type source struct {
	file   *results.File
	config results.Config
}

func sourceOf(file *results.File, cell *results.Cell) source {
	config := cell.Config
	config.Pkg = ""
	if config.Build != "" { // builds are told apart by name
		config.Build, config.Go = "", ""
	}
	return source{file, config}
}

// sourceLabels names the sources that must be kept apart. It is empty when
// they only add different cases from one machine, as split files do.
func sourceLabels(files []*results.File) map[source]string {
	var sources []source
	known, owners, apart := map[source]bool{}, map[results.Key]source{}, false
	for _, file := range files {
		for _, cell := range file.Cells {
			s, id := sourceOf(file, cell), results.KeyOf(cell)
			if !known[s] {
				known[s], sources = true, append(sources, s)
			}
			owner, taken := owners[id]
			first := sources[0].config
			apart = apart || taken && owner != s || s.config.Machine() != first.Machine() || s.config.Go != first.Go ||
				file.Run != nil && len(files) > 1
			owners[id] = s
		}
	}
	if !apart {
		return nil
	}
	names, labels, used := ShortNames(files), map[source]string{}, map[string]int{}
	for _, s := range sources {
		label := strings.Join(distinguishing(s, sources), ", ")
		if len(files) > 1 {
			name := names[slices.Index(files, s.file)]
			if s.file.Run == nil {
				name = strings.TrimSuffix(name, filepath.Ext(name))
			}
			label = strings.TrimSuffix(name+" ("+label+")", " ()")
		}
		used[label]++
		if used[label] > 1 || label == "" {
			label = strings.TrimSpace(fmt.Sprintf("%s #%d", label, used[label]))
		}
		labels[s] = label
	}
	return labels
}

// distinguishing returns what sets s apart: its machine, its Go version, and
// any other configuration that changes within its file.
func distinguishing(s source, sources []source) []string {
	var facts []string
	differs := func(test func(source) bool) bool { return slices.ContainsFunc(sources, test) }
	if differs(func(o source) bool { return o.config.CPU != s.config.CPU }) {
		facts = append(facts, results.Processor(s.config))
	}
	if differs(func(o source) bool { return o.config.OS != s.config.OS || o.config.Arch != s.config.Arch }) {
		facts = append(facts, results.JoinNonEmpty("/", s.config.OS, s.config.Arch))
	}
	if differs(func(o source) bool { return o.config.Go != s.config.Go }) {
		facts = append(facts, s.config.Go)
	}
	for setting := range strings.Lines(s.config.Other) {
		if differs(func(o source) bool { return o.file == s.file && !strings.Contains(o.config.Other, setting) }) {
			_, value, _ := strings.Cut(setting, ": ")
			facts = append(facts, strings.TrimSpace(value))
		}
	}
	for _, o := range sources {
		for setting := range strings.Lines(o.config.Other) {
			key, _, _ := strings.Cut(setting, ": ")
			if o.file == s.file && !strings.Contains("\n"+s.config.Other, "\n"+key+": ") &&
				!slices.Contains(facts, "no "+key) {
				facts = append(facts, "no "+key)
			}
		}
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

// ShortNames names each file by as few trailing path elements as tell them all apart.
func ShortNames(files []*results.File) []string {
	const deepest = 4
	names := make([]string, len(files))
	for depth := 1; depth <= deepest; depth++ {
		for i, file := range files {
			path := filepath.Clean(file.Name)
			if absolute, err := filepath.Abs(path); err == nil && (path == "." || path == "..") {
				path = absolute
			}
			elements := strings.Split(filepath.ToSlash(path), "/")
			names[i] = results.Printable(strings.Join(elements[max(len(elements)-depth, 0):], "/"))
		}
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
			break
		}
	}
	return names
}
