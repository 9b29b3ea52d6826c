package source_test

import (
	"fmt"
	"testing"

	"puzzlebench/bench/results/source"
)

func ExampleDeclarations_NeededBy() {
	all := source.Parse("p.go", []byte(`package p

func Solve(n int) int { unused := n; return twice(unused) }

// twice doubles.
func twice(n int) int { return factor * n }

const factor, other = 2, 3

func unused() {}
`))
	fmt.Println(all.NeededBy(all.Named("Solve")))
	// Output:
	// // twice doubles.
	// func twice(n int) int { return factor * n }
	//
	// const factor, other = 2, 3
}

func TestAFileCutAnywhereGivesWhatItCan(t *testing.T) {
	const text = "package p\n\n// A is first.\nfunc A() { B() }\n\ntype T struct{ x int }\n\nfunc B() {}\n"
	for length := range len(text) + 1 {
		all := source.Parse("p.go", []byte(text[:length]))
		if first := all.Named("A"); length > 45 && (len(first) != 1 || first[0].Code != "func A() { B() }") {
			t.Errorf("cut at %d: %q", length, first)
		}
	}
}
