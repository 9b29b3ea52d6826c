package problem

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"text/template"
)

// TimedIn opens the name of the function that holds a variant's timed loop.
const TimedIn = "puzzlebench_timed_"

// TestFileName is that of [Declared.TestFile].
const TestFileName = "zz_puzzlebench_problem_test.go"

// testFile learns the types from the reference by inference, so it needs none of the user's imports.
// Each loop calls its variant directly, as a hand-written benchmark would, and stores the results to keep them alive.
var testFile = template.Must(template.New("").Parse(`//go:build go1.22

package {{.Package}}

import (
	puzzlebench_rand "math/rand/v2"
	puzzlebench_testing "testing"

	puzzlebench_driver {{printf "%q" .Driver}}
	puzzlebench_harness {{printf "%q" .Harness}}
)

func puzzlebench_problemOf[{{.Types}} any]({{.Signature}}) (p puzzlebench_harness.Problem[
	struct{ {{.Arguments}} }, struct{ {{.Results}} }], nothing {{.Signature}}) {
	return p, func({{.Parameters}}) ({{.Named}}) { return }
}

var puzzlebench_p, puzzlebench_nothing = puzzlebench_problemOf({{.Reference}})

func Benchmark{{.Function}}(b *puzzlebench_testing.B) {
	puzzlebench_p.Serve(b, func(b *puzzlebench_testing.B, task func() puzzlebench_harness.Task) {
		puzzlebench_driver.Time(b, func() puzzlebench_driver.Task { return task() })
	})
}

func init() {
	puzzlebench_p.Idle = {{.TimedIn}}puzzlebench_nothing
	puzzlebench_p.Judged = {{printf "%#v" .Judged}}
	puzzlebench_p.Variants = map[string]func(int, int){}
	puzzlebench_p.Workloads = map[string]func(int, *puzzlebench_rand.Rand){}
{{- range .Statements}}
{{.}}
{{- end}}
}
{{range .Loops}}
//line {{$.Path}}:1
func {{$.TimedIn}}{{.}}(puzzlebench_from, puzzlebench_to int) {
	puzzlebench_inputs := puzzlebench_p.Inputs[puzzlebench_from:puzzlebench_to]
	for puzzlebench_i := range puzzlebench_inputs {
		{{$.Sink}}{{.}}({{$.Passed}})
	}
}
{{end}}`))

// numbered writes a format for each of n indexes.
func numbered(format string, n int, separator string) string {
	words := make([]string, n)
	for i := range words {
		words[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return strings.Join(words, separator)
}

// assigning is the left side of an assignment to n fields, if there are any.
func assigning(format string, n int) string {
	if n == 0 {
		return ""
	}
	return numbered(format, n, ", ") + " = "
}

// TestFile returns the code that joins the problem to the driver and the harness, which have these import paths.
// Its line directives name the package's folder, or the binary would hold the scratch folder's changing path.
func (d *Declared) TestFile(dir, driverPath, harnessPath string) []byte {
	in, out := len(d.Reference.parameters), len(d.Reference.results)
	data := struct {
		Path, Package, Driver, Harness, Function, Reference, TimedIn          string
		Types, Signature, Parameters, Named, Arguments, Results, Sink, Passed string
		Judged                                                                []int
		Statements, Loops                                                     []string
	}{
		Path: filepath.Join(dir, TestFileName), Package: d.packageName, Driver: driverPath, Harness: harnessPath,
		Function: d.Function, Reference: d.Reference.Name, TimedIn: TimedIn,
		Types:      strings.Trim(numbered("A#", in, ", ")+", "+numbered("R#", out, ", "), ", "),
		Parameters: numbered("A#", in, ", "), Named: numbered("_ R#", out, ", "),
		Arguments: numbered("A# A#", in, "; "), Results: numbered("R# R#", out, "; "),
		Sink:   assigning("puzzlebench_p.Got.Results.R#", out),
		Passed: numbered("puzzlebench_inputs[puzzlebench_i].A#", in, ", "),
		Judged: d.judged(), Statements: d.statements(dir), Loops: []string{"puzzlebench_nothing"},
	}
	if in > 0 && strings.HasPrefix(d.Reference.parameters[in-1], "...") {
		last := fmt.Sprint("A", in-1)
		data.Parameters, data.Passed = strings.TrimSuffix(data.Parameters, last)+"..."+last, data.Passed+"..."
		data.Arguments = strings.TrimSuffix(data.Arguments, last) + "[]" + last
	}
	data.Signature = "func(" + data.Parameters + ") (" + data.Named + ")"
	for _, v := range d.Variants {
		data.Loops = append(data.Loops, v.Name)
	}
	var text bytes.Buffer
	_ = testFile.Execute(&text, data) // the template is fixed, and a buffer takes everything
	return text.Bytes()
}

// statements hand each function to the harness, in the order of the fits.
func (d *Declared) statements(dir string) (all []string) {
	add := func(format string, args ...any) {
		position := fmt.Sprintf("//line %s%d_test.go:1\n\t", filepath.Join(dir, fitFile), len(all))
		all = append(all, position+fmt.Sprintf(format, args...))
	}
	for _, v := range d.Variants {
		add("if false { puzzlebench_nothing = %s }; puzzlebench_p.Variants[%[1]q] = %s%[1]s", v.Name, TimedIn)
	}
	in := len(d.Reference.parameters)
	for _, w := range d.Workloads {
		add("puzzlebench_p.Workloads[%q] = func(puzzlebench_n int, puzzlebench_r *puzzlebench_rand.Rand) { "+
			"%s%[1]s(puzzlebench_n, puzzlebench_r) }", w.Name, assigning("puzzlebench_p.Made.A#", in))
	}
	if d.equal != nil {
		add(
			"puzzlebench_p.Equal = func() bool { return %s(%s, %s) }",
			d.equal.Name,
			d.partsOf("Got"),
			d.partsOf("Want"),
		)
	}
	if d.check != nil {
		add("puzzlebench_p.Check = func() error { return %s(%s%s) }",
			d.check.Name, numbered("puzzlebench_p.Made.A#, ", in, ""), d.partsOf("Got"))
	}
	return all
}

func (d *Declared) partsOf(answer string) string {
	field := ".Results.R"
	if d.InPlace() {
		field = ".Arguments.A"
	}
	var parts []string
	for _, i := range d.judged() {
		parts = append(parts, fmt.Sprint("puzzlebench_p.", answer, field, i))
	}
	return strings.Join(parts, ", ")
}
