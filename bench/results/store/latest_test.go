package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestLatestLeadsToARunWithOrWithoutSymbolicLinks(t *testing.T) {
	defer func() { symlink = os.Symlink }()
	refuses, pretends := func(string, string) error { return os.ErrPermission }, func(string,
		string) error {
		return nil
	}
	for _, symlink = range []func(string, string) error{os.Symlink, refuses, pretends} {
		dir := t.TempDir()
		latest := filepath.Join(dir, "latest")
		if err := errors.Join(Latest(latest).LeadTo("first"), Latest(latest).LeadTo("second")); err != nil {
			t.Fatal(err)
		}
		if got := Follow(latest); got != filepath.Join(dir, "second") || Follow(dir) != dir {
			t.Errorf("it leads to %s", got)
		}
		if err := errors.Join(Latest(latest).LeadTo(""), os.Mkdir(latest, 0o777)); err != nil {
			t.Fatal(err)
		}
		if Latest(latest).LeadTo("third") == nil {
			t.Error("somebody's own folder was replaced")
		}
	}
}
