package build

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// write puts some files into a folder.
func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// module makes a package whose benchmark prints a word, and a builder whose folder has a space in its name.
func module(t *testing.T) (*Builder, Package) {
	t.Helper()
	dir, scratch := t.TempDir(), t.TempDir()
	write(t, scratch, map[string]string{"a b/empty": ""})
	write(t, dir, map[string]string{
		"go.mod": "module m\n\ngo 1.24\n",
		"m.go":   "package m\n\nvar Word = \"first\"\n",
		"m_test.go": `package m
import "testing"
func BenchmarkWord(b *testing.B) {
	println("<" + Word + ">")
	for b.Loop() {
	}
}`,
	})
	builder := &Builder{Scratch: filepath.Join(scratch, "a b")}
	packages, err := builder.List(t.Context(), Tree(), []string{dir})
	if err != nil {
		t.Fatal(err)
	}
	return builder, packages[0]
}

func expectWord(t *testing.T, binary, word string) {
	t.Helper()
	said, err := exec.Command(binary, "-test.bench=.", "-test.benchtime=1x").CombinedOutput()
	if err != nil || !strings.Contains(string(said), "<"+word+">") {
		t.Errorf("want %q, got %v: %s", word, err, said)
	}
}

func TestALayoutHasTheSourceAsItWasCompiled(t *testing.T) {
	builder, p := module(t)
	check, err := builder.WatchSources(t.Context(), []Package{p})
	if err != nil {
		t.Fatal(err)
	}
	binary, err := builder.Build(t.Context(), Tree(), p, nil)
	if err != nil || check() != nil {
		t.Fatal(err, check())
	}
	write(t, p.Dir, map[string]string{"m.go": "package m\n\nvar Word = \"second\"\n"})
	if err := check(); err == nil || !strings.Contains(err.Error(), "m.go changed") {
		t.Errorf("after an edit: %v", err)
	}
	for path, wantsDriver := range map[string]bool{binary.Path: true, binary.Unchanged: false} {
		layout, err := binary.Compiled(path).Relink(t.Context(), 1, 7)
		if err != nil {
			t.Fatal(err)
		}
		expectWord(t, layout, "first")
		if content, _ := os.ReadFile(layout); strings.Contains(string(content), DriverFolder) != wantsDriver {
			t.Errorf("a layout that should have the driver: %v", wantsDriver)
		}
	}
}

func TestGoflagsKeepsItsLinkerFlagsAndCannotHaveAnOverlay(t *testing.T) {
	builder, p := module(t)
	builder.Comparable = true
	t.Setenv("GOFLAGS", `'-ldflags=-X "m.Word=two words"'`)
	binary, err := builder.Build(t.Context(), Tree(), p, nil)
	if err != nil {
		t.Fatal(err)
	}
	layout, err := binary.Compiled(binary.Unchanged).Relink(t.Context(), 1, 7)
	if err != nil {
		t.Fatal(err)
	}
	expectWord(t, binary.Path, "two words")
	expectWord(t, layout, "two words")

	write(t, p.Dir, map[string]string{"overlay.json": "{}"})
	t.Setenv("GOFLAGS", "-overlay=overlay.json")
	if _, err := builder.Build(t.Context(), Tree(), p, nil); err == nil || !strings.Contains(err.Error(), "only one") {
		t.Errorf("with an overlay: %v", err)
	}
}

func TestTheSumOfTestdataFollowsItsContent(t *testing.T) {
	packages := []Package{{Dir: t.TempDir()}}
	sums := map[string]bool{TestdataSum(packages): true}
	for _, text := range []string{"1", "2", "1"} {
		write(t, packages[0].Dir, map[string]string{"testdata/deep/input": text})
		sums[TestdataSum(packages)] = true
	}
	if len(sums) != 3 || !sums[""] {
		t.Errorf("got %v", sums)
	}
}
