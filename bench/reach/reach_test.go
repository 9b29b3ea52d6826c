package reach

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// fixture is a module that is built before and after an edit.
type fixture struct {
	*testing.T
	dir     string
	builder *build.Builder
	files   map[string]string
}

func newFixture(t *testing.T, name string) fixture {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{t, t.TempDir(), &build.Builder{Scratch: t.TempDir(), Comparable: true}, map[string]string{}}
	for _, file := range archive.Files {
		f.files[file.Name] = string(file.Data)
	}
	return f
}

// edit replaces the one place where the module has some text.
type edit struct{ old, now string }

// build returns the module's binary with some edits, and the files that have them.
func (f fixture) build(edits ...edit) (binary *build.Binary, cases []results.Key, changed []build.ChangedFile) {
	f.Helper()
	places := 0
	for name, text := range f.files {
		for _, e := range edits {
			places += strings.Count(text, e.old)
			text = strings.ReplaceAll(text, e.old, e.now)
		}
		if text != f.files[name] {
			changed = append(changed, build.ChangedFile{Name: name})
		}
		path := filepath.Join(f.dir, name)
		f.check(os.MkdirAll(filepath.Dir(path), 0o777))
		f.check(os.WriteFile(path, []byte(text), 0o666))
	}
	if places != len(edits) {
		f.Fatalf("%d edits have %d places", len(edits), places)
	}
	packages, err := f.builder.List(f.Context(), build.Tree(), []string{f.dir})
	f.check(err)
	binary, err = f.builder.Build(f.Context(), build.Tree(), packages[0], nil)
	f.check(err)
	for _, function := range build.Functions(packages[0]) {
		cases = append(cases, results.Key{Name: function, Procs: 1})
	}
	return binary, cases, changed
}

func (f fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) options() Options {
	return Options{
		Program: worker.Program{Dir: f.dir}, Limits: worker.Limits{Deadline: time.Minute}, Scratch: f.builder.Scratch,
		Benchtimes: []string{"1000x"}, Until: time.Now().Add(time.Hour), ForNames: time.Hour,
	}
}

// expect checks what some edits touch. For each touched case, want has its kind and the functions that it enters.
// The key * stands for all cases that are not named.
func (f fixture) expect(old *build.Binary, want map[string]string, edits ...edit) *Change {
	f.Helper()
	now, cases, files := f.build(edits...)
	change := Compare(old.Compiled(old.Unchanged), now.Compiled(now.Unchanged), files)
	touches, err := change.Probe(f.Context(), cases, f.options())
	f.check(err)
	got := map[string]string{}
	for _, touch := range touches {
		got[touch.Name] = strings.TrimSpace(string(touch.Why) + " " + strings.Join(touch.Enters, " "))
	}
	if others, has := want["*"]; has {
		delete(want, "*")
		for _, c := range cases {
			if want[c.Name] == "" {
				want[c.Name] = others
			}
		}
	}
	if !maps.Equal(got, want) {
		f.Errorf("with %q\n got %q\nwant %q", edits, got, want)
	}
	return change
}

// The edits are made in two halves, so that each benchmark is once seen to be touched by its
// own and once not to be touched by others.
func TestEachKindOfChangeTouchesWhatItCouldAffect(t *testing.T) {
	t.Parallel()
	kinds := []struct {
		benchmark, enters string
		edit
	}{
		{"Body", "m.Body", edit{"x * 3", "x * 5"}},
		{"Constant", "m.Constant", edit{"passes = 4", "passes = 5"}},
		{"Inlined", "m.inlined", edit{"x + 77", "x + 78"}},
		{"Table", "m.Table", edit{"{10, 20, 30}", "{10, 20, 31}"}},
		{"DeepTable", "m.DeepTable", edit{`"leaf"`, `"leap"`}},
		{"Sharing", "m.Sharing", edit{"second = first", "second = &[2]int{1, 2}"}},
		{"Tag", "m.Tag", edit{`key:"a"`, `key:"b"`}},
		{"MethodSet", "m.MethodSet", edit{"(plain) Slow", "(plain) Fast"}},
		{"Method", "m.square.Area", edit{"s * s", "s * s * s"}},
		{"Generic", "m.Generic", edit{"sum += x", "sum -= x"}},
		{"Closure", "m.closure", edit{"n + 11", "n + 12"}},
		{"Embedded", "m.Embedded", edit{"embedded text", "embedded test"}},
		{"Dependency", "dep.Work", edit{"x ^ 9", "x ^ 8"}},
		{"DependencyData", "m.DependencyData", edit{"Limit = 100", "Limit = 101"}},
		{"SetUp", "m.prepare", edit{"make([]int, 10)", "make([]int, 99)"}},
		{"Rare", "m.rarely", edit{"x - 13", "x - 14"}},
		{"Goroutine", "m.elsewhere", edit{"<- 17", "<- 18"}},
		{"Recovering", "m.guarded", edit{"x | 19", "x | 21"}},
	}
	f := newFixture(t, "kinds")
	old, _, _ := f.build()
	for half := range 2 {
		want, edits := map[string]string{}, []edit{}
		for i, kind := range kinds {
			if i%2 == half {
				want[kind.benchmark], edits = kind.enters, append(edits, kind.edit)
			}
		}
		f.expect(old, want, edits...)
	}
}

