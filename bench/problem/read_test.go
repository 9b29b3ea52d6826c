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
	for code, want := range map[string]string{
		"// puzzlebench:variant" + b:                   "with no spaces",
		"//puzzlebench: variant" + b:                   "with no spaces",
		"//PuzzleBench:Variant" + b:                    "as //puzzlebench:variant",
		"//puzzlebench variant" + b:                    "as //puzzlebench:variant",
		"//puzzlebench:varient" + b:                    "choose from variant",
		"//puzzlebench:" + b:                           "choose from variant",
		"//puzzlebench:variant\n" + b:                  "right above a function",
		"//puzzlebench:variant\nvar x int":             "right above a function",
		"//puzzlebench:variant improve=A" + b:          "takes baseline improves= label= max=",
		"//puzzlebench:variant baseline=no" + b:        "is no option",
		"//puzzlebench:variant improves=a" + b:         "the nearest are A",
		"//puzzlebench:variant improves=B" + b:         "circle",
		"//puzzlebench:variant label=\"open" + b:       "quote",
		"//puzzlebench:variant max=lots" + b:           "whole number",
		"//puzzlebench:workload sizes=9..3" + b:        "smaller end first",
		"//puzzlebench:workload" + b:                   "must be a func(size int, rng *rand.Rand) []int",
		"//puzzlebench:equal" + b:                      "must be a func(got, want int) bool",
		"//puzzlebench:check" + b:                      "must be a func([]int, int) error",
		"//puzzlebench:variant\nfunc B() {}":           "like A it must be a func([]int) int",
		"//puzzlebench:variant\nfunc B[T any](v T) {}": "plain function",
		"//puzzlebench:variant\nfunc (T) B(v T) {}":    "plain function",
	} {
		_, err := read(sound + code)
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "p.go:10: ") || !strings.Contains(text, want) {
			t.Errorf("%q gives %v, want %q", code, err, want)
		}
	}
}

func TestProseIsNoDirective(t *testing.T) {
	d, err := read("// puzzlebench: a tool.\n// Run puzzlebench on it.\nvar s = `\n//puzzlebench:variant`")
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
		var w Workload
		if err := w.readSizes(text); err != nil || !slices.Equal(w.Sizes, want) {
			t.Errorf("%s gives %v, %v", text, w.Sizes, err)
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
