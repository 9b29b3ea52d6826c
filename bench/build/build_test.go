package build

import (
	"slices"
	"testing"
)

func TestSettingsArePublishedWithoutFoldersOrSecrets(t *testing.T) {
	for setting, want := range map[string]string{
		"-pgo=/home/me/cpu.pprof -tags=a,b": "-pgo=…/cpu.pprof -tags=a,b", "/home/me/project": "…/project", "./sub/...": "./sub/...",
		"x: API_TOKEN=abc GOGC=4": "x: API_TOKEN=… GOGC=4", "-ldflags=-X=main.key=abc": "-ldflags=-X=main.key=…", "-db=pg://me:pw@host": "-db=pg://…",
	} {
		if got := Publishable(setting); got != want {
			t.Errorf("%q becomes %q", setting, got)
		}
	}
}

func TestWithKeepsQuotedWordsWhole(t *testing.T) {
	spec, err := parseWith(`no  checks: GOGC=off --gcflags="-N -l" -race`)
	if err != nil || spec.Name != "no checks" || spec.Setting("GOGC") != "off" ||
		!slices.Equal(spec.flags, []string{"-gcflags=-N -l", "-race"}) {
		t.Errorf("got %+v, %v", spec, err)
	}
}
