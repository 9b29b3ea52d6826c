package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"puzzlebench/bench/results"
)

func TestAFolderCutAtAnyByteResumesWithWholeSamplesOnly(t *testing.T) {
	dir := t.TempDir()
	run := &results.Run{Format: Format, Machine: results.Machine{OS: "linux", Procs: 2}, Plan: &results.Plan{}}
	folder, err := OpenFolder(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(
		folder.Begin(run),
		addSample(folder, 1, "10\t1234 ns/op", Ordinary),
		addSample(folder, 1, "10\t1234 ns/op", Control),
		addSample(folder, 2, "10\t1234 ns/op", Ordinary),
		folder.Close(),
	); err != nil {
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
		for _, file := range []*results.File{loaded, resumed} {
			got := 0
			for _, cell := range file.Cells {
				got += len(cell.Unit(results.TimeUnit).Rounds) + len(cell.Control.Rounds)
			}
			if got != want {
				t.Fatalf("cut at %d: %d samples, want %d", length, got, want)
			}
		}
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, runName), []byte(`{"format": 99}`), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(dir, nil); err == nil || !strings.Contains(err.Error(), "format 99") {
		t.Errorf("got %v", err)
	}
}

func TestAFolderOfEveryEarlierFormatOpensWhole(t *testing.T) {
	for format, want := range map[int]struct{ cells, profiles int }{1: {653, 0}, 2: {6, 1}, 3: {48, 0}} {
		dir := fmt.Sprint("testdata/format", format)
		text, err := os.ReadFile(filepath.Join(dir, textName))
		file, loadErr := Load(dir, nil)
		if err != nil || loadErr != nil {
			t.Fatal(err, loadErr)
		}
		got := map[string]int{}
		for _, cell := range file.Cells {
			if times := cell.Unit(results.TimeUnit); times != nil {
				got["Benchmark"] += len(times.Rounds)
				got["# control"] += len(cell.Control.Rounds)
				got["# long"] += len(times.Long)
			}
		}
		for opening, count := range got {
			if lines := strings.Count(string(text), "\n"+opening); count != lines {
				t.Errorf("format %d: read %d of its %d %q lines", format, count, lines, opening)
			}
		}
		if file.Run.Format != format || len(file.Run.Problems) != 3 ||
			len(file.Cells) != want.cells || len(file.Profiles) != want.profiles {
			t.Errorf("format %d: %d cells and %d profiles", format, len(file.Cells), len(file.Profiles))
		}
	}
}

func TestEveryKeyComesBackAsItWasLogged(t *testing.T) {
	dir := t.TempDir()
	folder, err := OpenFolder(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	builds := []results.Build{{Name: "main", GoVersion: "go1.1"}, {Name: "no checks", GoVersion: "go1.2"}}
	err = folder.Begin(&results.Run{Format: Format, Package: "a", Machine: results.Machine{Procs: 2}, Builds: builds})
	log, want := NewLog(folder), map[results.Key]bool{}
	for i, name := range []string{"A/len-64", "B-2", "C", "D/x-4"} {
		key := results.Key{Build: builds[i%2].Name, Package: []string{"a", "b"}[i/2], Name: name, Procs: 1 + i%3}
		log.Round(i+1, 3, time.Second)
		log.Sample(Ordinary, key, "1\t5 ns/op")
		want[key] = true
	}
	err = errors.Join(err, log.Flush(), folder.Close())
	file, loadErr := Load(dir, nil)
	if err != nil || loadErr != nil || len(file.Cells) != len(want) {
		t.Fatal(err, loadErr)
	}
	for _, cell := range file.Cells {
		if !want[results.KeyOf(cell)] || cell.Samples[0].Layouts[0] != 3 {
			t.Errorf("got %+v", cell)
		}
	}
}

func TestDiscardNeverLosesASample(t *testing.T) {
	dir := t.TempDir()
	folder, _ := OpenFolder(dir, false)
	err := errors.Join(folder.Begin(&results.Run{Format: Format}), addSample(folder, 1, "1\t5 ns/op", Ordinary),
		folder.Close())
	resumed, openErr := OpenFolder(dir, true)
	if err := errors.Join(err, openErr, resumed.Discard()); err != nil {
		t.Fatal(err)
	}
	if file, err := Load(dir, nil); err != nil || len(file.Cells) != 1 {
		t.Errorf("the run is gone: %v", err)
	}
}

func TestSupersedingTakesOutOnlyTheSamplesOfItsCases(t *testing.T) {
	dir := t.TempDir()
	folder, err := OpenFolder(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	err = folder.Begin(&results.Run{Format: Format, Package: "a", Machine: results.Machine{Procs: 2}})
	log, own := NewLog(folder), results.Key{Package: "a", Name: "A", Procs: 2}
	log.Round(1, 0, time.Second)
	for _, key := range []results.Key{own, {Package: "b", Name: "A", Procs: 2}, {Package: "a", Name: "A/x", Procs: 2}} {
		for _, kind := range []Kind{Ordinary, Control, Long} {
			log.Sample(kind, key, "1\t5 ns/op")
		}
	}
	err = errors.Join(err, log.Supersede([]results.Key{own}))
	log.Round(2, 0, time.Second)
	log.Sample(Ordinary, own, "1\t7 ns/op")
	err = errors.Join(err, log.Flush(), folder.Close())
	file, loadErr := Load(dir, nil)
	if err != nil || loadErr != nil || len(file.Warnings) > 0 || len(file.Cells) != 3 {
		t.Fatal(err, loadErr, file)
	}
	for _, cell := range file.Cells {
		round, controls := 1, 1
		if results.KeyOf(cell) == own {
			round, controls = 2, 0
		}
		times := cell.Unit(results.TimeUnit)
		if !slices.Equal(times.Rounds, []int{round}) || len(cell.Control.Values) != controls || len(times.Long) != 1 {
			t.Errorf("%v has %+v and %+v", results.KeyOf(cell), times, cell.Control)
		}
	}
}

func addSample(folder *Folder, round int, measurements string, kind Kind) error {
	log := NewLog(folder)
	log.Round(round, 0, time.Second)
	log.Sample(kind, results.Key{Name: "A", Procs: folder.Run.Machine.Procs}, measurements)
	return log.Flush()
}
