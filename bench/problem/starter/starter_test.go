package starter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"puzzlebench/bench/problem"
)

func TestTheStarterIsAProblemAndReplacesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "My-Idea")
	paths, err := Write(dir)
	if err != nil || len(paths) != 3 {
		t.Fatal(paths, err)
	}
	d, err := problem.ReadTree(os.DirFS(filepath.Dir(dir)), "My-Idea")
	if err != nil || d.Function != "Myidea" || len(d.Variants) < 2 {
		t.Errorf("%+v, %v", d, err)
	}
	if inner, err := Write(filepath.Join(dir, "inner")); err != nil || len(inner) != 2 {
		t.Errorf("inside a module it wrote %v, %v", inner, err)
	}
	for name, want := range map[string]string{"My-Idea": "is there already", "7": "cannot name", "main": "cannot name"} {
		if _, err := Write(filepath.Join(filepath.Dir(dir), name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
