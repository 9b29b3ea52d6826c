package harness

import (
	"encoding/json"
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type one[T any] struct{ V0 T }

// fixture is a problem of one argument and one result, bound as generated code would bind it.
type fixture[A, R any] struct {
	*Values[struct{}, one[A], one[R]]
	Binding
	Order
}

// bind calls the variants a, b, c and so on. The first is the reference.
func bind[A, R any](workload func(int, *rand.Rand) A, variants ...func(A) R) *fixture[A, R] {
	v := ValuesOf(struct{}{}, one[A]{}, one[R]{})
	f := &fixture[A, R]{Values: v, Binding: Binding{Values: v, Variants: map[string]*Variant{}}}
	f.Workloads = map[string]Workload{"W": {Make: func(rng *rand.Rand) { v.Input.V0 = workload(v.Size, rng) }}}
	f.Order = Order{
		Purpose: ToCheck, Family: "W", Sizes: []int{8}, Tables: 1, Inputs: 8, Checking: Checking{Seconds: 1e9},
		Rules: Rules{Reference: "a", Parts: []string{"result", "argument"}, Spelling: "W(%d, %s)"},
	}
	for i, variant := range variants {
		run := func(from, to int) {
			for _, input := range v.Inputs[from:to] {
				v.Got.Results.V0 = variant(input.V0)
			}
		}
		name := string(rune('a' + i))
		f.Binding.Variants[name] = &Variant{Run: run, Call: run}
		f.Order.Variants = append(f.Order.Variants, Entry{Name: name})
	}
	return f
}

func examine(binding *Binding, order Order) (found Findings) {
	newSession([]*Binding{binding}, order, 0).examine(func(mark, text string) {
		if mark == FindingsMark {
			found = Findings{}
			_ = json.Unmarshal([]byte(text), &found)
		}
	})
	return found
}

func (f *fixture[A, R]) examine() Findings { return examine(&f.Binding, f.Order) }

// verdicts has a word for each variant.
func (f *fixture[A, R]) verdicts() string {
	found := f.examine()
	if found.Refusal != nil {
		return map[RefusalKind]string{Opaque: "opaque", Unrepeatable: "unrepeatable"}[found.Refusal.Kind]
	}
	var words []string
	for _, entry := range f.Order.Variants {
		switch finding := found.Variants[entry.Name]; {
		case finding == nil:
			words = append(words, "absent"+found.Unmade)
		case finding.Fault != nil && finding.Fault.Common:
			words = append(words, "common")
		case finding.Fault != nil && finding.Fault.Tied:
			words = append(words, "tied")
		case finding.Fault != nil:
			words = append(words, "wrong")
		case finding.Compared == 0:
			words = append(words, "unchecked")
		default:
			words = append(words, "ok")
		}
	}
	return strings.Join(words, " ")
}

func (f *fixture[A, R]) with(change func(*fixture[A, R])) *fixture[A, R] {
	change(f)
	return f
}

func shuffled(size int, rng *rand.Rand) []int { return rng.Perm(size) }
func largest(xs []int) int                    { return slices.Max(xs) }
func last(xs []int) int                       { return xs[len(xs)-1] }
func sortedLast(xs []int) int                 { slices.Sort(xs); return last(xs) }
func panics([]int) int                        { panic("no") }

func filling(value int) func([]int) int {
	return func(xs []int) int { xs[0] = value; return 1 }
}

func TestOkMeansCompared(t *testing.T) {
	type ints = fixture[[]int, int]
	type lists = fixture[[]int, []int]
	var buffer, table = make([]int, 1), []int{3, 1, 2, 0}
	buffered := func(pick func([]int) int) func([]int) []int {
		return func(xs []int) []int { buffer[0] = pick(xs); return buffer }
	}
	reusing := func(pick func([]int, int) int) func([]int) iter.Seq[[]int] {
		return func(xs []int) iter.Seq[[]int] {
			return func(yield func([]int) bool) {
				for i := range xs {
					buffer[0] = pick(xs, i)
					yield(buffer)
				}
			}
		}
	}
	each := func(xs []int, i int) int { return xs[i] }
	channel := func(xs []int) chan int { c := make(chan int, 1); c <- xs[0]; return c }
	reversed := func(xs []int) []int { slices.Reverse(xs); return xs }
	sorted := func(xs []int) []int { slices.Sort(xs); return xs }
	for name, test := range map[string]struct {
		problem interface{ verdicts() string }
		want    string
	}{
		"a wrong result":        {bind(shuffled, largest, last, sortedLast), "ok wrong ok"},
		"one voice":             {bind(shuffled, largest), "unchecked"},
		"all panic":             {bind(shuffled, panics, panics), "common common"},
		"one panics":            {bind(shuffled, largest, panics), "unchecked wrong"},
		"a sort is scratch":     {bind(shuffled, sortedLast, largest), "ok ok"},
		"so is a rival's write": {bind(shuffled, func([]int) int { return 1 }, filling(-1)), "ok ok"},
		"a buffer is the " +
			"answer": {bind(shuffled, filling(-1), filling(-2), func([]int) int { return 1 }), "ok wrong wrong"},
		"unless it is " +
			"scratch": {bind(shuffled, filling(-1), filling(-2)).with(func(f *ints) { f.Scratch = []int{1} }), "ok ok"},
		"a sort is the " +
			"answer": {bind(shuffled, sortedLast, largest).with(func(f *ints) { f.Written = []int{1} }), "ok wrong"},
		"any write " +
			"counts": {bind(shuffled, largest, sortedLast).with(func(f *ints) { f.AnyWrite = true }), "ok wrong"},
		"a write past the length": {bind(func(n int, _ *rand.Rand) []int { return make([]int, 0, n) },
			func(dst []int) int { dst[:1][0] = 7; return 1 }, func([]int) int { return 1 }), "ok wrong"},
		"an append that is returned": {bind(func(n int, _ *rand.Rand) []int { return make([]int, 0, n) },
			func(dst []int) []int { return append(dst, 7) }, func([]int) []int { return []int{7} }), "ok ok"},
		"a filter in place": {bind(shuffled, func(xs []int) []int { return slices.Delete(xs, 0, 1) },
			func(xs []int) []int { return xs[1:] }, func(xs []int) []int { return xs[2:] }), "ok ok wrong"},
		"a pointer that is returned": {bind(func(n int, _ *rand.Rand) *int { return &n },
			func(p *int) *int { *p++; return p }, func(p *int) *int { n := *p + 1; return &n }), "ok ok"},
		"one that is not": {bind(func(n int, _ *rand.Rand) *int { return &n },
			func(p *int) *int { *p++; return new(int) }, func(*int) *int { return new(int) }), "ok wrong"},
		"a vote":                 {bind(shuffled, last, largest, sortedLast).with(func(f *ints) { f.Reference = "" }), "wrong ok ok"},
		"a tie":                  {bind(shuffled, last, largest).with(func(f *ints) { f.Reference = "" }), "tied tied"},
		"the reference wins":     {bind(shuffled, largest, last, last), "ok wrong wrong"},
		"a floor":                {bind(shuffled, largest, last).with(func(f *ints) { f.Order.Variants[1].Floor = true }), "unchecked unchecked"},
		"a buffer used twice":    {bind(shuffled, buffered(largest), buffered(last), buffered(largest)), "ok wrong ok"},
		"an answer in the input": {bind(shuffled, func(xs []int) []int { return xs }, sorted), "ok wrong"},
		"a sequence":             {bind(shuffled, reusing(each), reusing(each), reusing(func(xs []int, _ int) int { return last(xs) })), "ok ok wrong"},
		"a channel":              {bind(shuffled, channel, channel), "opaque"},
		"a channel with equal": {bind(shuffled, channel, channel, channel).with(func(f *fixture[[]int, chan int]) {
			f.Judged, f.Equal = []int{0}, func() bool {
				got, want := f.Got.Results.V0, f.Want.Results.V0
				return len(got) == 1 && len(want) == 1 && <-got == <-want
			}
		}), "ok ok ok"},
		"equal in any " +
			"order": {bind(shuffled, sorted, reversed, func(xs []int) []int { return xs[1:] }).with(func(f *lists) {
			f.Judged, f.Equal = []int{0}, func() bool { return slices.Equal(sorted(f.Got.Results.V0), sorted(f.Want.Results.V0)) }
		}), "ok ok wrong"},
		"a check sees the input as it was": {bind(shuffled, last, sortedLast).with(func(f *ints) {
			f.Judged, f.Check = []int{0}, func() error {
				return map[bool]error{false: errors.New("")}[last(f.Input.V0) == f.Got.Results.V0]
			}
		}), "ok wrong"},
		"a borrowed slice": {bind(func(int, *rand.Rand) []int { return table }, sortedLast, func(xs []int) int { return xs[0] }), "ok ok"},
		"a borrowed pointer": {bind(func(int, *rand.Rand) *[]int { return &buffer },
			func(p *[]int) int { (*p)[0]++; return 0 }, func(*[]int) int { return 0 }), "unrepeatable"},
	} {
		if got := test.problem.verdicts(); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAFaultSaysHowToMakeItsInput(t *testing.T) {
	f := bind(func(size int, _ *rand.Rand) []int { return []int{size, 1} }, largest, last)
	const want = "wrong answer: b at n=8, on W(8, rand.New(rand.NewPCG(0, 8))), " +
		"which is seed 0 and makes []int{8, 1}: " +
		"result is 1, where a has 8"
	if found := f.examine(); found.Survey.Random || found.Variants["b"].Fault.Describe("b", f.Rules) != want {
		t.Errorf("found %+v", found.Variants["b"].Fault)
	}
}

// set makes a problem of a table, and of methods that put a key into what was built from it.
func set(methods ...func(map[int]bool, int) bool) (*Binding, Order) {
	v := ValuesOf(one[[]int]{}, one[int]{}, one[bool]{})
	binding := &Binding{
		Values: v, Variants: map[string]*Variant{},
		Workloads: map[string]Workload{"W": {Make: func(rng *rand.Rand) { v.Table.V0 = rng.Perm(v.Size) }}},
		Queries:   func(rng *rand.Rand) { v.Input.V0 = rng.IntN(1000 * len(v.Table.V0)) },
	}
	order := bind(shuffled, largest, largest).Order
	for i, method := range methods {
		built := new(map[int]bool)
		run := func(from, to int) {
			for _, input := range v.Inputs[from:to] {
				v.Got.Results.V0 = method(*built, input.V0)
			}
		}
		binding.Variants[order.Variants[i].Name] = &Variant{
			Run:   run,
			Call:  run,
			Built: built,
			Build: func(from, _ int) {
				*built = map[int]bool{}
				for _, key := range v.Tables[from].V0 {
					(*built)[key] = true
				}
			},
		}
	}
	return binding, order
}

func TestAMethodThatChangesItsReceiverIsNoticed(t *testing.T) {
	has := func(s map[int]bool, key int) bool { return s[key] }
	insert := func(s map[int]bool, key int) bool { defer func() { s[key] = true }(); return s[key] }
	binding, order := set(has, insert)
	found := examine(binding, order)
	if a, b := found.Variants["a"], found.Variants["b"]; a.Changes || !b.Changes || a.Compared != 8 || b.Fault != nil {
		t.Errorf("found %+v and %+v", a, b)
	}
	order.Purpose, order.Builder, order.Sizes = ToCount, true, []int{10_000}
	if retained := examine(binding, order).Facts[RetainedFact]; retained < 9*10_000 || retained > 50*10_000 {
		t.Errorf("a map of 10,000 numbers retains %.0f bytes", retained)
	}
}

func TestExamplesAreTriedWithinEachLimit(t *testing.T) {
	f := bind(shuffled, largest, last, last)
	f.Purpose, f.Examples = ToTryExamples, func(try func([]int)) { try([]int{1, 2}); try([]int{3, 1, 2}) }
	f.Binding.Variants["c"].Limit = func() error { return map[int]error{3: errors.New("long")}[len(f.Input.V0)] }
	if got := f.verdicts(); got != "ok wrong ok" {
		t.Error(got)
	}
}

func TestCountsAreMeansOverThePool(t *testing.T) {
	f, calls := bind(shuffled, largest), 0.0
	f.Purpose = ToCount
	f.Binding.Variants["a"].Counts = func() map[string]float64 { calls++; return map[string]float64{"calls": calls} }
	if got := f.examine().Facts["calls"]; got != 4.5 {
		t.Errorf("the mean of 1 to 8 is %v", got)
	}
}

func TestOnlyAVariantWithStateCanRemember(t *testing.T) {
	known := map[int]int{}
	f := bind(func(_ int, rng *rand.Rand) int { return rng.Int() }, func(n int) int {
		for i := 0; known[n] == 0 && i < 2000; i++ {
			defer func() { known[n] += largest(make([]int, 100)) + 1 }()
		}
		return known[n]
	})
	f.Purpose, f.Sizes = ToProbe, []int{1, 8}
	if recall := f.examine().Recall; recall != nil {
		t.Errorf("with no state it has %+v", recall)
	}
	clear(known)
	f.Binding.Variants["a"].State, f.Sizes = []any{&known}, []int{1, 9}
	if recall := f.examine().Recall; recall == nil {
		t.Error("a memo that saves ten thousand times the work is not found")
	}
}

func TestMakingABufferExcusesASlowFirstCallAndFillingATableDoesNot(t *testing.T) {
	const bytes = 10 << 20
	if buffer, table := gainToSuspect(1.2e-3, bytes), gainToSuspect(20e-3, bytes); buffer <= 15 || table > 15 {
		t.Errorf("a buffer may gain %v times, and a table %v", buffer, table)
	}
}
