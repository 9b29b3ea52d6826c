package problem

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sound = `
//puzzlebench:variant
func A(v []int) int { return helper(v) }

func helper(v []int) int { return len(v) }

//puzzlebench:workload
func W(size int, rng *rand.Rand) []int { return nil }
`

func read(code string) (*Declared, error) {
	return Read([]File{{"p.go", []byte("package p\n" + code)}})
}

func TestAMistakeIsToldWithItsLineAndRemedy(t *testing.T) {
	const b = "\nfunc B(v []int) int { return 0 }"
	const x = "\nfunc X(size, k int, rng *rand.Rand) []int { return nil }"
	for code, want := range map[string]string{
		"// puzzlebench:variant" + b:                                 "with no spaces",
		"//puzzlebench: variant" + b:                                 "with no spaces",
		"//PuzzleBench:Variant" + b:                                  "as //puzzlebench:variant",
		"//puzzlebench variant" + b:                                  "as //puzzlebench:variant",
		"//puzzlebench:varient" + b:                                  "choose from variant",
		"//puzzlebench:" + b:                                         "choose from variant",
		"//puzzlebench:variant\n" + b:                                "right above a function",
		"//puzzlebench:variant\nvar x int":                           "right above a function",
		"//puzzlebench:variant improve=A" + b:                        "takes answer= baseline build=",
		"//puzzlebench:variant baseline=no" + b:                      "is no option",
		"//puzzlebench:variant improves=a" + b:                       "the nearest are A",
		"//puzzlebench:variant improves=B" + b:                       "circle",
		"//puzzlebench:variant label=\"open" + b:                     "quote",
		"//puzzlebench:variant max=lots" + b:                         "whole number",
		"//puzzlebench:workload sizes=9..3" + b:                      "smaller end first",
		"//puzzlebench:workload" + b:                                 "must be a func(size int, rng *rand.Rand) []int",
		"//puzzlebench:equal" + b:                                    "must be a func(got, want int) bool",
		"//puzzlebench:check" + b:                                    "must be a func([]int, int) error",
		"//puzzlebench:variant\nfunc B() {}":                         "like A it must be a func([]int) int",
		"//puzzlebench:variant\nfunc (T) B(v T) {}":                  "with build=FUNC",
		"//puzzlebench variant improves=A label=\"x y\"" + b:         "as //puzzlebench:variant",
		"// puzzlebench variant baseline" + b:                        "as //puzzlebench:variant",
		"// puzzlebench:varant" + b:                                  "as //puzzlebench:variant",
		"//puzzelbench:variant" + b:                                  "as //puzzlebench:variant",
		"//pzzlebench:workload" + b:                                  "as //puzzlebench:workload",
		"//go:puzzlebench:check" + b:                                 "as //puzzlebench:check",
		"///puzzlebench;queries" + b:                                 "as //puzzlebench:queries",
		"/* puzzlebench:variant */" + b:                              "as //puzzlebench:variant",
		"//puzzlebench:variant build=helper" + b:                     "is for a method",
		"//puzzlebench:variant build=New\nfunc (T) B(v T) {}":        "has no function New",
		"//puzzlebench:variant name=A" + b:                           "is a variant already",
		"//puzzlebench:variant name=a/b" + b:                         "a name is a letter",
		"//puzzlebench:variant baseline floor" + b:                   "must give right answers",
		"//puzzlebench:variant scratch=w" + b:                        "the nearest are v",
		"//puzzlebench:variant limit=W" + b:                          "a limit must be a func([]int) error",
		"//puzzlebench:variant show=missing.s" + b:                   "missing.s",
		"//puzzlebench:oracle keep" + b:                              "takes limit= max=",
		"//puzzlebench:equal\nfunc (T) B() {}":                       "not a method",
		"//puzzlebench:workload k=1" + b:                             "is no option",
		"//puzzlebench:workload" + x:                                 "as in k=1,10,100",
		"//puzzlebench:workload k=1,1e0" + x:                         "there twice",
		"//puzzlebench:workload k=a/b" + x:                           "is no value",
		"//puzzlebench:workload k=1 min=11" + x:                      "above the smallest",
		"//puzzlebench:workload k=1 name=W" + x:                      "is a workload already",
		"//puzzlebench:workload n=1\nfunc X(size, n int, r R) []int": "cannot be called n",
	} {
		_, err := read(sound + code)
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "p.go:10: ") || !strings.Contains(text, want) {
			t.Errorf("%q gives %v, want %q", code, err, want)
		}
	}
}

