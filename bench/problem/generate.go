package problem

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// TimedIn opens the name of the function that holds a variant's timed loop.
const TimedIn = "puzzlebench_timed_"

// TestFileName is that of [Declared.TestFile].
const TestFileName = "zz_puzzlebench_problem_test.go"

// In generated code a § stands for the prefix that keeps our names apart from the user's.
const opening = `//go:build %s

package %s

import (
	§rand "math/rand/v2"
	§runtime "runtime"
	§testing "testing"

	§driver %q
	§harness %q
)

var _ = §runtime.KeepAlive

func Benchmark%s(b *§testing.B) {
	§harness.Serve(b, §bindings(), §driver.Draw(), func(b *§testing.B, task func() §harness.Task) {
		§driver.Time(b, func() §driver.Task { return task() })
	})
}
`

// testFile is the generated code as it grows. It learns every type by inference, so it needs none of the user's imports.
type testFile struct {
	*Declared
	dir  string
	fits []fit
	// top holds the declarations, and body the statements that fill in the bindings.
	top, body strings.Builder
	// helpers counts the functions that infer a type.
	helpers int
	// ranges is set once a loop ranges over a function.
	ranges bool
}

// TestFile returns the code that joins the problem to the driver and the harness, which have these import paths.
// Its line directives name the package's folder, or the binary would hold the scratch folder's changing path.
func (d *Declared) TestFile(dir, driverPath, harnessPath string) []byte {
	t := &testFile{Declared: d, dir: dir, fits: d.fits()}
	var made [][]string
	for _, w := range d.Workloads {
		if !slices.ContainsFunc(made, func(types []string) bool { return slices.Equal(types, w.results) }) {
			(&binding{testFile: t, number: len(made)}).write(w)
			made = append(made, w.results)
		}
	}
	language := "go1.22"
	if t.ranges {
		language = "go1.23"
	}
	ours := func(text string) string { return strings.ReplaceAll(text, "§", "puzzlebench_") }
	bindings := "\nfunc §bindings() (§all []*§harness.Binding) {\n\tvar §b *§harness.Binding\n" +
		t.body.String() + "\treturn §all\n}\n"
	text := fmt.Sprintf(ours(opening), language, d.packageName, driverPath, harnessPath, d.Function)
	text += ours(t.top.String() + bindings)
	return []byte(strings.ReplaceAll(text, "\n//line ", "\n//line "+t.dir+string(filepath.Separator)))
}

// position is the line directive that lays the compiler's errors at a function's door.
func (t *testFile) position(f *function) string {
	i := slices.IndexFunc(t.fits, func(other fit) bool { return other.syntax == f.syntax })
	return fmt.Sprintf("//line %s%d_test.go:1\n", fitFile, i)
}

func (t *testFile) declare(f *function, format string, args ...any) {
	fmt.Fprintf(&t.top, "\n"+t.position(f)+format+"\n", args...)
}

func (t *testFile) state(f *function, format string, args ...any) {
	fmt.Fprintf(&t.body, t.position(f)+"\t"+format+"\n", args...)
}

// numbered writes a format for each of n indexes.
func numbered(format string, n int) []string {
	words := make([]string, n)
	for i := range words {
		words[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return words
}

func commas(words ...[]string) string { return strings.Join(slices.Concat(words...), ", ") }

// assigning is the left side of an assignment, if there is anything to assign to.
func assigning(places []string, operator string) string {
	if len(places) == 0 {
		return ""
	}
	return commas(places) + " " + operator + " "
}

// callOf spells a call, and spreads the last argument of a variadic function.
func callOf(callee string, f *function, arguments ...[]string) string {
	if f.isVariadic() {
		return callee + "(" + commas(arguments...) + "...)"
	}
	return callee + "(" + commas(arguments...) + ")"
}

// resultsOf declares a struct with a field for each result of a function, which is not called.
// A generic one is instantiated from its first arguments.
func (t *testFile) resultsOf(variable, callee string, f *function, parameters int, arguments []string) {
	t.helpers++
	in, out := numbered("P#", parameters), numbered("R#", len(f.results))
	taken := slices.Clone(in)
	if f.isVariadic() {
		taken[len(in)-1] = "..." + in[len(in)-1]
	}
	if !f.generic {
		arguments = nil
	}
	tied := strings.ReplaceAll(commas([]string{""}, taken[:len(arguments)]), "...", "[]")
	t.declare(f, "func §resultsOf%d[%s any](func(%s) (%s)%s) (results struct{ %s }) { return results }",
		t.helpers, commas(in, out), commas(taken), commas(out), tied, strings.Join(numbered("V# R#", len(out)), "; "))
	t.declare(f, "var %s = §resultsOf%d(%s)", variable, t.helpers, commas([]string{callee}, arguments))
}

// stateOf names the package variables that a variant uses, and that the test file can see.
func (d *Declared) stateOf(v *Variant) []string {
	return slices.DeleteFunc(d.code.variablesOf(v.syntax, d.code.function(v.Build)),
		func(name string) bool { return d.Outside && !token.IsExported(name) })
}
