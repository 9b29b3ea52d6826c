package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"puzzlebench/internal/record"
)

func TestAFolderCutAtAnyByteResumesWithWholeSamplesOnly(t *testing.T) {
	dir := t.TempDir()
	run := &record.Run{Format: Format, Machine: record.Machine{OS: "linux", Procs: 2}, Plan: &record.Plan{}}
	folder, err := OpenFolder(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(folder.Begin(run), folder.AddSample(1, "A", "10\t1234 ns/op", false), folder.AddSample(1, "A", "10\t1234 ns/op", true),
		folder.AddSample(2, "A", "10\t1234 ns/op", false), folder.Close()); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, textName)
	whole, _ := os.ReadFile(path)
	for length := len(header(run)); length <= len(whole); length++ {
		if err := os.WriteFile(path, whole[:length], 0o666); err != nil {
			t.Fatal(err)
		}
		want := strings.Count(string(whole[:length]), "ns/op\n")
		loaded, loadErr := Load(dir, nil)
		folder, openErr := OpenFolder(dir, true)
		resumed, err := folder.Continue()
		if err := errors.Join(loadErr, openErr, err, folder.Close()); err != nil {
			t.Fatal(err)
		}
		for _, file := range []*record.File{loaded, resumed} {
			got := 0
			for _, cell := range file.Cells {
				got += len(cell.Unit(record.TimeUnit).Rounds) + len(cell.Control.Rounds)
			}
			if got != want {
				t.Fatalf("cut at %d: %d samples, want %d", length, got, want)
			}
		}
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, runName), []byte(`{"format": 2}`), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(dir, nil); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v", err)
	}
}
