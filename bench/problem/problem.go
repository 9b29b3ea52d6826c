// Package problem reads a problem from the comments above plain functions. docs/problems.md lists those directives.
//
// [Read] turns a package's files into a [Declared] problem. That gives the description which a run stores, its cases,
// and a test file that joins the functions to package harness. Package check then holds the variants' answers against
// each other, and readies the cases to be timed. The built-in puzzles go the same way as a user's own problem.
//
// Reading needs no Go toolchain, and so knows nothing of imported packages. Whether the types fit is left to the
// compiler, whose errors [Declared.Explain] rewords.
package problem

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// Declared is a package's problem.
type Declared struct {
	// Function opens the names of its cases.
	Function string
	Heading  Heading
	// Variants include the oracle and the counter-examples.
	Variants  []*Variant
	Workloads []*Workload
	// Baseline is the variant of that word, or else the first. Reference is the oracle, or else the baseline.
	Baseline, Reference *Variant
	// Outside is set if the test file is for another package, which imports this one with a dot.
	Outside bool

	packageName, summary            string
	equal, check, queries, examples *function
	code                            *code
}

// function is one that a directive stands above, or names.
type function struct {
	// Func is its name in Go.
	Func   string
	syntax *ast.FuncDecl
	// where is the file and line of the directive.
	where string
	// parameters and results are types, as they are written, and names are those of the parameters.
	parameters, results, names []string
	generic                    bool
}

// Variant is one way to do the job.
type Variant struct {
	*function
	// Name is the one in the names of its cases.
	Name, Label, Improves string
	// Max is the largest size that it takes, or 0.
	Max int64
	// Build, Needs, Limit and Counts name the functions that help it.
	Build, Needs, Limit, Counts string
	// A Floor has no answer, an Oracle is not timed, and a Wrong one is a counter-example.
	Keep, Floor, Oracle, Wrong bool
	// Scratch is set if it is declared to change its arguments.
	Scratch bool

	baseline bool
	// scratch and answer name parameters.
	scratch, answer []string
	profile         int64
	// show names files, and shown is their text.
	show  []string
	shown string
}

// Workload makes inputs of some sizes, which ascend.
type Workload struct {
	*function
	Name  string
	Sizes []int64
	// Min is the smallest size that is checked, and Inputs the fewest that a pool has.
	Min, Inputs int64
	Parameters  []results.Parameter
	Counts      string

	quick []int64
}

// Family is a workload with a value for each further parameter.
type Family struct {
	*Workload
	Setting results.Setting
}

// String is the name by which the harness knows it.
func (f Family) String() string { return results.JoinNonEmpty("/", f.Name, string(f.Setting)) }

// Families lists them all.
func (d *Declared) Families() (all []Family) {
	for _, w := range d.Workloads {
		for _, setting := range (results.Workload{Parameters: w.Parameters}).Settings() {
			all = append(all, Family{w, setting})
		}
	}
	return all
}

// FamilyAt returns the family of a case.
func (d *Declared) FamilyAt(place results.Place) Family {
	i := slices.IndexFunc(d.Workloads, func(w *Workload) bool { return w.Name == place.Workload })
	return Family{d.Workloads[i], place.Setting}
}

// VariantAt returns the variant of a case, and whether it is its builder that the case times.
func (d *Declared) VariantAt(place results.Place) (_ *Variant, builder bool) {
	for _, v := range d.Variants {
		for _, timed := range v.timed() {
			if timed.Name == place.Variant {
				return v, timed.Role == results.Setup
			}
		}
	}
	return nil, false
}

// timed lists the forms in which a variant is measured.
func (v *Variant) timed() []results.Variant {
	label := cmp.Or(v.Label, v.Name)
	switch {
	case v.Oracle || v.Wrong:
		return nil
	case v.Floor:
		return []results.Variant{{Name: v.Name, Label: label, Role: results.Floor}}
	case v.Build != "":
		return []results.Variant{
			{Name: v.Name + results.SetupSuffix, Label: label + " build", Role: results.Setup},
			{Name: v.Name + results.QuerySuffix, Label: label + " query", Role: results.Query},
		}
	default:
		return []results.Variant{{Name: v.Name, Label: label, Role: results.Ranked}}
	}
}

// answers reports whether its answers are meant to be right.
func (v *Variant) answers() bool { return !v.Floor && !v.Wrong }

// HasQueries reports whether the workloads make tables, from which the inputs are drawn.
func (d *Declared) HasQueries() bool { return d.queries != nil }

// HasCheck reports whether an answer can be judged by itself.
func (d *Declared) HasCheck() bool { return d.check != nil }

// HasExamples reports whether it offers inputs beside those of its workloads.
func (d *Declared) HasExamples() bool { return d.examples != nil }

func fieldsOf(fields *ast.FieldList) (names, written []string) {
	for i := 0; fields != nil && i < len(fields.List); i++ {
		field := fields.List[i]
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
		if len(field.Names) == 0 {
			names = append(names, "_")
		}
		written = append(written, slices.Repeat([]string{types.ExprString(field.Type)}, len(names)-len(written))...)
	}
	return names, written
}

func (f *function) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", f.where, fmt.Sprintf(format, args...))
}

func (f *function) signature() string { return signature(f.parameters, f.results) }

func signature(parameters, results []string) string {
	list := strings.Join(results, ", ")
	if len(results) > 1 {
		list = "(" + list + ")"
	}
	return strings.TrimSpace("func(" + strings.Join(parameters, ", ") + ") " + list)
}

func (f *function) isVariadic() bool {
	return len(f.parameters) > 0 && strings.HasPrefix(f.parameters[len(f.parameters)-1], "...")
}
