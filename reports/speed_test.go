package reports

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/reports/analysis"
)

// reportMemory gives all that the process has taken from the system, which bounds its peak.
func reportMemory(b *testing.B) {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	b.ReportMetric(float64(m.Sys)/(1<<20), "MiB")
}

// BenchmarkReport writes the reference run's whole report, and that of a run with ten times its rounds.
func BenchmarkReport(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprint("samples=", times, "x"), func(b *testing.B) {
			dir := b.TempDir()
			for name, copies := range map[string]int{"results.txt": times, "run.json": 1} {
				content, err := os.ReadFile(filepath.Join(reference, name))
				if err != nil || os.WriteFile(filepath.Join(dir, name), slices.Repeat(content, copies), 0o666) != nil {
					b.Fatal("cannot copy ", name, err)
				}
			}
			for b.Loop() {
				file, err := store.Load(dir, nil)
				if err == nil {
					_, err = Report([]*results.File{file}, dir, Options{})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			reportMemory(b)
		})
	}
}

// BenchmarkScale reads and summarises a file of 1,000 cases, beside benchstat on the same file.
func BenchmarkScale(b *testing.B) {
	tool, err := exec.Command("go", "tool", "-n", "benchstat").Output()
	if err != nil {
		b.Fatal(err)
	}
	for _, lines := range []int{100_000, 1_000_000} {
		path := writeLines(b, lines)
		b.Run(fmt.Sprint("tool=puzzlebench/lines=", lines), func(b *testing.B) {
			for b.Loop() {
				if err := summarise(path); err != nil {
					b.Fatal(err)
				}
			}
			reportMemory(b)
		})
		b.Run(fmt.Sprint("tool=benchstat/lines=", lines), func(b *testing.B) {
			for b.Loop() {
				if err := exec.Command(strings.TrimSpace(string(tool)), path).Run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func summarise(path string) error {
	file, err := store.Load(path, nil)
	if err != nil {
		return err
	}
	report, err := analysis.Analyse([]*results.File{file}, results.Layout{})
	if err != nil {
		return err
	}
	return writeSummary(io.Discard, report)
}

func writeLines(b *testing.B, lines int) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "results.txt"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w, rng := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	for i := range lines {
		n := 10 << (i % 10)
		_, _ = fmt.Fprintf(w, "BenchmarkF%c/impl=v%d/n=%d-2\t1000\t%.1f ns/op\t%d B/op\t3 allocs/op\n",
			'a'+i/50%20, i/10%5, n, float64(n)*(10+rng.Float64()), 8*n)
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}
