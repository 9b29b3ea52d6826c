package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"puzzlebench/variants"
)

// TestMain puts the command on PATH, and "faultybench", the same command with a puzzle whose variants misbehave.
func TestMain(m *testing.M) {
	testscript.Main(m,
		map[string]func(){"puzzlebench": main, "faultybench": func() { start([]variants.Puzzle{faultyPuzzle()}) }})
}

// Each file in testdata/script is one readable test with its own inputs.
func TestScripts(t *testing.T) {
	root, _ := filepath.Abs("../..")
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REFERENCE", filepath.Join(root, "bench", "results", "store", "testdata", "format1"))
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Setenv("ONLY_COMMANDS", filepath.SplitList(os.Getenv("PATH"))[0])
			return os.CopyFS(filepath.Join(env.WorkDir, "example"), os.DirFS(filepath.Join(root, "docs", "example")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "refuses": refuses},
	})
}

// exits runs a program and checks its status: exits STATUS PROGRAM ARG...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		status = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if status != args[0] {
		ts.Fatalf("status %s, want %s", status, args[0])
	}
}

// refuses checks that bad input gets status 2 and one line that says something: refuses TEXT ARG...
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, append([]string{"2", "puzzlebench"}, args[1:]...))
	said := ts.ReadFile("stderr")
	if !strings.Contains(said, args[0]) || strings.Count(said, "\n") != 1 || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want one line with %q", args[0])
	}
}

type count int

func (c count) Size() int64    { return int64(c) }
func (c count) String() string { return strconv.Itoa(int(c)) }

var hoard [][]byte

func faultyPuzzle() variants.Puzzle {
	double := func(c count) int { return 2 * int(c) }
	misbehaving := func(name string, fault func() int) variants.Variant[count] {
		return variants.Variant[count]{Name: name, Label: name, MaxSize: 2, Solve: func(c count) int {
			if c == 2 {
				return fault()
			}
			return double(c)
		}}
	}
	return &variants.Definition[count]{
		Facts: variants.Facts{
			Name:      "double",
			Title:     "Doubling",
			Arguments: "N",
			SizeKey:   "n",
			Sizes:     []int64{1, 2},
			Baseline:  "right",
		},
		Variants: []variants.Variant[count]{
			misbehaving("right", func() int { return 4 }),
			misbehaving("wrong", func() int { return 5 }),
			misbehaving("crashing", func() int { panic("boom") }),
			misbehaving("hanging", func() int { time.Sleep(time.Hour); return 4 }),
			misbehaving("hoarding", func() int {
				for range 100 {
					hoard = append(hoard, slices.Repeat([]byte{1}, 8<<20))
					time.Sleep(5 * time.Millisecond)
				}
				return 4
			}),
		},
		Workloads: []variants.Workload[count]{
			{Name: "only", Make: func(size int64, _ *rand.Rand) count { return count(size) }},
		},
		Sources: os.DirFS("."),
		Oracle:  double,
	}
}
