package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"puzzlebench/bench/results/store"
)

var latestLink = filepath.Join(outFolder, "latest")

// runFolder is a run's folder, and its claim to be the latest.
type runFolder struct {
	*store.Folder
	dated    bool
	linked   bool
	previous string // where the link led before
}

// latestRun follows the link, so that a later run cannot move it from under this one.
func latestRun() string {
	if name, err := os.Readlink(latestLink); err == nil && filepath.IsLocal(name) {
		return filepath.Join(outFolder, name)
	}
	return latestLink
}

// openRunFolder locks dir, or a new dated folder if dir is empty.
func openRunFolder(dir string, resume bool) (*runFolder, error) {
	f := &runFolder{dated: dir == ""}
	if f.dated {
		stem := filepath.Join(outFolder, time.Now().Format("2006-01-02-150405"))
		dir = stem
		for i := 2; exists(dir); i++ {
			dir = fmt.Sprint(stem, "-", i)
		}
	}
	var err error
	f.Folder, err = store.OpenFolder(dir, resume)
	return f, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// link is called before measuring, so that --resume finds a run that was killed.
func (f *runFolder) link() error {
	if !f.dated {
		return nil
	}
	f.previous, _ = os.Readlink(latestLink) // there may be none
	err := pointLatestAt(filepath.Base(f.Dir))
	f.linked = err == nil
	return err
}

func pointLatestAt(name string) error {
	if info, err := os.Lstat(latestLink); err == nil && info.Mode()&fs.ModeSymlink == 0 {
		return fmt.Errorf("%s is not a link", latestLink)
	}
	if err := os.Remove(latestLink); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if name == "" {
		return nil
	}
	return os.Symlink(name, latestLink)
}

// finish releases the folder. A run that never came to a plan leaves no trace.
func (f *runFolder) finish() error {
	if f.Run != nil && f.Run.Plan != nil {
		return f.Close()
	}
	err := f.Discard()
	if f.linked {
		err = errors.Join(err, pointLatestAt(f.previous))
	}
	return err
}
