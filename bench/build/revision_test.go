package build

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const goMod = "module m\n\ngo 1.24\n"

// buildHead builds the package in a folder as HEAD has it, and returns what its benchmarks print.
func (r repository) buildHead(folder string) (said string, unlikeToday []string, err error) {
	r.Helper()
	head, builder := r.resolve("HEAD")[0], &Builder{Scratch: r.TempDir(), Comparable: true}
	builder.Scratch, _ = filepath.EvalSymlinks(builder.Scratch)
	patterns := []string{filepath.Join(r.dir, folder)}
	today, err := builder.List(r.Context(), Tree(), patterns)
	if err != nil {
		r.Fatal(err)
	}
	if _, err := builder.List(r.Context(), head, patterns); err != nil {
		return "", nil, err
	}
	then, err := builder.Counterpart(r.Context(), head, today[0])
	if err != nil {
		return "", nil, err
	}
	binary, err := builder.Build(r.Context(), head, then, &today[0])
	if binary == nil {
		return "", head.OwnBenchmarks[then.ImportPath], err
	}
	if err := binary.ShareTestdata(); err != nil {
		r.Fatal(err)
	}
	cmd := exec.Command(binary.Path, "-test.run=^$", "-test.bench=.", "-test.benchtime=1x")
	var printed strings.Builder
	cmd.Dir, cmd.Stderr = binary.Dir, &printed
	err = cmd.Run()
	return strings.Join(strings.Fields(printed.String()), " "), head.OwnBenchmarks[then.ImportPath], err
}

func (r repository) expectHead(folder, want string, wantUnlike ...string) {
	r.Helper()
	said, unlike, err := r.buildHead(folder)
	if said != want || !slices.Equal(unlike, wantUnlike) || err != nil {
		r.Errorf("HEAD says %q, want %q; unlike today's are %q, want %q; %v", said, want, unlike, wantUnlike, err)
	}
}

func TestARevisionGetsTodaysHelpersAndFixturesThoughSomeTestsNeedNewCode(t *testing.T) {
	t.Parallel()
	r := newRepository(t)
	benchmarks := `package m
import ("os"; "path/filepath"; "runtime"; "testing"; "m/testutil")
func BenchmarkA(*testing.B) {
	_, file, _, _ := runtime.Caller(0)
	data, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "testdata", "data"))
	println(Code, fixture(), testutil.Helper, string(data))
}`
	r.commit("start", map[string]string{
		"go.mod": goMod, "m.go": `package m; const Code = "old"`, "a_test.go": benchmarks,
		"fixtures_test.go": `package m; func fixture() string { return "old" }`,
		"testutil/util.go": `package testutil; const Helper = "old"`, "testdata/data": "old",
	})
	write(t, r.dir, map[string]string{
		"m.go": `package m; const Code = "today"; func New() {}`, "fresh/fresh.go": `package fresh; func F() {}`,
		"testutil/util.go": `package testutil; const Helper = "today"`, "testdata/data": "today",
		"fixtures_test.go": `package m
import (
	"strings"
	"testing"

	"m/fresh"
)
var (
	word = "today"
	hook = New
)
func fixture() string { return word }
//go:noinline
func helper() { hook(); strings.Clone("") }
func TestNew(*testing.T) { fresh.F() }
func BenchmarkNew(*testing.B) { helper() }`,
	})
	r.expectHead(".", "old today today today")
}

