package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"puzzlebench/bench/results/store"
)

var latest = store.Latest(filepath.Join(outFolder, "latest"))

// runFolder is a run's folder, and its claim to be the latest.
type runFolder struct {
	*store.Folder
	dated    bool
	linked   bool
	previous string // where the link led before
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
	f.previous = latest.Name()
	err := latest.LeadTo(filepath.Base(f.Dir))
	f.linked = err == nil
	return err
}

// finish releases the folder. A run that never came to a plan leaves no trace.
func (f *runFolder) finish() error {
	if f.Run != nil && f.Run.Plan != nil {
		return f.Close()
	}
	err := f.Discard()
	if f.linked {
		err = errors.Join(err, latest.LeadTo(f.previous))
	}
	return err
}