func TestWhatNoBenchmarkRunsTouchesNone(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "kinds")
	old, _, _ := f.build()
	// These move every line, renumber the temporaries, and change the list of tests.
	change := f.expect(old, map[string]string{},
		edit{"// MORE CODE", "var early = []int{1}\n\nfunc Added() int { return early[0] }"},
		edit{"// MORE TESTS", "func TestAdded(*testing.T) { Added() }"})
	if got := change.Functions(); !slices.Equal(got, []string{"m.Added"}) {
		t.Errorf("the changed functions are %q", got)
	}
}

func TestStartUpAndSettingsTouchEveryCase(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "process")
	old, _, _ := f.build()
	for want, e := range map[string]edit{
		"m.init":     {"Size += 1", "Size += 2"},
		"m.TestMain": {"Size += 3", "Size += 4"},
		"start-up":   {"func init() { Size += 1 }", ""},
		"settings":   {"go 1.24", "go 1.24\ngodebug panicnil=1"},
	} {
		f.expect(old, map[string]string{"*": want}, e)
	}
	// The same functions in another order.
	f.expect(old, map[string]string{"*": "start-up"}, edit{"package a\n", "package a\nimport _ \"m/b\"\n"})
}

func TestWhatLeavesTheProcessOrFailsIsCompared(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "process")
	old, cases, _ := f.build()
	doubted := func() map[string]string {
		return map[string]string{"Child": "unknown", "Fails": "unknown", "Skips": "unknown", "Leaves": "unknown"}
	}
	unused := edit{"return 1", "return 2"}
	f.expect(old, doubted(), unused, edit{"for people", "for anyone"})
	for _, file := range []edit{{"a fixture", "the fixture"}, {"some rules", "more rules"}, {"a sample", "the sample"}} {
		want := doubted()
		want["Reads"], want["Child"] = "files", "files" // a child is given /dev/null
		f.expect(old, want, file)
	}

	change := f.expect(old, doubted(), unused)
	late := f.options()
	late.Until = time.Time{}
	if touches, _ := change.Probe(t.Context(), cases, late); len(touches) != len(cases) {
		t.Errorf("with no time, only these are touched: %+v", touches)
	}
	if touches, _ := change.Probe(t.Context(), []results.Key{{Name: "Absent", Procs: 1}},
		f.options()); len(touches) != 1 {
		t.Error("a case that never ran is untouched")
	}
}

func TestACaseNamesAllThatItEnters(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "kinds")
	old, _, _ := f.build()
	f.expect(old, map[string]string{"SetUp": "m.prepare m.consume"},
		edit{"make([]int, 10)", "make([]int, 99)"}, edit{"len(xs) + 23", "len(xs) + 24"})
}

func TestAssemblyTouchesItsCallers(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the fixture is for amd64")
	}
	t.Parallel()
	f := newFixture(t, "assembly")
	old, _, _ := f.build()
	f.expect(old, map[string]string{"Code": "m.code", "Jump": "m.jump"}, edit{"COUNT 100", "COUNT 101"})
	f.expect(old, map[string]string{"Data": "m.data"}, edit{"$200", "$201"})
}

func TestChangedCTouchesEveryCase(t *testing.T) {
	if enabled, _ := exec.Command("go", "env", "CGO_ENABLED").Output(); strings.TrimSpace(string(enabled)) != "1" {
		t.Skip("there is no C compiler")
	}
	t.Parallel()
	f := newFixture(t, "cgo")
	old, _, _ := f.build()
	f.expect(old, map[string]string{"*": "foreign-code"}, edit{"return 100", "return 101"})
	f.expect(old, map[string]string{"Go": "m.InGo"}, edit{"return 200", "return 201"})
	f.expect(old, map[string]string{"C": "files"}, edit{"a library", "the library"})
}

func TestAnArchiveThatCannotBeReadIsADoubt(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "process")
	binary, cases, _ := f.build()
	sound := binary.Compiled(binary.Unchanged)
	content, err := os.ReadFile(sound.Archives["m"])
	f.check(err)
	for _, damaged := range []string{strings.Replace(string(content), magic, "\x00go999ld", 1), string(content[:999])} {
		other := *sound
		other.Archives = maps.Clone(sound.Archives)
		other.Archives["m"] = filepath.Join(t.TempDir(), "m.a")
		f.check(os.WriteFile(other.Archives["m"], []byte(damaged), 0o666))
		touches, _ := Compare(sound, &other, nil).Probe(t.Context(), cases, f.options())
		if len(touches) != len(cases) || touches[0].Why != results.ByDoubt {
			t.Errorf("got %+v", touches)
		}
	}
}

func TestFunctionsAreNamedAsInTheSource(t *testing.T) {
	for symbol, want := range map[string]string{
		"example.com/json.(*Parser[go.shape.*example.com/a.B]).Parse.func1.2": "json.Parser.Parse",
		"example.com/hash/v2.Sum.deferwrap1":                                  "hash.Sum",
		"topk%2eexample.Heap-range1":                                          "topk.example.Heap",
		"m.init.0":                                                            "m.init",
		"m.funcs":                                                             "m.funcs",
	} {
		if got := sourceName(symbol); got != want {
			t.Errorf("%s is named %s", symbol, got)
		}
	}
}
