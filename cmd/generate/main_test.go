package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheGeneratedFilesAreCurrent(t *testing.T) {
	stale, err := staleFiles("../..")
	if err != nil {
		t.Fatal(err)
	}
	for path := range stale {
		t.Errorf("%s is stale; run go generate ./bench", path)
	}
}

func TestANewVariantIsOneFile(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(filepath.Join(root, "variants"), os.DirFS("../../variants")); err != nil {
		t.Fatal(err)
	}
	file := "package elevator\n\n//puzzlebench:variant name=fresh\nfunc SolveFresh(s Storey) int { return 0 }\n"
	if err := os.WriteFile(filepath.Join(root, "variants/elevator/fresh.go"), []byte(file), 0o666); err != nil {
		t.Fatal(err)
	}
	stale, err := staleFiles(root)
	for _, folder := range []string{"bench", "variants"} {
		if !bytes.Contains(stale[filepath.Join(root, folder, "elevator_generated.go")], []byte("SolveFresh")) {
			t.Errorf("%s does not gain it: %v", folder, err)
		}
	}
	if stale[filepath.Join(root, "variants", "convert_generated.go")] != nil {
		t.Error("another puzzle's table is written again")
	}
}
