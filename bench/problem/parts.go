package problem

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
)

// Part is a result or an argument, which may belong to an answer. The results come first.
type Part struct {
	// Type is as the reference writes it, and Name that of an argument.
	Type, Name string
	IsResult   bool
}

// tableLength is how many of a plain variant's arguments come from the workload, where the rest come from the queries.
func (d *Declared) tableLength() int {
	if d.queries == nil {
		return 0
	}
	return max(len(d.queries.parameters)-1, 0)
}

// skipped is how many of a variant's parameters are no part of the input.
func (d *Declared) skipped(v *Variant) int {
	if v.Build != "" {
		return 0
	}
	return min(d.tableLength(), len(v.parameters))
}

// Parts lists the results, and then the values of an input.
func (d *Declared) Parts() (parts []Part) {
	v := d.Reference
	for _, result := range v.results {
		parts = append(parts, Part{Type: result, IsResult: true})
	}
	for i := d.skipped(v); i < len(v.parameters); i++ {
		parts = append(parts, Part{Type: strings.Replace(v.parameters[i], "...", "[]", 1), Name: v.names[i]})
	}
	return parts
}

func (d *Declared) partTypes() (all []string) {
	for _, part := range d.Parts() {
		all = append(all, part.Type)
	}
	return all
}

// inputTypes are those of the values of an input.
func (d *Declared) inputTypes() []string { return d.partTypes()[len(d.Reference.results):] }

// arguments are the types that a plain variant takes: the table's, and then the input's.
func (d *Declared) arguments() []string {
	if d.queries == nil {
		return d.inputTypes()
	}
	return slices.Concat(d.queries.parameters[:d.tableLength()], d.inputTypes())
}

// partOf returns the number of a variant's parameter, or -1 if that belongs to the table.
func (d *Declared) partOf(v *Variant, name string) int {
	if i := slices.Index(v.names, name) - d.skipped(v); i >= 0 {
		return len(v.results) + i
	}
	return -1
}

// AnswersByWriting reports whether the variants return nothing, or nothing but an error.
func (d *Declared) AnswersByWriting() bool {
	return len(d.Reference.results) == 0 || slices.Equal(d.Reference.results, []string{"error"})
}

// judged lists the parts that the equal or check function takes: one, the results, the arguments, or all.
func (d *Declared) judged() (indexes []int) {
	var taken []string
	switch {
	case d.equal != nil:
		taken = d.equal.parameters[:len(d.equal.parameters)/2]
	case d.check != nil:
		taken = d.check.parameters[min(len(d.arguments()), len(d.check.parameters)):]
	default:
		return nil
	}
	all := d.partTypes()
	if len(taken) == 1 {
		return []int{max(slices.Index(all, taken[0]), 0)}
	}
	if n := len(d.Reference.results); n > 0 && len(taken) != len(all) {
		all = all[:n]
	}
	for i := range all {
		indexes = append(indexes, i)
	}
	return indexes
}

// sink matches the type of an argument that is there to be handed output: a callback that gives no value, or a channel.
var sink = regexp.MustCompile(`^(func\([^()]*\)( error)?$|chan<-)`)

// Rules say what an answer is before any variant has been called.
func (d *Declared) Rules(family Family) harness.Rules {
	rules := harness.Rules{
		Reference: d.Reference.Name, Judged: d.judged(), AnyWrite: d.AnswersByWriting(),
		Spelling: family.call("%d", "%s"),
	}
	var answer, scratch []int
	for _, v := range d.Variants {
		for _, name := range v.names {
			if slices.Contains(v.answer, name) {
				answer = append(answer, d.partOf(v, name))
			} else if slices.Contains(v.scratch, name) || v.Scratch {
				scratch = append(scratch, d.partOf(v, name))
			}
		}
	}
	for i, part := range d.Parts() {
		rules.Parts = append(rules.Parts, d.partName(i))
		switch stream, isStream := strings.CutPrefix(part.Type, "io."); {
		case part.IsResult:
		case slices.Contains(answer, i):
			rules.Written = append(rules.Written, i)
		case slices.Contains(scratch, i):
			rules.Scratch = append(rules.Scratch, i)
		case isStream && strings.Contains(stream, "Write"), sink.MatchString(part.Type):
			rules.Written = append(rules.Written, i)
		case isStream || strings.HasSuffix(part.Type, ".Reader") || strings.HasSuffix(part.Type, ".Rand"):
			rules.Scratch = append(rules.Scratch, i) // reading it changes it
		}
	}
	return rules
}

func (d *Declared) partName(i int) string {
	word, number, count := "result", i+1, len(d.Reference.results)
	if i >= count {
		word, number, count = "argument", number-count+d.skipped(d.Reference), len(d.Reference.parameters)
	}
	if count == 1 {
		return word
	}
	return fmt.Sprint(word, " ", number)
}

// call spells a call of the workload.
func (f Family) call(size, rng string) string {
	arguments := []string{size}
	for i, pair := range f.Setting.Pairs() {
		if f.parameters[i+1] == "string" {
			pair.Value = strconv.Quote(pair.Value)
		}
		arguments = append(arguments, pair.Value)
	}
	return f.Func + "(" + strings.Join(append(arguments, rng), ", ") + ")"
}

// A pool has poolElements in all, which is more branches than a predictor can learn, in at most MostInputs.
const (
	poolElements = 1 << 16
	MostInputs   = 4096
)

// PoolLength is how many inputs, or tables for a builder, a workload needs if each has so many elements.
func (w *Workload) PoolLength(elements int64) int {
	return int(max(min(poolElements/max(elements, 1), MostInputs), w.Inputs))
}

// Order returns the order that times a case with no check before it, as go test does.
// Its variant must leave its arguments as they are. The reference judges the first answer.
func (d *Declared) Order(c results.Case) harness.Order {
	family := d.FamilyAt(c.Place)
	v, builder := d.VariantAt(c.Place)
	order := harness.Order{
		Family: family.String(), Sizes: []int{int(c.Size)}, Variants: []harness.Entry{{Name: v.Name}},
		Tables: 1, Inputs: family.PoolLength(d.Heading.Elements(int64(c.Size))), Rules: d.Rules(family),
		Timing: harness.Timing{Case: strings.TrimPrefix(c.Name, d.Function+"/"), Builder: builder},
	}
	if v != d.Reference && !v.Floor && (d.Reference.Max == 0 || int64(c.Size) <= d.Reference.Max) {
		order.Witness, order.Witnessed = d.Reference.Name, 1
	}
	return order
}

// MayRemember reports whether anything that a variant uses could outlive a call.
func (d *Declared) MayRemember(v *Variant) bool { return v.Build != "" || len(d.stateOf(v)) > 0 }

// Refuse returns the error of a problem whose answers cannot be compared, with the functions that could judge a part.
func (d *Declared) Refuse(why string, part int) error {
	check := d.arguments()
	if d.Parts()[part].IsResult || len(d.Reference.results) == 0 {
		check = append(check, d.Parts()[part].Type)
	} else {
		check = append(check, d.partTypes()...)
	}
	advice := fmt.Sprintf("put %scheck above a %s that judges one", prefix, signature(check, []string{"error"}))
	if d.Parts()[part].IsResult {
		advice += fmt.Sprintf(", or %sequal above a func(got, want %s) bool", prefix, d.Parts()[part].Type)
	}
	return d.Reference.errorf("the answers cannot be compared: %s; otherwise %s", why, advice)
}
