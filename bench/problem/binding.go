package problem

import (
	"fmt"
	"slices"
	"strings"
)

// binding writes the code for the workloads that make one set of types. A generic variant is instantiated for each.
type binding struct {
	*testFile
	number int
}

// own gives a name the binding's number.
func (b *binding) own(name string) string { return fmt.Sprint("§", name, b.number) }

// table and input are the values of each, where they lie in the harness's Values.
func (b *binding) table() []string { return numbered(b.own("v")+".Table.V#", b.tableLength()) }
func (b *binding) input() []string { return numbered(b.own("v")+".Input.V#", len(b.inputTypes())) }

func (b *binding) write(first *Workload) {
	b.declareValues(first)
	b.state(first.function, "§b = &§harness.Binding{Values: %s, Idle: %s, Workloads: map[string]§harness.Workload{}, "+
		"Variants: map[string]*§harness.Variant{}}\n\t§all = append(§all, §b)", b.own("v"), b.own("idle"))
	for i, v := range b.Variants {
		b.writeVariant(v, fmt.Sprint(b.number, "_", i, "_", v.Func))
	}
	for _, family := range b.Families() {
		if slices.Equal(family.results, first.results) {
			b.writeFamily(family)
		}
	}
	if f := b.queries; f != nil {
		b.state(f, "§b.Queries = func(§rng *§rand.Rand) { %s%s(%s) }",
			assigning(b.input(), "="), f.Func, commas(b.table(), []string{"§rng"}))
	}
	if f := b.equal; f != nil {
		b.state(f, "§b.Equal = func() bool { return %s }", callOf(f.Func, f, b.judgedIn("Got"), b.judgedIn("Want")))
	}
	if f := b.check; f != nil {
		b.state(f, "§b.Check = func() error { return %s }", callOf(f.Func, f, b.table(), b.input(), b.judgedIn("Got")))
	}
	if f := b.examples; f != nil {
		b.state(f, "§b.Examples = %s", f.Func)
	}
}

// declareValues infers the table and the input from what makes them, and the results from the reference.
func (b *binding) declareValues(w *Workload) {
	table, input, results := b.own("table"), b.own("input"), b.own("results")
	tableValues, inputValues := numbered(table+".V#", b.tableLength()), numbered(input+".V#", len(b.inputTypes()))
	if f := b.queries; f != nil {
		b.resultsOf(table, w.Func, w.function, len(w.parameters), nil)
		b.resultsOf(input, f.Func, f, len(f.parameters), tableValues)
	} else {
		b.declare(w.function, "var %s struct{}", table)
		b.resultsOf(input, w.Func, w.function, len(w.parameters), nil)
	}
	for i, v := range b.Variants {
		if v.Build != "" {
			f := b.helper(v.Build, v.function)
			b.resultsOf(b.built(i), f.Func, f, len(f.parameters), tableValues)
		}
	}
	switch v := b.Reference; {
	case v.Build == "":
		b.resultsOf(results, v.Func, v.function, len(v.parameters), slices.Concat(tableValues, inputValues))
	case v.generic || strings.Contains(v.receiver(), "["):
		method := fmt.Sprintf("§harness.NonNil(%s.V0).%s", b.built(slices.Index(b.Variants, v)), v.Func)
		b.resultsOf(results, method, v.function, len(v.parameters), inputValues)
	default:
		b.resultsOf(results, "("+v.receiver()+")."+v.Func, v.function, len(v.parameters)+1, nil)
	}
	b.declare(w.function, "var %s = §harness.ValuesOf(%s, %s, %s)", b.own("v"), table, input, results)
	b.declare(w.function,
		"func %s(§from, §to int) {\n\tfor range %s.Inputs[§from:§to] {\n\t\t%[2]s.Got.Results = %s\n\t}\n}",
		b.own("idle"), b.own("v"), results)
}

// built is the variable that holds what the builder of the i-th variant has made.
func (b *binding) built(i int) string { return fmt.Sprint(b.own("built"), "_", i) }

func (b *binding) writeFamily(family Family) {
	made, size := b.input(), b.own("v")+".Size"
	if b.queries != nil {
		made = b.table()
	}
	if family.parameters[0] == "int64" {
		size = "int64(" + size + ")"
	}
	counts := "nil"
	if family.Counts != "" {
		f := b.helper(family.Counts, family.function)
		counts = "func() map[string]float64 { return " + callOf(f.Func, f, b.table(), b.input()) + " }"
	}
	b.state(family.function, "§b.Workloads[%q] = §harness.Workload{Make: func(§rng *§rand.Rand) { %s%s }, Counts: %s}",
		family, assigning(made, "="), family.call(size, "§rng"), counts)
}

