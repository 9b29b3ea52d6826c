package problem

import (
	"cmp"
	"reflect"
	"strings"
	"testing"

	"puzzlebench/bench/results"
)

// headingOf reads directives whose values have no spaces, and checks them against the variants a, b, c and d.
func headingOf(lines ...string) (h Heading, err error) {
	for _, line := range lines {
		words := strings.Fields(line)
		err = cmp.Or(err, h.Read(words[0], words[1:]))
	}
	return h, cmp.Or(err, h.Check([]string{"a", "b", "c", "d"}))
}

func TestAHeadingCompletesTheDescription(t *testing.T) {
	h, err := headingOf("problem title=Locks key=digits", "problem base=10 element=number",
		"question one ask=Which? of=c first", "question two ask=Why? of=d,c", "question one of=b")
	if err != nil {
		t.Fatal(err)
	}
	got := results.Problem{
		Summary: "kept", Baseline: "b", Variants: []results.Variant{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}},
	}
	h.Apply(&got, []int64{2, 6})
	want := results.Problem{
		Title: "Locks", Summary: "kept", Baseline: "b", SizeKey: "digits", SizeLabel: "Size digits",
		SizeIsExponent: true, Element: "number", Elements: map[int64]int64{2: 100, 6: 1_000_000},
		Variants: []results.Variant{{Name: "c"}, {Name: "b"}, {Name: "d"}, {Name: "a"}},
		Comparisons: []results.Comparison{
			{Name: "one", Question: "Which?", Variants: []string{"c", "b"}, Baseline: "b", First: true},
			{Name: "two", Question: "Why?", Variants: []string{"d", "c"}, Baseline: "d"},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAMistakenHeadingIsRefused(t *testing.T) {
	for line, want := range map[string]string{
		"problem name=lower":                     "capital",
		"problem key=a/b":                        "one word",
		"problem key=variant":                    "one word",
		"problem base=1":                         "from 2",
		"problem title":                          "no such option",
		"question":                               "opens with a word",
		"question ../up ask=Which? of=a,b":       "opens with a word",
		"question q of=a,b":                      "needs ask=",
		"question q ask=Which? of=a":             "two variants",
		"question q ask=Which? of=a,e":           `"e"`,
		"question q ask=Which? of=a,a":           "twice",
		"question q ask=Which? of=a,b first=no":  "no such option",
		"question q ask=Why? of=a,b baseline=c ": "one of a, b",
	} {
		if _, err := headingOf(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
