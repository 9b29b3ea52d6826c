package store

import (
	"encoding/json"
	"os"
	"path/filepath"

	"puzzlebench/bench/results"
)

// invocationName holds an unfinished run's command as it was typed. That may hold the user's
// folders and secrets, so it is kept out of run.json, which is meant to be published.
const invocationName = ".resume.json"

// Remember has a folder keep an invocation from when its run begins until it is finished.
func Remember(f *Folder, asked results.Invocation) { f.asked = &asked }

func (f *Folder) saveInvocation() error {
	if f.asked == nil {
		return nil
	}
	text, _ := json.Marshal(f.asked) // it holds only strings and whole numbers
	return replace(filepath.Join(f.Dir, invocationName), text, 0o600)
}

// ReadInvocation returns the command of the run in dir: as it was typed if
// that is still known, and else as run.json gives it.
func ReadInvocation(dir string, run *results.Run) results.Invocation {
	var asked results.Invocation
	if text, err := os.ReadFile(filepath.Join(dir, invocationName)); err != nil || json.Unmarshal(text, &asked) != nil {
		return run.Invocation
	}
	return asked
}