func (b *binding) writeVariant(v *Variant, suffix string) {
	run, call, entry := TimedIn+suffix, TimedIn+suffix, fmt.Sprintf("§b.Variants[%q]", v.Name)
	kept := numbered(b.own("v")+".Got.Results.V#", len(v.results))
	if consuming := b.consuming(v, kept); consuming == "" {
		b.writeLoop(run, v, assigning(kept, "="), "")
	} else {
		call, b.ranges = "§call"+suffix, true
		b.writeLoop(run, v, assigning(numbered("§r#", len(kept)), ":="), consuming)
		b.writeLoop(call, v, assigning(kept, "="), "")
	}
	var state []string
	for _, name := range b.stateOf(v) {
		state = append(state, "&"+name)
	}
	b.state(v.function, "%s = &§harness.Variant{Run: %s, Call: %s, State: []interface{}{%s}}",
		entry, run, call, commas(state))
	if v.Build != "" {
		built := b.built(slices.Index(b.Variants, v))
		b.writeBuilder(run+"_build", b.helper(v.Build, v.function), built)
		b.state(v.function, "%s.Build, %[1]s.Built = %s_build, &%s", entry, run, built)
	}
	if v.Needs != "" {
		b.state(b.helper(v.Needs, v.function), "%s.Needs = %s", entry, v.Needs)
	}
	if v.Limit != "" {
		f := b.helper(v.Limit, v.function)
		b.state(f, "%s.Limit = func() error { return %s }", entry, callOf(f.Func, f, b.table(), b.input()))
	}
	if v.Counts != "" {
		f := b.helper(v.Counts, v.function)
		b.state(f, "%s.Counts = func() map[string]float64 { return %s }", entry,
			callOf(f.Func, f, b.table(), b.input()))
	}
}

// writeLoop calls a variant directly, as a hand-written benchmark would, and stores its results to keep them alive.
func (b *binding) writeLoop(name string, v *Variant, before, after string) {
	callee, first, table := v.Func, "", numbered("§table.V#", b.skipped(v))
	if v.Build != "" {
		callee, first = "§receiver."+v.Func, fmt.Sprintf("\t§receiver := %s.V0\n", b.built(slices.Index(b.Variants, v)))
	} else if len(table) > 0 {
		first = fmt.Sprintf("\t§table := %s.Tables[0]\n", b.own("v"))
	}
	b.declare(v.function, "func %s(§from, §to int) {\n%s\t§inputs := %s.Inputs[§from:§to]\n"+
		"\tfor §i := range §inputs {\n\t\t_ = §i\n\t\t%s%s\n%s\t}\n}", name, first, b.own("v"),
		before, callOf(callee, v.function, table, numbered("§inputs[§i].V#", len(b.inputTypes()))), after)
}

// consuming returns the statements that range over each sequence among the results, or "" if there is none.
func (b *binding) consuming(v *Variant, kept []string) (statements string) {
	hasSequence, i := false, 0
	for f := 0; i < len(kept); f++ {
		field := v.syntax.Type.Results.List[f]
		for range max(len(field.Names), 1) {
			if values := numbered("§e#", b.code.yields(field.Type)); len(values) > 0 {
				keep := strings.Join(numbered("§runtime.KeepAlive(§e#)", len(values)), "; ")
				statements += fmt.Sprintf("\t\tif §r%d != nil { for %s := range §r%[1]d { %[3]s } }\n",
					i, commas(values), keep)
				hasSequence = true
			} else {
				statements += fmt.Sprintf("\t\t%s = §r%d\n", kept[i], i)
			}
			i++
		}
	}
	if !hasSequence {
		return ""
	}
	return statements
}

// writeBuilder drops what it built before, so that each build finds the heap as a first one does.
func (b *binding) writeBuilder(name string, f *function, built string) {
	arguments := numbered(b.own("v")+".Tables[§i].V#", b.tableLength())
	if b.queries == nil {
		arguments = []string{b.own("v") + ".Size"}
	}
	b.declare(f, "func %s(§from, §to int) {\n\tfor §i := §from; §i < §to; §i++ {\n"+
		"\t\t§harness.Drop(&%s)\n\t\t%[2]s.V0 = %s\n\t}\n}", name, built, callOf(f.Func, f, arguments))
}

// judgedIn lists the parts that the user's equal or check takes, where they lie in Got or Want.
func (b *binding) judgedIn(answer string) (parts []string) {
	answer = b.own("v") + "." + answer
	all := slices.Concat(
		numbered(answer+".Results.V#", len(b.Reference.results)), numbered(answer+".Input.V#", len(b.inputTypes())))
	for _, i := range b.judged() {
		parts = append(parts, all[i])
	}
	return parts
}
