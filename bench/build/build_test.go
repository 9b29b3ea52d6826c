package build

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestOnlyGosOwnSettingsArePublishedWithTheirValues(t *testing.T) {
	for setting, want := range map[string]string{
		"GOGC=4": "GOGC=4", "DB_PASS=hunter2": "DB_PASS=…", "GOPROXY=https://me:pw@host": "GOPROXY=…",
		"-pgo=/home/me/cpu.pprof": "-pgo=…/cpu.pprof", "-gcflags=-N -l": "-gcflags=-N -l", "-test.short": "-test.short",
		"-ldflags=-s -X main.key=abc": "-ldflags=-s -X …", "GOFLAGS=-tags=a " +
			"-ldflags=-X=k=v": "GOFLAGS=-tags=a -ldflags=-X=…",
		"-db=pg://me:pw@host": "-db=…", "-db": "-db", "hunter2": "…",
	} {
		if got := PublicSetting(setting); got != want {
			t.Errorf("%q becomes %q", setting, got)
		}
	}
}

func TestABenchmarksWordsLoseTheirSecretsAndFolders(t *testing.T) {
	spec, err := parseWith("w: DB_PASS=hunter2 GOGC=4000 ON=1")
	if err != nil {
		t.Fatal(err)
	}
	here, _ := locate(".")
	elsewhere := filepath.Join(t.TempDir(), "data", "in.txt")
	scrub := Scrubber([]*Spec{spec}, []string{"-token", "s3cret"})
	for said, want := range map[string]string{
		"login hunter2 s3cret failed 1 of 4000":             "login … … failed 1 of 4000",
		"open " + filepath.Join(here, "a.txt") + ": denied": "open a.txt: denied",
		"open " + elsewhere + ": denied":                    "open …/data/in.txt: denied",
		"GET /v1/items/7: 404":                              "GET /v1/items/7: 404",
	} {
		if got := scrub(said); got != want {
			t.Errorf("%q becomes %q", said, got)
		}
	}
}

func TestAScratchFolderIsClearedOnlyOnceItsRunIsGone(t *testing.T) {
	parent := t.TempDir()
	t.Setenv("GOTMPDIR", parent)
	err := os.CopyFS(parent, fstest.MapFS{"puzzlebench-killed/" + scratchMark: {}, "puzzlebench-notes/mine": {}})
	live, remove, firstErr := NewScratch(t.Context())
	_, removeSecond, secondErr := NewScratch(t.Context())
	if err := errors.Join(err, firstErr, secondErr); err != nil {
		t.Fatal(err)
	}
	removeSecond()
	wasKept := exists(live)
	remove()
	if left, _ := os.ReadDir(parent); !wasKept || len(left) != 1 || left[0].Name() != "puzzlebench-notes" {
		t.Errorf("the live one was kept: %v; left: %v", wasKept, left)
	}
}

func TestWithKeepsQuotedWordsWhole(t *testing.T) {
	spec, err := parseWith(`no  checks: GOGC=off --gcflags="-N -l" -race`)
	if err != nil || spec.Name != "no checks" || spec.Setting("GOGC") != "off" ||
		!slices.Equal(spec.flags, []string{"-gcflags=-N -l", "-race"}) {
		t.Errorf("got %+v, %v", spec, err)
	}
}