func TestProseIsNoDirective(t *testing.T) {
	d, err := read("// puzzlebench: a tool.\n// Run puzzlebench on it.\n// puzzlebench checks the answers.\n" +
		"// //puzzlebench:variant\n//\t//puzzlebench:variant\nvar s = `\n//puzzlebench:variant`")
	if d != nil || err != nil {
		t.Error(d, err)
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string][]int64{
		"8,2,4,4":   {2, 4, 8},
		"100..1e4":  {100, 300, 1000, 3000, 10000},
		"16..2_048": {16, 30, 100, 300, 1000, 2048},
		"10..40":    {10, 12, 15, 18, 22, 27, 33, 40},
		"1..3":      {1, 2, 3},
	} {
		if got, err := readSizes(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %v, %v", text, got, err)
		}
	}
}

func mustRead(t *testing.T, code string) *Declared {
	t.Helper()
	d, err := read(code)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestAGenericMethodIsLeftToTheCompiler(t *testing.T) {
	d := mustRead(t, "type T struct{}\nfunc (T) Map[E any](e E) E { return e }\n"+sound+
		"//puzzlebench:variant\nfunc B(v []int) int { return T{}.Map(1) }")
	if support := d.Describe().Variants[1].Support; !strings.Contains(support, "func (T) Map[E any](e E) E") {
		t.Errorf("B is supported by %q", support)
	}
}

func TestCasesCoverEverySettingAndBothHalvesOfABuilder(t *testing.T) {
	d := mustRead(t, `
//puzzlebench:workload sizes=10,20 mode=dense
//puzzlebench:workload k=1e4,0.5 quick=10 name=w
func W(size int, k float64, mode string, rng *rand.Rand) []int

//puzzlebench:queries
func Keys(keys []int, rng *rand.Rand) int

//puzzlebench:oracle
func Plain(keys []int, key int) bool

//puzzlebench:variant build=New max=10 keep profile=10
func (s *Set[T]) Has(key T) bool

func New[T any](keys []T) *Set[T]`)
	var got []string
	for _, c := range d.Cases() {
		got = append(got, fmt.Sprint(c.Name, " ", c.Quick, c.Profiled, " ", c.Outcome.Cause()))
	}
	want := []string{
		"P/workload=w/k=10000/mode=dense/variant=Set-build/n=10 true true ",
		"P/workload=w/k=10000/mode=dense/variant=Set-query/n=10 true true ",
		"P/workload=w/k=10000/mode=dense/variant=Set-build/n=20 false false size limit",
		"P/workload=w/k=10000/mode=dense/variant=Set-query/n=20 false false size limit",
		"P/workload=w/k=0.5/mode=dense/variant=Set-build/n=10 true false ",
	}
	if len(got) != 8 || !slices.Equal(got[:len(want)], want) {
		t.Errorf("the cases are\n%s", strings.Join(got, "\n"))
	}
	order := d.Order(d.Cases()[1])
	if d.Describe().Baseline != "Set-query" || order.Witness != "Plain" ||
		order.Spelling != `W(%d, 10000, "dense", %s)` {
		t.Errorf("the baseline is %s, and the order %+v", d.Describe().Baseline, order)
	}
}

func TestWhichArgumentsAreTheAnswer(t *testing.T) {
	const workload = "\n//puzzlebench:workload\nfunc W(int, R) (A, B)"
	for variant, want := range map[string]string{
		"\nfunc F(dst, src []byte) int":               "[] [] false",
		"\nfunc F(dst, src []byte)":                   "[] [] true",
		"\nfunc F(dst, src []byte) error":             "[] [] true",
		"\nfunc F(w io.Writer, r io.Reader) int":      "[1] [2] false",
		"\nfunc F(xs []int, emit func(int)) int":      "[2] [] false",
		"\nfunc F(xs []int, out chan<- int) int":      "[2] [] false",
		"\nfunc F(xs []int, keep func(int) bool) int": "[] [] false",
		" scratch\nfunc F(dst, src []byte) int":       "[] [1 2] false",
		" scratch=src\nfunc F(dst, src []byte)":       "[] [1] true",
		" answer=dst\nfunc F(dst, src []byte) int":    "[1] [] false",
	} {
		d := mustRead(t, "//puzzlebench:variant"+variant+workload)
		if rules := d.Rules(d.Families()[0]); fmt.Sprint(rules.Written, rules.Scratch, rules.AnyWrite) != want {
			t.Errorf("%q gives %+v, want %s", variant, rules, want)
		}
	}
}

func ExampleRead() {
	d, _ := read(sound + `
// B is quicker.
//
//puzzlebench:variant baseline improves=A label="two words"
func B(v []int) int { return 0 }`)
	p := d.Describe()
	fmt.Println(d.Cases()[0].Name, p.Baseline)
	fmt.Println(p.Variants[0].Support)
	fmt.Println(p.Variants[1].Label+":", strings.TrimSpace(p.Variants[1].Idea))
	// Output:
	// P/workload=W/variant=A/n=10 B
	// func helper(v []int) int { return len(v) }
	// two words: B is quicker.
}
