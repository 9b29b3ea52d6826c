package build

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"puzzlebench/bench/driver"
)

func TestOnlyOrdinaryLoopsGetAPause(t *testing.T) {
	for body, want := range map[string]driver.Loop{
		"for b.Loop() { f() }":                                            driver.Looping,
		"for i := 0; i < b.N; i++ { f(i) }":                               driver.Counted,
		"sum := 0; for i := range b.N { sum += i }":                       driver.Counted,
		"for i := range b.N { sink += i }":                                driver.Accumulating,
		"for range b.N { fill() }; b.ResetTimer(); for range b.N { f() }": driver.Counted,
		"s := make([]int, b.N); b.ResetTimer(); for range b.N { f(s) }":   driver.Counted,
		"s := make([]int, b.N); for range b.N { f(s) }":                   driver.NoLoop,
		"for range b.N { f() }; for range b.N { g() }":                    driver.NoLoop,
		"for range b.N { again: for { continue again } }":                 driver.NoLoop,
		"b.RunParallel(func(*testing.PB) {}); for b.Loop() {}":            driver.NoLoop,
		"go func() { for range b.N { f() } }()":                           driver.NoLoop,
		"for range b.N { b.ResetTimer(); f() }":                           driver.NoLoop,
		"for range b.N { fill() }; b.ResetTimer(); f()":                   driver.NoLoop,
		"f(b.N)": driver.NoLoop,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func F(b *testing.B) { "+body+" }", 0)
		if err != nil {
			t.Fatal(err)
		}
		got := driver.NoLoop
		for _, loop := range timedLoops(file) {
			got = loop.kind
		}
		if got != want {
			t.Errorf("%s: kind %d, want %d", body, got, want)
		}
	}
}

func TestEveryCallKeepsItsLine(t *testing.T) {
	const text = "package p // note\n\nfunc F(b *testing.B) {\n\tfor b.Loop() { // note\n\t\tfive(`\n`)\n\t\tseven()\n\t}\n\tnine()\n}\n"
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", withPauses([]byte(text), "p/driver"), parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	var lines []int
	for node := range ast.Preorder(file) {
		if name, ok := node.(*ast.Ident); ok && slices.Contains([]string{"five", "seven", "nine"}, name.Name) {
			lines = append(lines, files.Position(name.Pos()).Line)
		}
	}
	if !slices.Equal(lines, []int{5, 7, 5, 7, 9}) {
		t.Errorf("they stand at %v", lines)
	}
}

func TestCasesInTheOrderOfAMapAreNoticed(t *testing.T) {
	p := Package{Dir: t.TempDir(), TestGoFiles: []string{"p_test.go"}}
	const text = `package p
import "testing"
var all = map[string]func(*testing.B){}
func BenchmarkMap(b *testing.B) { for name, f := range all { b.Run(name, f) } }
func BenchmarkSlice(b *testing.B) { for _, name := range []string{"a"} { b.Run(name, all[name]) } }
func BenchmarkInside(b *testing.B) { b.Run("a", func(*testing.B) { for range all {} }) }
`
	if err := os.WriteFile(filepath.Join(p.Dir, "p_test.go"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := Unordered(p); !slices.Equal(got, []string{"Map"}) {
		t.Errorf("got %v", got)
	}
}
