package problem

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// The command's scripts compile and run what is generated. These look only at what is easy to get wrong unnoticed.

func TestEverySequenceIsConsumedInTheTimedLoop(t *testing.T) {
	for result, want := range map[string]string{
		"it.Seq[int]":                    "for puzzlebench_e0 := range",
		"(n int, all it.Seq2[int, int])": "for puzzlebench_e0, puzzlebench_e1 := range puzzlebench_r1",
		"func(yield func(int) bool)":     "for puzzlebench_e0 := range",
		"stream":                         "for puzzlebench_e0 := range",
		"func(func(int) error)":          "",
		"circular":                       "",
	} {
		d := mustRead(t, "import it \"iter\"\ntype stream it.Seq[int]\ntype circular circular\n"+
			"//puzzlebench:variant\nfunc A(int) "+result+"\n//puzzlebench:workload\nfunc W(int, R) int")
		text := string(d.TestFile("dir", "driver", "harness"))
		if ranges := strings.Contains(text, "go1.23"); ranges != (want != "") || !strings.Contains(text, want) {
			t.Errorf("%s gives:\n%s", result, text)
		}
	}
}

const everything = `
var hidden, Shown int

//puzzlebench:workload counts=Count k=1,2
func Ints(size, k int, rng *rand.Rand) []int

//puzzlebench:workload
func Words(size int64, rng *rand.Rand) []string

//puzzlebench:queries
func Keys[T any](keys []T, rng *rand.Rand) T

//puzzlebench:variant build=New needs=Needs
func (s *Set[T]) Has(key T) bool { return hidden < Shown }

//puzzlebench:variant limit=Limit counts=Count
func Scan[T comparable](keys []T, key T) bool

//puzzlebench:check
func Check[T any](keys []T, key T, got bool) error

func New[T any](keys []T) *Set[T]
func Needs() error
func Limit[T any]([]T, T) error
func Count[T any]([]T, T) map[string]float64
type Set[T any] struct{}
`

func TestEachSetOfTypesHasItsOwnBinding(t *testing.T) {
	d := mustRead(t, everything)
	d.Outside = true
	text := string(d.TestFile("dir", "driver", "harness"))
	if _, err := parser.ParseFile(token.NewFileSet(), "", text, 0); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	if strings.Count(text, "harness.Binding{") != 2 || !strings.Contains(text, "&Shown") ||
		strings.Contains(text, "hidden") {
		t.Errorf("it is:\n%s", text)
	}
}

func TestTheCompilersErrorIsLaidAtTheRightDoor(t *testing.T) {
	d := mustRead(t, sound+"//puzzlebench:workload\nfunc X(size int, rng *rand.Rand) []byte\n"+
		"//puzzlebench:variant\nfunc B(v []int8) int")
	about := func(fit int) string { return fmt.Sprint(fitFile, fit, "_test.go:3:1: cannot use puzzlebench_x\n") }
	for compiler, want := range map[string]string{
		about(1):                     "p.go:12: B is a func([]int8) int, but like A it must be a func([]int) int",
		about(0) + about(1):          "p.go:10: X is a func(int, *rand.Rand) []byte, but a workload must be",
		about(1) + "p.go:1: wrong\n": about(1),
	} {
		if got := d.Explain(errors.New(compiler)).Error(); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %q, want %q", compiler, got, want)
		}
	}
}
