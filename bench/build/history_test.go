package build

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// repository is a git repository that a test fills.
type repository struct {
	*testing.T
	dir string
}

func newRepository(t *testing.T) repository {
	r := repository{t, t.TempDir()}
	r.git("init", "-q", "-b", "main")
	return r
}

func (r repository) git(args ...string) string {
	r.Helper()
	said, err := exec.Command("git",
		append([]string{"-C", r.dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...,
	).CombinedOutput()
	if err != nil {
		r.Fatalf("git %s: %v: %s", args, err, said)
	}
	return strings.TrimSpace(string(said))
}

func (r repository) commit(subject string, files map[string]string) {
	r.Helper()
	write(r.T, r.dir, files)
	r.git("add", ".")
	r.git("commit", "-q", "--allow-empty", "-m", subject)
}

func (r repository) resolve(against string) []*Spec {
	r.Helper()
	specs, err := Resolve(r.Context(), []string{r.dir}, []string{against}, nil)
	if err != nil {
		r.Fatal(err)
	}
	return specs
}

// forked has main move on after topic, which is checked out, has left it.
func forked(t *testing.T) repository {
	r := newRepository(t)
	r.commit("start", nil)
	r.git("branch", "topic")
	r.commit("ahead", map[string]string{"main.txt": ""})
	r.git("tag", "v1")
	r.git("checkout", "-q", "topic")
	r.commit("one", nil)
	r.commit("two", map[string]string{"topic.txt": ""})
	return r
}

func TestAgainstNamesTheRightRevisions(t *testing.T) {
	t.Parallel()
	r := forked(t)
	for against, want := range map[string]string{
		"main":                     "start (moved on)",
		"main...HEAD":              "start (moved on)",
		"v1...":                    "start (moved on)",
		"main...HEAD~1":            "start (moved on), one",
		"v1":                       "ahead",
		r.git("rev-parse", "main"): "ahead",
		"HEAD~1":                   "one",
		"topic":                    "two",
		"main..HEAD":               "start, one, two",
	} {
		var got []string
		for _, spec := range r.resolve(against) {
			if spec.Tip != "" {
				spec.Subject += " (moved on)"
			}
			got = append(got, spec.Subject)
		}
		if strings.Join(got, ", ") != want+", " { // the working tree comes last
			t.Errorf("--against %s is %q, want %s", against, got, want)
		}
	}
}

func TestFetchHeadIsNamedAndTakenAsWhatWasFetched(t *testing.T) {
	t.Parallel()
	origin, clone := forked(t), repository{t, t.TempDir()}
	clone.git("clone", "-q", origin.dir, ".")
	for fetched, want := range map[string]string{"main": "origin/main: start", "v1": "v1: ahead"} {
		clone.git("fetch", "-q", "origin", fetched)
		if spec := clone.resolve("FETCH_HEAD")[0]; spec.Name+": "+spec.Subject != want || spec.Warning != "" {
			t.Errorf("after fetching %s: %+v", fetched, spec)
		}
	}

	shallow := repository{t, t.TempDir()}
	shallow.git("clone", "-q", "--depth=1", "file://"+origin.dir, ".")
	shallow.git("fetch", "-q", "origin", "main")
	if spec := shallow.resolve("FETCH_HEAD")[0]; spec.Name != "main" || !strings.Contains(spec.Warning, "--unshallow") {
		t.Errorf("in a shallow clone: %+v", spec)
	}
	if _, err := Resolve(t.Context(), []string{shallow.dir}, []string{"FETCH_HEAD...HEAD"}, nil); err == nil {
		t.Error("A...B needs no merge base")
	}
}

func TestChangedFilesAreThoseCommittedEditedAndUntracked(t *testing.T) {
	t.Parallel()
	r := forked(t)
	r.commit("three", map[string]string{"kept": "", "edited": ""})
	r.commit("four", map[string]string{"a b/committed": ""})
	write(t, r.dir, map[string]string{"edited": "!", "new/file": ""})
	specs := r.resolve("HEAD~1")
	files, err := ChangedFiles(t.Context(), specs[0], specs[1])
	if want := []ChangedFile{{"a b/committed", false}, {"edited", false}, {"new/file", true}}; !slices.Equal(files,
		want) {
		t.Error(files, err)
	}
}
