package build

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// A scratch folder is locked for as long as its run lives. The mark is made once the lock is held,
// so a folder that has the mark and a free lock was left by a run that was killed.
const scratchPrefix, scratchLock, scratchMark = "puzzlebench-", "lock", "made-by-puzzlebench"

// NewScratch makes a folder where Go keeps its own temporary files, and clears away any that a killed run left there.
func NewScratch(ctx context.Context) (dir string, remove func(), err error) {
	configured, _ := command{}.run(ctx, "go", "env", "GOTMPDIR") // the puzzles need no Go
	parent, err := filepath.Abs(cmp.Or(os.Getenv("GOTMPDIR"), strings.TrimSpace(string(configured)), os.TempDir()))
	if err != nil {
		return "", nil, err
	}
	clearLeftovers(parent)
	// The name is in the binaries of a comparison, which can be recognised in a later run only if its length is fixed.
	dir = filepath.Join(parent, scratchPrefix+rand.Text()[:12])
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", nil, err
	}
	lock := flock.New(filepath.Join(dir, scratchLock))
	remove = func() { _, _ = lock.Unlock(), os.RemoveAll(dir) } // a later run clears what is left
	if err := errors.Join(lock.Lock(), os.WriteFile(filepath.Join(dir, scratchMark), nil, 0o666)); err != nil {
		remove()
		return "", nil, err
	}
	resolved, err := filepath.EvalSymlinks(dir)
	return resolved, remove, err
}

func clearLeftovers(parent string) {
	entries, _ := os.ReadDir(parent) // making the new one will say what is wrong
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) ||
			!exists(filepath.Join(dir, scratchMark)) {
			continue
		}
		lock := flock.New(filepath.Join(dir, scratchLock))
		if free, _ := lock.TryLock(); free {
			_, _ = lock.Unlock(), os.RemoveAll(dir)
		}
	}
}
