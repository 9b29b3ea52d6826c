// Package problem reads a user's own problem from the comments above plain functions:
//
//	//puzzlebench:variant [baseline] [improves=FUNC] [label="…"] [max=SIZE]
//	//puzzlebench:workload [sizes=2,4,8 | sizes=100..1e5]
//	//puzzlebench:equal
//	//puzzlebench:check
//
// [Read] turns a package's files into a [Declared] problem. That gives the same description and cases as a built-in
// puzzle does, and a test file that joins the functions to package harness. Package check then holds the variants'
// answers against each other.
//
// Reading goes by syntax alone. Whether the types fit is left to the compiler, whose errors [Declared.Explain] rewords.
package problem

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/source"
)

// Declared is a package's problem.
type Declared struct {
	// Function opens the names of its cases.
	Function  string
	Variants  []*Variant
	Workloads []*Workload
	// Reference is the baseline, or else the first variant.
	Reference *Variant

	packageName, summary string
	equal, check         *function
	declarations         source.Declarations
}

// function is one that has a directive.
type function struct {
	source.Declaration
	// where is the file and line of the directive.
	where string
	// parameters and results are types, as they are written.
	parameters, results []string
}

// Variant is one way to do the job.
type Variant struct {
	function
	Label, Improves string
	// Max is the largest size that it takes, or 0.
	Max      int64
	baseline bool
}

// Workload makes inputs of some sizes, which ascend.
type Workload struct {
	function
	Sizes []int64
}

func typesOf(fields *ast.FieldList) (all []string) {
	for i := 0; fields != nil && i < len(fields.List); i++ {
		field := fields.List[i]
		all = append(all, slices.Repeat([]string{types.ExprString(field.Type)}, max(len(field.Names), 1))...)
	}
	return all
}

func (f *function) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", f.where, fmt.Sprintf(format, args...))
}

func (f *function) signature() string {
	return strings.TrimSpace("func(" + strings.Join(f.parameters, ", ") + ") " + resultList(f.results))
}

func resultList(results []string) string {
	if len(results) > 1 {
		return "(" + strings.Join(results, ", ") + ")"
	}
	return strings.Join(results, "")
}

// Arguments are the types that a workload returns.
func (d *Declared) Arguments() (all []string) {
	for _, parameter := range d.Reference.parameters {
		all = append(all, strings.Replace(parameter, "...", "[]", 1))
	}
	return all
}

// InPlace reports whether the variants have no results, and answer by changing their arguments.
func (d *Declared) InPlace() bool { return len(d.Reference.results) == 0 }

// Parts are the types of an answer.
func (d *Declared) Parts() []string {
	if d.InPlace() {
		return d.Arguments()
	}
	return d.Reference.results
}

// Describe returns what a run stores of the problem.
func (d *Declared) Describe() results.Problem {
	p := results.Problem{
		Function: d.Function, Title: d.Function, Summary: d.summary, Baseline: d.Reference.Name,
		SizeKey: "n", SizeLabel: "Size n", Element: "element",
	}
	for _, w := range d.Workloads {
		summary := strings.TrimSuffix(strings.Join(strings.Fields(w.Doc.Text()), " "), ".")
		p.Workloads = append(
			p.Workloads,
			results.Workload{Name: w.Name, Summary: cmp.Or(summary, "Inputs from "+w.Name)},
		)
	}
	for _, v := range d.Variants {
		p.Variants = append(p.Variants, results.Variant{
			Name: v.Name, Label: cmp.Or(v.Label, v.Name), Role: results.Ranked, Improves: v.Improves,
			Idea: paragraphs(v.Doc.Text()), Source: v.Code,
			Support: d.declarations.NeededBy(source.Declarations{v.Declaration}).String(),
		})
	}
	return p
}

func paragraphs(comment string) string {
	all := strings.Split(comment, "\n\n")
	for i, paragraph := range all {
		all[i] = strings.Join(strings.Fields(paragraph), " ")
	}
	return strings.Join(all, "\n\n")
}

// Cases lists every workload, size and variant.
func (d *Declared) Cases() (cases []results.Case) {
	p := d.Describe()
	for _, w := range d.Workloads {
		for i, size := range w.Sizes {
			for _, v := range d.Variants {
				c := p.Case(w.Name, v.Name, size)
				c.Quick = results.InPreview(i, len(w.Sizes))
				if v.Max > 0 && size > v.Max {
					reason := fmt.Sprintf("%s: %s has max=%d", results.BeyondLimit, v.Name, v.Max)
					c.Outcome = results.Outcome{Kind: results.Skipped, Reason: reason}
				}
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// ChangedWorkloads names the workloads that another revision has with other code.
func (d *Declared) ChangedWorkloads(other *Declared) (names []string) {
	code := func(d *Declared, w *Workload) (all []string) {
		for _, used := range append(d.declarations.NeededBy(source.Declarations{w.Declaration}), w.Declaration) {
			all = append(all, used.Code)
		}
		return all
	}
	for _, w := range d.Workloads {
		i := slices.IndexFunc(other.Workloads, func(o *Workload) bool { return o.Name == w.Name })
		if i >= 0 && !slices.Equal(code(d, w), code(other, other.Workloads[i])) {
			names = append(names, w.Name)
		}
	}
	return names
}
