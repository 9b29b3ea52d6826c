package problem

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestATreeIsReadAsABuildWouldReadIt(t *testing.T) {
	file := func(lines ...string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(strings.Join(lines, "\n"))} }
	variant := func(name string) string { return prefix + "variant\nfunc " + name + "(n int) int { return n }" }
	tree := fstest.MapFS{
		"p/p.go": file("package p", `import "math/rand/v2"`, prefix+"variant show=../a/a.go", variant("Kept"),
			prefix+"workload", "func W(n int, _ *rand.Rand) int { return n }"),
		"p/p_plan9.go": file("package p", variant("Foreign")),
		"p/p_test.go":  file("package p", variant("Tested")),
		"a/a.go":       file("package a", "func Shown() {}"),
	}
	d, err := ReadTree(tree, "p")
	if err != nil {
		t.Fatal(err)
	}
	if all := d.Describe().Variants; len(all) != 1 || !strings.Contains(all[0].Support, "func Shown") {
		t.Errorf("got %+v", all)
	}
	for _, folder := range []string{"a", "absent"} {
		if _, err := ReadTree(tree, folder); err == nil {
			t.Errorf("%s has a problem", folder)
		}
	}
}
