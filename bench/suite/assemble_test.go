package suite

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
)

const benchmarksOfWork = `package work
import ("os"; "testing")
func BenchmarkFirst(*testing.B)  { First() }
func BenchmarkSecond(*testing.B) { Second() }
func BenchmarkReads(*testing.B)  { os.ReadFile("rules") }
`

func workOf(first, second, third string) map[string]string {
	return map[string]string{"work/work.go": "package work\nvar n int\n" +
		"func First() { n = " + first + " }\nfunc Second() { n = " + second + " }\nfunc Third() { n = " +
		"" + third + " }\n"}
}

// history makes a repository of two packages, with a commit for each set of edits but the last.
func history(t *testing.T, edits ...map[string]string) (dir string) {
	t.Parallel()
	dir = t.TempDir()
	start := workOf("1", "1", "1")
	maps.Copy(start, map[string]string{
		"go.mod": "module m\n\ngo 1.24\n", "work/work_test.go": benchmarksOfWork, "work/rules": "1",
		"idle/idle_test.go": "package idle\nimport \"testing\"\nfunc BenchmarkIdle(*testing.B) {}",
	})
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Dir = dir
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	git("init", "-q")
	for i, files := range slices.Insert(edits, 0, start) {
		for name, text := range files {
			path := filepath.Join(dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777),
				os.WriteFile(path, []byte(text), 0o666)); err != nil {
				t.Fatal(err)
			}
		}
		if i < len(edits) {
			git("add", ".")
			git("commit", "-qm", "a commit")
		}
	}
	return dir
}

func assembled(t *testing.T, dir string, asked results.Invocation) (*Assembly, error) {
	t.Helper()
	asked.Packages = []string{dir + "/..."}
	specs, err := build.Resolve(t.Context(), asked.Packages, asked.Against, asked.With)
	if err != nil {
		t.Fatal(err)
	}
	scratch, _ := filepath.EvalSymlinks(t.TempDir())
	return Assemble(t.Context(), Request{
		Options: &runner.Options{Started: time.Now()}, Invocation: asked, Specs: specs,
		Builder: &build.Builder{Scratch: scratch},
	})
}

// expectCases checks how many builds have each case, counting an untouched one as -1.
func expectCases(t *testing.T, dir string, asked results.Invocation, want map[string]int) *Assembly {
	t.Helper()
	a, err := assembled(t, dir, asked)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]int{}
	for _, c := range a.Cases {
		if c.Outcome.Kind == results.Untouched {
			got[c.Name]--
		} else {
			got[c.Name]++
		}
	}
	if !maps.Equal(got, want) {
		t.Fatalf("got %v, want %v; %+v", got, want, a.Run.Builds)
	}
	return a
}

var againstHead = results.Invocation{Against: []string{"HEAD"}}

func TestEveryCaseIsUntouchedOnBothSidesOrOnNeither(t *testing.T) {
	a := expectCases(t, history(t, workOf("2", "1", "2")), againstHead,
		map[string]int{"First": 2, "Second": -2, "Reads": -2, "Idle": -2})
	found := a.Run.Builds[1].Reach
	if len(found.Touched) != 1 || !slices.Equal(found.Touched[0].Enters, []string{"work.First"}) ||
		!slices.Equal(found.Unentered, []string{"work.Third"}) {
		t.Errorf("got %+v", found)
	}

	work := a.Programs[runner.Source{Build: "HEAD", Package: "m/work"}]
	paths := map[string]bool{}
	for _, layout := range []int{1, 2, 1} {
		path, err := work.Link(t.Context(), work.Unchanged, layout)
		if paths[path] = true; err != nil {
			t.Fatal(err)
		}
	}
	if len(paths) != 2 || a.Programs[runner.Source{Build: "HEAD", Package: "m/idle"}].Link != nil {
		t.Errorf("two layouts were linked as %v, or an untouched package has layouts", paths)
	}
}

func TestACaseThatOneCommitTouchesIsMeasuredInAll(t *testing.T) {
	dir := history(t, workOf("2", "1", "1"), workOf("1", "2", "1"), nil)
	a := expectCases(t, dir, results.Invocation{Against: []string{"HEAD~2..HEAD"}},
		map[string]int{"First": 3, "Second": 3, "Reads": -3, "Idle": -4})
	if builds := a.Run.Builds; builds[3].SameAs["m/work"] != builds[2].Name {
		t.Errorf("got %+v", builds)
	}
}

func TestIdenticalBinariesAreComparedOnlyWhereTheyMayReadAChangedFile(t *testing.T) {
	dir := history(t, map[string]string{"work/rules": "2"}, map[string]string{"README.md": "words"})
	expectCases(t, dir, againstHead, map[string]int{"First": -2, "Second": -2, "Reads": -2, "Idle": -2})
	expectCases(t, dir, results.Invocation{Against: []string{"HEAD~1"}, Bench: "Reads|Idle"},
		map[string]int{"Reads": 2, "Idle": -2})
}

func TestASettingTouchesEveryCase(t *testing.T) {
	expectCases(t, history(t, nil), results.Invocation{With: []string{"gc: GOGC=400"}},
		map[string]int{"First": 2, "Second": 2, "Reads": 2, "Idle": 2})
}

func TestACaseThatIsNewOrNotTodaysIsNeverUntouched(t *testing.T) {
	dir := history(t, map[string]string{
		"idle/new.go": "package idle\nfunc New() {}",
		"idle/idle_test.go": "package idle\nimport \"testing\"\n" +
			"func BenchmarkIdle(*testing.B) { New() }\nfunc BenchmarkNew(*testing.B) { New() }",
	})
	expectCases(t, dir, results.Invocation{Against: []string{"HEAD"}, Bench: "Idle|New"},
		map[string]int{"Idle": 2, "New": 1})
}

func TestTheDefaultBudgetFollowsTheTouchedCases(t *testing.T) {
	untouched := results.Case{Seen: time.Minute, Outcome: results.Outcome{Kind: results.Untouched}}
	cases := append(make([]results.Case, 20), slices.Repeat([]results.Case{untouched}, 50)...)
	if got := comparisonBudget(cases); got != 200 {
		t.Errorf("20 touched cases get %v s", got)
	}
}
