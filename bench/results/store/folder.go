// Package store keeps a run folder: results.txt, to which each round is appended, and run.json.
//
// The text is the run's whole state, so a run that is cut off at any byte can be resumed from it.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"

	"github.com/gofrs/flock"
)

const lockName = ".lock"

// Folder is a run folder held for writing. The system drops its lock when the
// process ends, however it ends.
type Folder struct {
	Dir string
	// Run is nil until Begin, unless the folder already held a run.
	Run     *results.Run
	lock    *flock.Flock
	text    *os.File
	created bool
	// began is set if this process started the run, and so may discard it.
	began bool
	asked *results.Invocation
}

// OpenFolder locks dir for a new run, making it if need be, or for resuming the run in it.
func OpenFolder(dir string, resume bool) (*Folder, error) {
	_, err := os.Stat(dir)
	f := &Folder{Dir: dir, created: errors.Is(err, fs.ErrNotExist), lock: flock.New(filepath.Join(dir, lockName))}
	if resume && f.created {
		return nil, fmt.Errorf("nothing to resume: %s %w", dir, errNoRun)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("another run is writing to %s; wait for it, or choose another --out", dir)
	}
	if resume {
		if f.Run, err = ReadRun(dir); err != nil {
			return nil, errors.Join(fmt.Errorf("cannot resume: %w", err), f.Close())
		}
		return f, nil
	}
	for _, name := range []string{textName, runName} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, errors.Join(
				fmt.Errorf("%s already holds a run; choose another --out, or continue it with --resume", dir),
				f.Close(),
			)
		}
	}
	return f, nil
}

// Begin starts a run that has no plan yet, and so no samples to lose.
func (f *Folder) Begin(run *results.Run) (err error) {
	text, _ := os.ReadFile(filepath.Join(f.Dir, textName)) // there is none in a new folder
	if bytes.Contains(text, []byte("\nBenchmark")) {
		return fmt.Errorf("cannot resume: %s holds samples but its %s has no plan; report can still read it",
			f.Dir, runName)
	}
	f.began, f.Run = f.Run == nil, run
	if err := errors.Join(f.SaveRun(), f.saveInvocation()); err != nil {
		return err
	}
	if f.text, err = os.Create(filepath.Join(f.Dir, textName)); err != nil {
		return err
	}
	return f.append(header(run))
}

// Continue cuts off a torn last line and returns what the run has recorded so far.
func (f *Folder) Continue() (*results.File, error) {
	path := filepath.Join(f.Dir, textName)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	if !bytes.HasPrefix(text, []byte(header(f.Run))) {
		return nil, fmt.Errorf("cannot resume: %s does not begin as this run wrote it", path)
	}
	if err := os.Truncate(path, int64(len(text))); err != nil {
		return nil, err
	}
	if f.text != nil {
		f.text.Close()
	} else if err := f.saveInvocation(); err != nil { // a finished run that is extended has none
		return nil, err
	}
	if f.text, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
		return nil, err
	}
	return benchtext.ReadAll(bytes.NewReader(text), textName, nil)
}

// SaveRun replaces run.json in one step, after all that the text holds is on disk.
func (f *Folder) SaveRun() error {
	if f.text != nil {
		if err := f.text.Sync(); err != nil {
			return err
		}
	}
	text, err := json.MarshalIndent(f.Run, "", " ")
	if err != nil {
		return err
	}
	return ReplaceFile(filepath.Join(f.Dir, runName), append(text, '\n'))
}

func (f *Folder) append(text string) error {
	_, err := f.text.WriteString(text)
	return err
}

// Discard removes a run that was refused before it had a plan, so that the folder can be used again.
func (f *Folder) Discard() error {
	if f.Run != nil && f.Run.Plan != nil {
		return nil
	}
	err := f.Close()
	if f.began {
		for _, name := range []string{textName, runName, invocationName} {
			err = errors.Join(err, os.RemoveAll(filepath.Join(f.Dir, name)))
		}
	}
	if f.created {
		err = errors.Join(err, os.Remove(filepath.Join(f.Dir, lockName)))
		_ = os.Remove(f.Dir) // it stays if anything else was put in it
	}
	return err
}

// Close releases the folder. It may be called more than once.
func (f *Folder) Close() error {
	var err error
	if f.text != nil {
		err, f.text = f.text.Close(), nil
	}
	return errors.Join(err, f.lock.Unlock())
}