func TestABenchmarkThatCannotBeTodaysIsKnownAsSuch(t *testing.T) {
	t.Parallel()
	const opening = "package m\nimport \"testing\"\nfunc BenchmarkA(*testing.B) { println(\"a\", which(shape{})) }\n" +
		"type shape struct{}\nfunc which(any) int { return 1 }\n"
	for name, c := range map[string]struct {
		today, want string
		unlike      []string
	}{
		"a new signature": {"func BenchmarkB(*testing.B) { F(1) }", "a 1 own", []string{"B"}},
		"a lost method":   {"func (shape) M() { F(1) }\nfunc BenchmarkB(*testing.B) {}", "a 1", []string{"A"}},
		"a lost init":     {"func init() { F(1) }\nfunc BenchmarkB(*testing.B) {}", "a 1", []string{"A", "B"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t)
			r.commit("start", map[string]string{
				"go.mod": goMod, "m.go": "package m; func F() {}",
				"m_test.go": opening + "func BenchmarkB(*testing.B) { F(); own() }\nfunc own() { println(\"own\") }",
			})
			write(t, r.dir, map[string]string{"m.go": "package m; func F(int) {}", "m_test.go": opening + c.today})
			r.expectHead(".", c.want, c.unlike...)
		})
	}
}

func TestARevisionMayLackTheTestsTheFolderOrTheModule(t *testing.T) {
	t.Parallel()
	r := newRepository(t)
	r.commit("start", map[string]string{"go.mod": goMod, "m.go": `package m; const Code = "old"`})
	const benchmark = "_test\nimport \"testing\"\nimport \"m\"\nfunc BenchmarkA(*testing.B) { println(m.Code) }"
	write(t, r.dir, map[string]string{
		"m.go": `package m; const Code = "today"`, "m_test.go": "package m" + benchmark,
		"bench/deep/b_test.go": "package deep" + benchmark,
		"fresh/f.go":           "package fresh; func F() {}",
		"fresh/f_test.go":      "package fresh\nimport \"testing\"\nfunc BenchmarkF(*testing.B) { F() }",
		"apart/go.mod":         "module apart\n\ngo 1.24\n\nrequire m v0.0.0\n\nreplace m => ../\n",
		"apart/a_test.go":      "package apart" + benchmark,
	})
	r.expectHead(".", "old")
	r.expectHead("bench/deep", "old")
	r.expectHead("fresh", "")
	r.expectHead("apart", "", "A")
}

func TestAnAbsolutePathDoesNotLeadARevisionToTodaysCode(t *testing.T) {
	t.Parallel()
	r, outside := newRepository(t), t.TempDir()
	r.commit("start", map[string]string{
		"go.mod": goMod, ".gitignore": "go.work", "a lib/go.mod": "module lib",
		"a lib/lib.go": `package lib; const Code = "old"`,
		"m_test.go": "package m\nimport \"testing\"\nimport \"lib\"\nfunc BenchmarkA(*testing.B) { " +
			"println(lib.Code) }",
	})
	lib := filepath.ToSlash(filepath.Join(r.dir, "a lib"))
	write(t, r.dir, map[string]string{
		"a lib/lib.go": `package lib; const Code = "today"`, "go.work": "go 1.24\nuse (\n\t.\n\t\"" + lib + "\"\n)\n",
	})
	r.expectHead(".", "old")

	// Behind a link outside the repository, a relative path cannot be turned.
	if os.Symlink(lib, filepath.Join(outside, "lib")) != nil {
		return
	}
	link, _ := filepath.Rel(r.dir, filepath.Join(outside, "lib"))
	write(t, r.dir, map[string]string{"go.work": "go 1.24\nuse .\nuse " + filepath.ToSlash(link) + "\n"})
	if said, _, err := r.buildHead("."); err == nil || !strings.Contains(err.Error(), "back to the working tree") {
		t.Errorf("HEAD says %q: %v", said, err)
	}
}

func TestBenchmarksAreFoundInSourceThatDoesNotParse(t *testing.T) {
	text := "package m\n" + strings.Repeat("func (T) M[X any]() => 1\n", 20) +
		"// func BenchmarkNot(\nfunc (T) BenchmarkMethod() {}\nfunc Benchmarker() {}\nfunc BenchmarkA(b *testing.B) {}"
	if got := benchmarksIn([]byte(text)); !slices.Equal(got, []string{"A"}) {
		t.Errorf("got %q", got)
	}
}
