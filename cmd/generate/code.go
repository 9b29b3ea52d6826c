package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/problem"
)

var (
	// overlayLines are the directives that a test file needs only in a user's module, where it lies in an overlay.
	overlayLines = regexp.MustCompile(`(?m)^//(line|go:build) .*\n`)
	// generatedName opens each name that the test file declares.
	generatedName = regexp.MustCompile(`\bpuzzlebench_(timed_)?`)
)

// benchmark moves the test file that any problem gets to package bench, where the three puzzles' stand side by side.
func (p puzzle) benchmark(d *problem.Declared) string {
	d.Outside = true
	code := string(d.TestFile(".", "puzzlebench/bench/driver", "puzzlebench/bench/problem/harness"))
	code = generatedName.ReplaceAllStringFunc(overlayLines.ReplaceAllString(code, ""), func(prefix string) string {
		if prefix == problem.TimedIn { // a profile finds the timed work by it
			return prefix + p.name + "_"
		}
		return p.name + "_"
	})
	return strings.NewReplacer(
		"package "+p.name+"\n", "package bench\n",
		"import (\n", fmt.Sprintf("import (\n. %q\n\n", p.importPath()),
		"func Benchmark"+d.Function+"(", "func serve"+d.Function+"(",
	).Replace(code)
}

func (p puzzle) importPath() string { return "puzzlebench/variants/" + p.name }

// solvers lists the variants that give answers, in the order of a report, and then the counter-examples.
func (p puzzle) solvers(d *problem.Declared) string {
	described := d.Describe()
	var table strings.Builder
	input := p.name + "." + p.input
	fmt.Fprintf(&table, "package variants\n\nimport %q\n\n", p.importPath())
	fmt.Fprintf(&table, "var %sSolvers = []solver[%s]{\n", p.name, input)
	for _, v := range slices.DeleteFunc(d.Listed(), func(v *problem.Variant) bool { return v.Floor }) {
		solve := p.function(v.Func)
		if v.Build != "" {
			solve = fmt.Sprintf("func(in %s) int { return %s(int(in.Size())).%s(in) }",
				input, p.function(v.Build), v.Func)
		}
		fmt.Fprintf(&table, "{\nVariant{Name: %q, Max: %d, SizeKey: %q, Needs: %s, Wrong: %t, Prepared: %t},\n",
			v.Name, v.Max, described.SizeKey, p.function(v.Needs), v.Wrong, v.Build != "")
		fmt.Fprintf(&table, "%s, %s,\n},\n", solve, p.function(v.Limit))
	}
	return table.String() + "}\n"
}

// function spells one of the puzzle's from outside its package.
func (p puzzle) function(name string) string {
	if name == "" {
		return "nil"
	}
	return p.name + "." + name
}
