package results

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyTheBenchmarksOwnLinesAreOwnCode(t *testing.T) {
	for stack, want := range map[string]Work{
		"p.Join":                       OwnCode,
		"p.Join runtime.concatstrings": OtherRuntime,
		"p.Join runtime.concatstrings runtime.memmove": Copying,
		"p.Join runtime.mapassign runtime.mallocgc":    Allocation,
		"p.Sort slices.Sort":                           Library,
		"p.Sort slices.SortFunc p.less":                OwnCode,
	} {
		functions := strings.Fields(stack)
		if got := WorkOf(functions, strings.HasPrefix(functions[len(functions)-1], "p.")); got != want {
			t.Errorf("%s is %s", stack, got)
		}
	}
}

func TestAShortNameIsAsInTheSource(t *testing.T) {
	for symbol, want := range map[string]string{
		"x.org/topk%2eexample.Heap":                 "topk.example.Heap",
		"x.org/p.(*Heap[go.shape.[]a/b.T]).Push":    "p.(*Heap).Push",
		"p.Sort[go.shape.int].All[go.shape.*a/b].f": "p.Sort.All.f",
	} {
		if got := ShortName(symbol); got != want {
			t.Errorf("%s became %s", symbol, got)
		}
	}
}

func TestAPreviewKeepsTheLargestOfManySizesAndAllOfFew(t *testing.T) {
	if !InPreview(9, 10) || InPreview(8, 10) || !InPreview(2, 4) {
		t.Error("it does not")
	}
}

func ExampleProblem_Case() {
	c := (&Problem{Function: "Sort", SizeKey: "n"}).Case("random", "heap", 100)
	fmt.Println(c.Name)
	fmt.Println(c.Group)
	// Output:
	// Sort/workload=random/variant=heap/n=100
	// Sort/workload=random/n=100
}
