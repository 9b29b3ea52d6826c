package problem

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// options reads each word that may follow a directive's kind. One that takes a value ends in "=".
type options map[string]func(value string) error

// add takes in one directive. Several of one kind above a function add up.
func (d *Declared) add(f *function, kind string, words []string) error {
	if f.syntax.Recv != nil && kind != "variant" {
		return fmt.Errorf("%s must be a plain function, and not a method", f.Func)
	}
	switch kind {
	case "variant", "oracle":
		return d.addVariant(f, kind == "oracle", words)
	case "workload":
		i := slices.IndexFunc(d.Workloads, func(w *Workload) bool { return w.syntax == f.syntax })
		if i < 0 {
			w := &Workload{function: f, Name: f.Func, Sizes: sizesBetween(10, 1e6), Min: 1, Inputs: 1}
			i, d.Workloads = len(d.Workloads), append(d.Workloads, w)
		}
		return d.Workloads[i].options().read(words)
	}
	if other := cmp.Or(d.equal, d.check); other != nil && (kind == "equal" || kind == "check") {
		return fmt.Errorf("answers are already judged by %s at %s; keep one of the two", other.Func, other.where)
	}
	slot := map[string]**function{"equal": &d.equal, "check": &d.check, "queries": &d.queries, "examples": &d.examples}[kind]
	if other := *slot; other != nil {
		return fmt.Errorf("%s at %s gives the %s already; keep one of the two", other.Func, other.where, kind)
	}
	*slot = f
	return options{}.read(words)
}

func (d *Declared) addVariant(f *function, oracle bool, words []string) error {
	i := slices.IndexFunc(d.Variants, func(v *Variant) bool { return v.syntax == f.syntax })
	if i < 0 {
		v := &Variant{function: f, Name: cmp.Or(receiverName(f), f.Func), Oracle: oracle}
		i, d.Variants = len(d.Variants), append(d.Variants, v)
	}
	v := d.Variants[i]
	known := v.options()
	if v.Oracle != oracle {
		return errors.New("an oracle is never timed, so it cannot be a variant too; write baseline on the variant")
	} else if oracle {
		maps.DeleteFunc(known,
			func(name string, _ func(string) error) bool { return name != "max=" && name != "limit=" })
	}
	return known.read(words)
}

// receiver returns the type that a method belongs to, as it is written, or "".
func (f *function) receiver() string {
	_, written := fieldsOf(f.syntax.Recv)
	return strings.Join(written, "")
}

func receiverName(f *function) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(f.receiver(), "*"), "[")
	return name
}

func (known options) read(words []string) error {
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		read := known[word[:min(len(name)+1, len(word))]]
		if read == nil {
			names := strings.Join(slices.Sorted(maps.Keys(known)), " ")
			return fmt.Errorf("%q is no option here; this directive takes %s", word, cmp.Or(names, "none"))
		}
		if err := read(value); err != nil {
			return fmt.Errorf("%s: %w", word, err)
		}
	}
	return nil
}

func (v *Variant) options() options {
	return options{
		"baseline": flag(&v.baseline), "keep": flag(&v.Keep), "floor": flag(&v.Floor), "wrong": flag(&v.Wrong),
		"name=": name(&v.Name), "label=": text(&v.Label), "improves=": text(&v.Improves),
		"max=": size(&v.Max), "profile=": size(&v.profile),
		"build=": text(&v.Build), "needs=": text(&v.Needs), "limit=": text(&v.Limit), "counts=": text(&v.Counts),
		"scratch": flag(&v.Scratch), "scratch=": list(&v.scratch), "answer=": list(&v.answer), "show=": list(&v.show),
	}
}

func (w *Workload) options() options {
	known := options{
		"name=": name(&w.Name), "min=": size(&w.Min), "inputs=": size(&w.Inputs), "counts=": text(&w.Counts),
		"quick=": sizes(&w.quick),
	}
	for _, key := range w.furtherNames() {
		known[key+"="] = func(text string) error { return w.sweep(key, text) }
	}
	known["sizes="] = sizes(&w.Sizes)
	return known
}

// furtherNames are those of the parameters between the size and the generator.
func (w *Workload) furtherNames() []string {
	if len(w.names) < 2 {
		return nil
	}
	return w.names[1 : len(w.names)-1]
}

// sweep keeps the parameters in the order of the function's.
func (w *Workload) sweep(key, text string) error {
	values, err := readValues(text)
	if slices.ContainsFunc(w.Parameters, func(p results.Parameter) bool { return p.Key == key }) {
		return errors.New("it has values already")
	}
	w.Parameters = append(w.Parameters, results.Parameter{Key: key, Values: values})
	slices.SortFunc(w.Parameters, func(a, b results.Parameter) int {
		return slices.Index(w.names, a.Key) - slices.Index(w.names, b.Key)
	})
	return err
}

func flag(to *bool) func(string) error {
	return func(string) error { *to = true; return nil }
}

func text(to *string) func(string) error {
	return func(value string) error { *to = value; return nil }
}

func list(to *[]string) func(string) error {
	return func(value string) error { *to = append(*to, strings.Split(value, ",")...); return nil }
}

func size(to *int64) func(string) error {
	return func(value string) (err error) { *to, err = readSize(value); return err }
}

func sizes(to *[]int64) func(string) error {
	return func(value string) (err error) { *to, err = readSizes(value); return err }
}

func name(to *string) func(string) error {
	return func(value string) error {
		if *to = value; !plainWord.MatchString(value) {
			return errors.New("a name is a letter, and then letters, digits, - and _; a label may be any text")
		}
		return nil
	}
}
