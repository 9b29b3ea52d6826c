package harness

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// sample times the last variant for two passes, as the driver would, and returns its check.
func (f *fixture[A, R]) sample(t *testing.T, draw int) error {
	t.Helper()
	order := f.Order
	order.Variants = order.Variants[len(order.Variants)-1:]
	task, err := newSession([]*Binding{&f.Binding}, order, draw).task()
	if err != nil {
		t.Fatal(err)
	}
	if task.Run(0, task.Inputs); task.Restore != nil {
		task.Restore()
	}
	task.Run(0, task.Inputs)
	return task.Check()
}

func TestEachDrawHasItsOwnInputsUntilTheyComeRound(t *testing.T) {
	var met []int
	f := bind(func(_ int, rng *rand.Rand) int { return rng.Int() }, func(n int) int { met = append(met, n); return n })
	inputsOf := func(draw int) []int {
		met = nil
		_ = f.sample(t, draw)
		return slices.Compact(slices.Sorted(slices.Values(met)))
	}
	f.Draws, f.Copies = 2, 3
	first, second := inputsOf(1), inputsOf(2)
	if len(first) != 8 || len(met) != 48 || slices.Equal(met[:8], met[8:16]) {
		t.Errorf("two passes over three shuffled copies of 8 inputs met %v", met)
	}
	if slices.ContainsFunc(first, func(n int) bool { return slices.Contains(second, n) }) ||
		!slices.Equal(first, inputsOf(3)) {
		t.Error("two draws share an input, or the third is not the first again")
	}
}

func TestASampleChecksItsOwnDraw(t *testing.T) {
	for name, test := range map[string]struct {
		variants []func([]int) int
		timing   Timing
		inputs   int
		want     string
	}{
		"right": {[]func([]int) int{largest, largest}, Timing{Witness: "a"}, 8, ""},
		"wrong": {[]func([]int) int{largest, last}, Timing{Witness: "a"}, 8, "wrong answer: b at n=8"},
		"wrong on one " +
			"input": {[]func([]int) int{largest, filling(0)}, Timing{Witness: "a", Fresh: true}, 1, "wrong answer"},
		"the witness is wrong": {[]func([]int) int{largest, last, largest}, Timing{Witness: "b", Arbiter: "a"}, 8, ""},
		"both change it": {
			[]func([]int) int{sortedLast, sortedLast}, Timing{Witness: "a", Fresh: true, WitnessChanges: true}, 8, "",
		},
		"right only on the witness's leavings": {
			[]func([]int) int{sortedLast, last}, Timing{Witness: "a", WitnessChanges: true}, 8, "wrong answer",
		},
		"an unforeseen change": {[]func([]int) int{sortedLast}, Timing{}, 8, "changed its input"},
	} {
		f := bind(shuffled, test.variants...)
		f.Timing, f.Order.Inputs = test.timing, test.inputs
		f.Witnessed, f.Checked = test.inputs, true
		err := f.sample(t, 1)
		if (err == nil) != (test.want == "") || err != nil && !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}

func TestAFreshPoolIsNeverUsedTwice(t *testing.T) {
	f := bind(func(int, *rand.Rand) map[int]int { return map[int]int{} }, func(m map[int]int) int {
		if m[0]++; m[0] > 1 {
			t.Error("an input came again")
		}
		return 0
	})
	f.Fresh = true
	_ = f.sample(t, 1)
}

func TestInputsShareALargeValueThatIsTheSameInAll(t *testing.T) {
	type search struct {
		Table []int
		Key   int
	}
	v := ValuesOf(struct{}{}, search{}, struct{}{})
	binding := &Binding{Values: v, Variants: map[string]*Variant{"a": {}}, Workloads: map[string]Workload{
		"W": {Make: func(rng *rand.Rand) { v.Input = search{make([]int, 100), rng.Int()} }},
	}}
	if _, err := newSession([]*Binding{binding}, bind(shuffled, largest).Order, 1).task(); err != nil {
		t.Fatal(err)
	}
	if first, last := v.Inputs[0], v.Inputs[7]; &first.Table[0] != &last.Table[0] || first.Key == last.Key {
		t.Error("the table is not shared, or the key is")
	}
}
