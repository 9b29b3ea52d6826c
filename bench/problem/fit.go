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
	return f.errorf("%s is a %s, but %s must be a %s", f.Func, f.signature(), f.role, f.wanted)
}

func fitOf(f *function, role string, parameters, results []string) fit {
	counts := len(f.parameters) == len(parameters) && len(f.results) == len(results)
	return fit{f, role, signature(parameters, results), counts}
}

const generator = "rng *rand.Rand"

// made are the types that a workload returns.
func (d *Declared) made() []string {
	if d.queries != nil {
		return d.arguments()[:d.tableLength()]
	}
	return d.arguments()
}

func (d *Declared) workloadSignature(further []string) string {
	return signature(slices.Concat([]string{"size int"}, further, []string{generator}), d.made()) +
		", with rand from math/rand/v2"
}

// helper returns a function that an option of a directive names.
func (d *Declared) helper(name string, of *function) *function {
	return d.newFunction(d.code.function(name), of.where)
}

// fits lists every function that generated code calls.
func (d *Declared) fits() (all []fit) {
	for _, v := range d.Variants {
		all = append(all, d.fitsOf(v)...)
	}
	for _, w := range d.Workloads {
		counts := len(w.parameters) >= 2 && len(w.results) == len(d.made())
		all = append(all, fit{w.function, "a workload", d.workloadSignature(w.furtherNames()), counts})
		if w.Counts != "" {
			all = append(all, fitOf(d.helper(w.Counts, w.function), "counts", d.arguments(), countsResult))
		}
	}
	if f := d.queries; f != nil {
		all = append(all, fitOf(f, "queries", append(slices.Clone(d.Workloads[0].results), generator), d.inputTypes()))
	}
	if f := d.examples; f != nil {
		all = append(all, fitOf(f, "examples", []string{"try " + signature(d.arguments(), nil)}, nil))
	}
	parts := d.partTypes()
	if f := d.equal; f != nil && len(parts) > 0 {
		counts := len(f.parameters) == 2*len(d.judged()) && len(f.results) == 1
		all = append(all, fit{f, "equal", "func(got, want " + parts[0] + ") bool", counts})
	}
	if f := d.check; f != nil && len(parts) > 0 {
		wanted := d.arguments()
		for _, i := range d.judged() {
			wanted = append(wanted, parts[i])
		}
		all = append(all, fitOf(f, "check", wanted, []string{"error"}))
	}
	return all
}

var countsResult = []string{"map[string]float64"}

func (d *Declared) fitsOf(v *Variant) (all []fit) {
	like := "like " + d.Reference.Name + " it"
	switch {
	case len(d.Parts()) == 0:
		all = []fit{{v.function, "a variant", "function with arguments or results", false}}
	case v.Build == "":
		all = []fit{fitOf(v.function, like, d.arguments(), d.Reference.results)}
	default:
		parameters := []string{"size int"}
		if d.queries != nil {
			parameters = d.made()
		}
		all = []fit{
			fitOf(v.function, like, d.inputTypes(), d.Reference.results),
			fitOf(d.helper(v.Build, v.function), "a builder", parameters, []string{v.receiver()}),
		}
		if d.queries == nil {
			all[1].wanted += ", unless there is a " + prefix + "queries"
		}
	}
	if v.Needs != "" {
		all = append(all, fitOf(d.helper(v.Needs, v.function), "needs", nil, []string{"error"}))
	}
	if v.Limit != "" {
		all = append(all, fitOf(d.helper(v.Limit, v.function), "a limit", d.arguments(), []string{"error"}))
	}
	if v.Counts != "" {
		all = append(all, fitOf(d.helper(v.Counts, v.function), "counts", d.arguments(), countsResult))
	}
	return all
}

// The generated code for the i-th fit claims to lie in a file with i in its name.
const fitFile = "zz_puzzlebench_fit_"

var misfit = regexp.MustCompile(fitFile + `(\d+)_test\.go:[\d:]+ (.*)`)

// Explain turns the compiler's errors about generated code into those of the functions that do not fit.
func (d *Declared) Explain(compiler error) error {
	fits := d.fits()
	var misfits []fit
	for line := range strings.Lines(compiler.Error()) {
		found := misfit.FindStringSubmatch(line)
		if found == nil && strings.Contains(line, ".go:") && !strings.Contains(line, "zz_puzzlebench") &&
			!strings.Contains(line, "too many errors") {
			return compiler // the user's own code does not compile
		}
		if found == nil {
			continue
		}
		i, _ := strconv.Atoi(found[1])
		if i >= len(fits) || slices.ContainsFunc(misfits, func(f fit) bool { return f.syntax == fits[i].syntax }) {
			continue
		}
		// The signatures as they are written cannot show what is wrong with a type parameter, or with a value.
		if fits[i].generic || !strings.Contains(found[2], "puzzlebench_") {
			fits[i].wanted += " (" + generatedName.ReplaceAllString(found[2], "a value") + ")"
		}
		misfits = append(misfits, fits[i])
	}
	if len(misfits) == 0 {
		return fmt.Errorf("cannot build the problem's benchmark: %w", compiler)
	}
	return d.blame(misfits)
}

var generatedName = regexp.MustCompile(`puzzlebench_[\w.\[\]]*`)

// blame goes by the reference: if even that does not take an input, the fault is with what made it.
func (d *Declared) blame(misfits []fit) (mistakes error) {
	if !d.Reference.generic &&
		slices.ContainsFunc(misfits, func(f fit) bool { return f.syntax == d.Reference.syntax }) {
		makers := slices.DeleteFunc(d.fits(), func(f fit) bool {
			isWorkload := slices.ContainsFunc(d.Workloads, func(w *Workload) bool { return w.function == f.function })
			makesOther := isWorkload && !slices.Equal(f.results, d.made()) ||
				f.function == d.queries && !slices.Equal(f.results, d.inputTypes())
			return !makesOther
		})
		if len(makers) > 0 {
			misfits = makers
		}
	}
	for _, f := range misfits {
		mistakes = errors.Join(mistakes, f.mistake())
	}
	return mistakes
}
