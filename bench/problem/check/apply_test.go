package check

import (
	"strings"
	"testing"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/results"
)

func TestNearRivalsShareAPoolAndAllAreRestored(t *testing.T) {
	report := &Report{cases: map[results.Place]checked{}}
	var rivals []Checked
	for name, c := range map[string]checked{"slow": {20, 5e-3, results.Outcome{}}, "near": {100, 1e-3, results.Outcome{}}, "fast": {650, 1e-6, results.Outcome{}}} {
		v := &Verdict{Variant: &problem.Variant{}, Changes: name == "slow"}
		v.Name = name
		place := results.Place{Variant: name}
		report.Variants, report.cases[place] = append(report.Variants, v), c
		rivals = append(rivals, Checked{&results.Case{Place: place}, report})
	}
	Apply(rivals)
	for _, c := range rivals {
		want := map[string]int{"slow": 16, "near": 16, "fast": 650}[c.Variant]
		if order := c.Prepare(0).Env[0]; c.Inputs != want || !strings.Contains(order, `"Restore":true`) {
			t.Errorf("%s has %d inputs, and the order %s", c.Variant, c.Inputs, order)
		}
	}
}
