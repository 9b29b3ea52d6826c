package suite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
)

// Select returns the cases that the settings and a -bench pattern ask for, or an error that shows what exists.
func Select(cases []results.Case, settings results.Settings, bench string) ([]results.Case, error) {
	filter, err := regexp.Compile(settings.Filter)
	if err != nil {
		return nil, fmt.Errorf("--filter: %w", err)
	}
	matches, err := BenchMatcher(bench)
	if err != nil {
		return nil, err
	}
	selected := slices.DeleteFunc(slices.Clone(cases),
		func(c results.Case) bool { return !filter.MatchString(c.Name) || !matches(c.Name) })
	if len(selected) == 0 {
		var examples []string
		for i := 0; i < len(cases); i += len(cases)/3 + 1 {
			examples = append(examples, cases[i].Name)
		}
		asked := fmt.Sprintf("--filter %q", settings.Filter)
		if bench != "" {
			asked = strings.TrimSuffix(fmt.Sprintf("--bench %q with %s", bench, asked), ` with --filter ""`)
		}
		return nil, fmt.Errorf("%s matches none of the %d cases, which have names such as %s",
			asked, len(cases), strings.Join(examples, ", "))
	}
	// A filter that names only sizes outside the preview still gets them.
	if settings.Quick && slices.ContainsFunc(selected, func(c results.Case) bool { return c.Quick }) {
		selected = slices.DeleteFunc(selected, func(c results.Case) bool { return !c.Quick })
	}
	// What the report would reject after all the measuring is rejected now.
	variants, err := arrange(slices.Clone(selected), settings.Layout)
	return selected, cmp.Or(err, checkBaseline(settings.Layout.Baseline, variants))
}

// Thinned keeps each problem's first workload at every size, and the others at their largest. Both are meant among
// the given cases, so a filter that names one workload gets all of its curves.
func Thinned(cases []results.Case) []results.Case {
	type workload struct{ problem, name string }
	first, largest := map[string]string{}, map[workload]float64{}
	for _, c := range cases {
		w := workload{c.Problem, c.Workload}
		first[c.Problem], largest[w] = cmp.Or(first[c.Problem], c.Workload), max(largest[w], c.Size)
	}
	return slices.DeleteFunc(cases, func(c results.Case) bool {
		return c.Workload != first[c.Problem] && c.Size < largest[workload{c.Problem, c.Workload}]
	})
}

// withinPreview keeps every workload up to the largest size that a preview has of its problem.
func withinPreview(cases []results.Case) []results.Case {
	largest := map[string]float64{}
	for _, c := range cases {
		if c.Quick {
			largest[c.Problem] = max(largest[c.Problem], c.Size)
		}
	}
	return slices.DeleteFunc(cases, func(c results.Case) bool { return c.Size > largest[c.Problem] })
}

// BenchMatcher reads a pattern as go test's -bench does: alternatives, each
// with an expression for every level of a name.
func BenchMatcher(pattern string) (func(name string) bool, error) {
	var alternatives [][]*regexp.Regexp
	for _, alternative := range splitOutsideBrackets(pattern, '|') {
		var levels []*regexp.Regexp
		for _, level := range splitOutsideBrackets(alternative, '/') {
			expression, err := regexp.Compile(strings.ReplaceAll(level, " ", "_")) // as names are rewritten
			if err != nil {
				return nil, fmt.Errorf("--bench: %w", err)
			}
			levels = append(levels, expression)
		}
		alternatives = append(alternatives, levels)
	}
	return func(name string) bool {
		parts := strings.Split("Benchmark"+name, "/")
		return slices.ContainsFunc(alternatives, func(levels []*regexp.Regexp) bool {
			for i, level := range levels[:min(len(levels), len(parts))] {
				if !level.MatchString(parts[i]) {
					return false
				}
			}
			return true
		})
	}, nil
}

func splitOutsideBrackets(text string, separator byte) (pieces []string) {
	start, depth, inClass := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case inClass:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == separator && depth == 0:
			pieces, start = append(pieces, text[start:i]), i+1
		}
	}
	return append(pieces, text[start:])
}

// arrange fills in the groups, series and sizes of ordinary benchmarks from their names.
func arrange(cases []results.Case, layout results.Layout) (variants []string, err error) {
	file := &results.File{}
	for _, c := range cases {
		file.Cells = append(file.Cells, &results.Cell{Name: c.Name, Procs: 1})
	}
	placements, err := naming.Arrange([]*results.File{file}, layout)
	sizes := map[string][]float64{}
	for i, p := range placements {
		variants = append(variants, p.Variant)
		c := &cases[i]
		c.Group, c.Series, c.Size = fmt.Sprint(p.Group, "\n", p.Size), p.Group+"\n"+p.Variant, p.Size
		sizes[p.Group] = append(sizes[p.Group], p.Size)
	}
	for i, p := range placements {
		all := slices.Compact(slices.Sorted(slices.Values(sizes[p.Group])))
		cases[i].Quick = results.InPreview(slices.Index(all, p.Size), len(all))
	}
	return variants, err
}

func checkBaseline(baseline string, variants []string) error {
	if baseline == "" || slices.Contains(variants, baseline) {
		return nil
	}
	return fmt.Errorf("--baseline %q is not a variant; choose from %s",
		baseline, strings.Join(slices.Compact(slices.Sorted(slices.Values(variants))), ", "))
}
