package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts the command on PATH.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"puzzlebench": main}) }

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
