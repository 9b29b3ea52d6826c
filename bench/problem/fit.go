package problem

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// fit is what a function's signature must be.
type fit struct {
	*function
	role, wanted string
	// counts is set if it has the right numbers of parameters and results.
	counts bool
}

func (f fit) mistake() error {
	return f.errorf("%s is a %s, but %s must be a %s", f.Name, f.signature(), f.role, f.wanted)
}

func (d *Declared) workloadSignature() string {
	signature := strings.TrimSpace("func(size int, rng *rand.Rand) " + resultList(d.Arguments()))
	return signature + ", with rand from math/rand/v2"
}

// fits lists the variants, then the workloads, and then the function that judges answers.
func (d *Declared) fits() (all []fit) {
	reference, parts := d.Reference, d.Parts()
	for _, v := range d.Variants {
		counts := len(v.parameters) == len(reference.parameters) && len(v.results) == len(reference.results)
		if len(parts) == 0 {
			all = append(all, fit{&v.function, "a variant", "function with arguments or results", false})
			continue
		}
		all = append(all, fit{&v.function, "like " + reference.Name + " it", reference.signature(), counts})
	}
	for _, w := range d.Workloads {
		counts := len(w.parameters) == 2 && len(w.results) == len(reference.parameters)
		all = append(all, fit{&w.function, "a workload", d.workloadSignature(), counts})
	}
	if f := d.equal; f != nil && len(parts) > 0 {
		counts := len(f.parameters) == 2*len(d.judged()) && len(f.results) == 1
		all = append(all, fit{f, "equal", "func(got, want " + parts[0] + ") bool", counts})
	}
	if f := d.check; f != nil && len(parts) > 0 {
		counts := len(f.parameters) == len(reference.parameters)+len(d.judged()) && len(f.results) == 1
		wanted := "func(" + strings.Join(slices.Concat(d.Arguments(), parts), ", ") + ") error"
		all = append(all, fit{f, "check", wanted, counts})
	}
	return all
}

// judged lists the parts of an answer that the equal or check function takes: all, or the first one of its type.
func (d *Declared) judged() (indexes []int) {
	var taken []string
	switch {
	case d.equal != nil:
		taken = d.equal.parameters[:len(d.equal.parameters)/2]
	case d.check != nil:
		taken = d.check.parameters[min(len(d.Reference.parameters), len(d.check.parameters)):]
	default:
		return nil
	}
	if len(taken) == 1 {
		return []int{max(slices.Index(d.Parts(), taken[0]), 0)}
	}
	for i := range d.Parts() {
		indexes = append(indexes, i)
	}
	return indexes
}

// The generated code for the i-th fit claims to lie in a file with i in its name.
const fitFile = "zz_puzzlebench_fit_"

var misfit = regexp.MustCompile(fitFile + `(\d+)_test\.go:\d+`)

// Explain turns the compiler's errors about generated code into those of the functions that do not fit.
func (d *Declared) Explain(compiler error) error {
	var mistakes error
	fits, told := d.fits(), map[int]bool{}
	for line := range strings.Lines(compiler.Error()) {
		found := misfit.FindStringSubmatch(line)
		if found == nil && strings.Contains(line, ".go:") && !strings.Contains(line, "zz_puzzlebench") &&
			!strings.Contains(line, "too many errors") {
			return compiler // the user's own code does not compile
		}
		if found == nil {
			continue
		}
		if i, _ := strconv.Atoi(found[1]); i < len(fits) && !told[i] {
			mistakes, told[i] = errors.Join(mistakes, fits[i].mistake()), true
		}
	}
	if mistakes == nil {
		return fmt.Errorf("cannot build the problem's benchmark: %w", compiler)
	}
	return mistakes
}
