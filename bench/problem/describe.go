package problem

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// Describe returns what a run stores of the problem.
func (d *Declared) Describe() results.Problem {
	p := results.Problem{
		Function: d.Function, Title: d.Function, Summary: d.summary, Baseline: d.Baseline.rankedName(),
		SizeKey: "n", SizeLabel: "Size n", Element: "element",
	}
	var sizes []int64
	for _, w := range d.Workloads {
		summary := strings.TrimSuffix(strings.Join(strings.Fields(w.syntax.Doc.Text()), " "), ".")
		p.Workloads = append(p.Workloads,
			results.Workload{Name: w.Name, Summary: cmp.Or(summary, "Inputs from "+w.Name), Parameters: w.Parameters})
		sizes = append(sizes, w.Sizes...)
	}
	for _, v := range d.Variants {
		for _, timed := range v.timed() {
			p.Variants = append(p.Variants, d.described(v, timed))
		}
	}
	d.Heading.Apply(&p, sizes)
	return p
}

// rankedName is that of the form in which it answers.
func (v *Variant) rankedName() string {
	forms := v.timed()
	return forms[len(forms)-1].Name
}

func (d *Declared) described(v *Variant, timed results.Variant) results.Variant {
	own, other := v.syntax, d.code.function(v.Build)
	if timed.Role == results.Setup {
		own, other = other, own
	}
	timed.Idea, timed.Source = paragraphs(cmp.Or(own.Doc.Text(), v.syntax.Doc.Text())), d.code.text(own)
	support := d.code.neededBy(own, other)
	if other != nil {
		support = slices.Insert(support, 0, commented(other.Doc, d.code.text(other)))
	}
	timed.Support = strings.TrimSpace(strings.Join(append(support, v.shown), "\n\n"))
	if i := slices.IndexFunc(d.Variants, func(o *Variant) bool { return o.Name == v.Improves }); i >= 0 {
		for _, earlier := range d.Variants[i].timed() {
			if (earlier.Role == results.Setup) == (timed.Role == results.Setup) {
				timed.Improves = earlier.Name
			}
		}
	}
	return timed
}

func paragraphs(comment string) string {
	all := strings.Split(comment, "\n\n")
	for i, paragraph := range all {
		all[i] = strings.Join(strings.Fields(paragraph), " ")
	}
	return strings.Join(all, "\n\n")
}

// Cases lists every family, size and variant.
func (d *Declared) Cases() (cases []results.Case) {
	p := d.Describe()
	choosesPreview := slices.ContainsFunc(d.Workloads, func(w *Workload) bool { return w.quick != nil })
	for n, family := range d.Families() {
		for i, size := range family.Sizes {
			for _, timed := range p.Variants {
				c := p.CaseAt(results.Place{
					Workload: family.Name, Setting: family.Setting, Variant: timed.Name, Size: float64(size),
				})
				v, _ := d.VariantAt(c.Place)
				c.Quick = slices.Contains(family.quick, size) || !choosesPreview &&
					results.InPreview(i, len(family.Sizes))
				c.Keep, c.Profiled = v.Keep, n == 0 && size == v.profile
				if v.Max > 0 && size > v.Max {
					c.Outcome = results.Skip(results.BeyondLimit, fmt.Sprintf("%s has max=%d", v.Name, v.Max))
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
		roots := []*ast.FuncDecl{w.syntax}
		if d.queries != nil {
			roots = append(roots, d.queries.syntax)
		}
		for _, root := range roots {
			all = append(all, d.code.text(root))
		}
		for _, used := range d.code.usedBy(roots...) {
			all = append(all, d.code.declarations[used].code)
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
