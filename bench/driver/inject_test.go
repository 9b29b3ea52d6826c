package driver

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// A driver that does not compile is passed over in silence, so nothing else would say why.
func TestTheDriverCompilesInAnOldModuleAndTakesNoNameOfTheUsers(t *testing.T) {
	text, err := File("p", "example.com/p", nil, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "driver.go", text, 0)
	if err != nil {
		t.Fatal(err)
	}
	config := types.Config{Importer: importer.Default(), GoVersion: "go1.12"}
	checked, err := config.Check("p_test", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range append(checked.Scope().Names(), checked.Scope().Child(0).Names()...) {
		if !strings.HasPrefix(name, prefix) && name != TestName {
			t.Errorf("it declares %s", name)
		}
	}
}

func TestRerouteChangesOnlyABenchmarksRun(t *testing.T) {
	const source = `package p

func BenchmarkA(outer *testing.B) {
	outer.Run("a", func(b *testing.B) { b.Run(name("b.Run("), leaf) })
	server.Run("a", nil)
	func(outer *exec.Cmd) { outer.Run(1, 2) }(nil)
}

func TestA(b *testing.T) { b.Run("a", nil) }
`
	want := strings.NewReplacer(`outer.Run("a"`, `puzzlebench_Run(outer, "a"`, `b.Run(name`, `puzzlebench_Run(b, name`).
		Replace(source)
	if got := string(Reroute([]byte(source), true)); got != want {
		t.Errorf("got %s", got)
	}
	for _, untouched := range []string{"package p", "package p; func f(b *testing.B) { b.Run(", ""} {
		if got := Reroute([]byte(untouched), false); got != nil {
			t.Errorf("%q became %q", untouched, got)
		}
	}
}
