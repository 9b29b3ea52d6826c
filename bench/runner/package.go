package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/results"
)

// BuildPackage compiles a package's test binary into scratch. The target has no cases until [Discover].
// A build error is returned as the compiler wrote it.
func BuildPackage(ctx context.Context, pkg, tags, scratch string) (Target, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return Target{}, errors.New("measuring a package needs the go command, which is not on PATH")
	}
	// A folder is built from within, so it may be a module of its own.
	dir, pattern := "", pkg
	if info, err := os.Stat(pkg); err == nil && info.IsDir() {
		dir, pattern = pkg, "."
	}
	listing, err := output(ctx, dir, "go", "list", "-tags="+tags, "-f", "{{.ImportPath}}\n{{.Dir}}", "--", pattern)
	if err != nil {
		return Target{}, err
	}
	lines := strings.Split(listing, "\n")
	if len(lines) != 2 {
		return Target{}, fmt.Errorf("%s names %d packages; run measures one at a time", pkg, len(lines)/2)
	}
	target := Target{Package: lines[0], Dir: lines[1], Binary: filepath.Join(scratch, "benchmarks.exe")}
	if _, err := output(ctx, dir, "go", "test", "-c", "-vet=off", "-tags="+tags, "-o", target.Binary, pattern); err != nil {
		return Target{}, err
	}
	if _, err := os.Stat(target.Binary); err != nil {
		return Target{}, fmt.Errorf("%s has no test files, and so no benchmarks", target.Package)
	}
	target.Commit, _ = output(ctx, target.Dir, "git", "rev-parse", "--short=12", "HEAD") // there may be no repository
	return target, nil
}

func output(ctx context.Context, dir, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &complaints
	text, err := cmd.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", fmt.Errorf("%s %s failed:\n%s", program, args[0], strings.TrimSpace(complaints.String()+string(text)))
	}
	return strings.TrimSpace(string(text)), nil
}

// Discover finds a test binary's cases by running each benchmark for one
// iteration, and groups them as their names suggest.
func Discover(ctx context.Context, target Target, options Options) ([]Case, error) {
	p := &processes{target: target, procs: runtime.GOMAXPROCS(0), memoryLimit: options.MemoryLimit}
	var functions, said []string
	listing := child{binary: target.Binary, dir: target.Dir, args: []string{"-test.list=^Benchmark"}, deadline: options.deadline(false)}
	end, err := listing.run(ctx, func(line string) bool {
		if name, ok := strings.CutPrefix(line, "Benchmark"); ok && !strings.ContainsAny(name, " \t") {
			functions = append(functions, name)
		} else if len(said) < 20 {
			said = append(said, line)
		}
		return false
	})
	switch {
	case err != nil:
		return nil, err
	case !end.success:
		return nil, fmt.Errorf("the test binary of %s ended with %s before listing its benchmarks:\n%s", target.Package, end.status, strings.Join(said, "\n"))
	case len(functions) == 0:
		return nil, fmt.Errorf("%s has no benchmarks", target.Package)
	}
	var cases []Case
	for i, function := range functions {
		if options.Progress != nil {
			options.Progress(Progress{Stage: "finding benchmarks", Fraction: float64(i) / float64(len(functions))})
		}
		found, err := p.discover(ctx, function, options.deadline(false))
		if err != nil {
			return nil, err
		}
		cases = append(cases, found...)
	}
	return cases, arrange(cases, options.Layout)
}

// discover runs one function. When a sub-benchmark ends the process, it runs the function again without those seen so far.
func (p *processes) discover(ctx context.Context, function string, deadline time.Duration) ([]Case, error) {
	var cases []Case
	for doubts := 20; ; { // bounded, since names that change from run to run cannot be skipped
		c := p.child(deadline, exactPattern(function), "1x")
		var seen []string
		for _, found := range cases {
			seen = append(seen, exactPattern(found.Name))
		}
		c.args = append(c.args, "-test.skip="+strings.Join(seen, "|"))
		walk := &benchmarkWalk{function: function, procs: p.procs}
		end, err := c.run(ctx, walk.read)
		if err != nil {
			return nil, err
		}
		// Package testing goes on until a panic is printed, so the crash may belong to a benchmark that
		// seemed to end well. The pilot will find that one out, since it runs each alone.
		if walk.verdict.crash != "" && len(walk.cases) > 0 && doubts > 0 {
			cases, doubts = append(cases, walk.cases...), doubts-1
			continue
		}
		culprit := walk.finish(end)
		if cases = append(cases, walk.cases...); culprit == "" || culprit == function {
			return cases, nil
		}
	}
}

// benchmarkWalk follows verbose output, which announces each benchmark before running it.
type benchmarkWalk struct {
	function string
	procs    int
	current  string // announced, and with no result or sub-benchmark yet
	verdict  verdictReader
	cases    []Case
	ended    bool // the binary printed its last word
}

func (w *benchmarkWalk) read(line string) (progress bool) {
	w.verdict.read(line)
	w.ended = w.ended || line == "PASS" || line == "FAIL"
	if s, ok := parseSample(line, results.PrintedName(w.current, w.procs)); ok && w.current != "" {
		w.cases = append(w.cases, Case{Name: w.current, Seen: max(time.Duration(s.iterationTime(1)), 1)})
		w.current = ""
		return true
	}
	if w.current != "" && (w.verdict.failed || w.verdict.skipped) {
		w.cases = append(w.cases, Case{Name: w.current, Outcome: w.verdict.outcome(ending{})})
		w.current, w.verdict = "", verdictReader{}
		return true
	}
	_, rest, found := strings.Cut(line, "Benchmark"+w.function)
	if !found || strings.ContainsAny(rest, " \t") || rest != "" && rest[0] != '/' || strings.Contains(line, "--- ") {
		return false
	}
	w.current, w.verdict = w.function+rest, verdictReader{}
	return true
}

// finish records the benchmark that ended the process, if one did, and returns its name.
func (w *benchmarkWalk) finish(end ending) string {
	if w.ended && end.killed.Kind == "" && w.verdict.crash == "" {
		return ""
	}
	culprit := w.current
	if culprit == "" { // it happened between sub-benchmarks
		culprit = w.function
	}
	w.cases = append(w.cases, Case{Name: culprit, Outcome: w.verdict.outcome(end)})
	return culprit
}

// arrange fills in groups, series and baselines from the cases' names.
func arrange(cases []Case, layout results.Layout) error {
	file := &results.File{}
	for _, c := range cases {
		file.Cells = append(file.Cells, &results.Cell{Name: c.Name, Procs: 1})
	}
	placements, err := results.Arrange([]*results.File{file}, layout)
	if err != nil {
		return err
	}
	baselines := map[string]string{}
	var variants []string
	for i, p := range placements {
		variants = append(variants, p.Variant)
		if baselines[p.Group] == "" && cases[i].Outcome.Kind == "" || p.Variant == layout.Baseline {
			baselines[p.Group] = p.Variant
		}
	}
	if layout.Baseline != "" && !slices.Contains(variants, layout.Baseline) {
		slices.Sort(variants)
		return fmt.Errorf("--baseline %q is not a variant; choose from %s", layout.Baseline, strings.Join(slices.Compact(variants), ", "))
	}
	for i, p := range placements {
		c := &cases[i]
		c.Group, c.Series, c.Size = fmt.Sprint(p.Group, "\n", p.Size), p.Group+"\n"+p.Variant, p.Size
		c.Baseline, c.Quick = baselines[p.Group] == p.Variant, true
	}
	return nil
}
