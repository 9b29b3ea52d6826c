package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
)

// validate finds the mistakes that lie between directives, and chooses the baseline and the reference.
func (d *Declared) validate() (mistakes error) {
	if err := d.chooseReference(); err != nil {
		return err
	}
	if len(d.Workloads) == 0 {
		return d.Baseline.errorf("nothing makes its inputs; put %sworkload above a %s",
			prefix, d.workloadSignature(nil))
	}
	var names, timed []string
	for _, v := range d.Variants {
		own := []string{v.Name}
		for _, form := range v.timed() {
			own, timed = append(own, form.Name), append(timed, form.Name)
		}
		if slices.ContainsFunc(own, func(name string) bool { return slices.Contains(names, name) }) {
			return v.errorf("%s is a variant already; give one of the two another with name=", v.Name)
		}
		names = append(names, slices.Compact(own)...)
	}
	for _, v := range d.Variants {
		mistakes = errors.Join(mistakes, d.checkVariant(v), d.checkImproves(v))
	}
	for i, w := range d.Workloads {
		mistakes = errors.Join(mistakes, d.checkWorkload(w, d.Workloads[:i]))
	}
	if d.examples != nil && d.queries != nil {
		mistakes = errors.Join(mistakes, d.examples.errorf("a problem with queries can have no examples"))
	}
	if mistakes != nil {
		return mistakes
	}
	for _, f := range d.fits() {
		if !f.counts {
			mistakes = errors.Join(mistakes, f.mistake())
		}
	}
	return errors.Join(mistakes, d.Heading.Check(timed))
}

func (d *Declared) chooseReference() error {
	var first *Variant
	for _, v := range d.Variants {
		switch {
		case v.Oracle && d.Reference != nil:
			return v.errorf("%s is the oracle already; keep one", d.Reference.Name)
		case v.Oracle:
			d.Reference = v
		case v.baseline && !v.answers():
			return v.errorf("a baseline must give right answers, so it is neither floor nor wrong")
		case v.baseline && d.Baseline != nil:
			return v.errorf("%s is the baseline already; keep one", d.Baseline.Name)
		case v.baseline:
			d.Baseline = v
		case v.answers():
			first = cmp.Or(first, v)
		}
	}
	d.Baseline = cmp.Or(d.Baseline, first)
	d.Reference = cmp.Or(d.Reference, d.Baseline)
	switch other := cmp.Or(d.equal, d.check, d.queries, d.examples); {
	case d.Baseline != nil:
		return nil
	case len(d.Workloads) > 0:
		return d.Workloads[0].errorf("no function takes these inputs; put %svariant above each that does", prefix)
	case other != nil:
		return other.errorf("there are no answers to judge; put %svariant above a function", prefix)
	default:
		return fmt.Errorf("package %s has nothing to time; put %svariant above a function", d.packageName, prefix)
	}
}

func (d *Declared) checkVariant(v *Variant) error {
	switch isMethod := v.syntax.Recv != nil; {
	case isMethod && v.Build == "":
		return v.errorf("%s is a method; name the plain function that makes its receiver, with build=FUNC", v.Func)
	case !isMethod && v.Build != "":
		return v.errorf("build= is for a method, whose receiver it makes; %s is a plain function", v.Func)
	case isMethod && v.Floor:
		return v.errorf("a floor must be a plain function")
	}
	for _, helper := range []string{v.Build, v.Needs, v.Limit, v.Counts} {
		if helper != "" && d.code.function(helper) == nil {
			return v.errorf("package %s has no function %s", d.packageName, helper)
		}
	}
	for _, name := range slices.Concat(v.scratch, v.answer) {
		if !slices.Contains(v.names, name) {
			return v.errorf("%v", naming.Unknown("parameter", name, v.names))
		}
	}
	for _, name := range v.answer {
		if d.partOf(v, name) < 0 {
			return v.errorf("answer=%s: only what the queries give can be part of the answer", name)
		}
	}
	return nil
}

func (d *Declared) checkImproves(v *Variant) error {
	var names []string
	for _, other := range d.Variants {
		names = append(names, other.Name)
	}
	for steps, at := 0, v; at.Improves != ""; steps++ {
		i := slices.Index(names, at.Improves)
		switch {
		case i < 0 && at == v:
			return v.errorf("improves=: %v", naming.Unknown("variant", v.Improves, names))
		case i < 0:
			return nil
		case steps > len(names):
			return v.errorf("improves= goes round in a circle; the first version must improve on nothing")
		}
		at = d.Variants[i]
	}
	return nil
}

func (d *Declared) checkWorkload(w *Workload, earlier []*Workload) error {
	switch {
	case slices.ContainsFunc(earlier, func(other *Workload) bool { return other.Name == w.Name }):
		return w.errorf("%s is a workload already; give one of the two another with name=", w.Name)
	case w.generic:
		return w.errorf("%s must not be generic, since the workloads give the variants their types", w.Func)
	case w.Counts != "" && d.code.function(w.Counts) == nil:
		return w.errorf("package %s has no function %s", d.packageName, w.Counts)
	case w.Min > w.Sizes[0]:
		return w.errorf("min=%d is above the smallest of its sizes, %d", w.Min, w.Sizes[0])
	}
	for _, key := range w.furtherNames() {
		if slices.Contains([]string{"workload", "variant", "sizes", "_", cmp.Or(d.Heading.key, "n")}, key) {
			return w.errorf("a further parameter cannot be called %s, which means something else in a case's name", key)
		}
		if !slices.ContainsFunc(w.Parameters, func(p results.Parameter) bool { return p.Key == key }) {
			return w.errorf("give its parameter %s some values, as in %[1]s=1,10,100", key)
		}
	}
	return nil
}
