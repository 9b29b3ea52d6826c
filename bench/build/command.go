package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/host"
)

// commandError is a program's complaint, as it wrote it.
type commandError struct{ command, said string }

func (e *commandError) Error() string { return e.command + " failed:\n" + e.said }

// command is one call of a program. Its arguments never pass through a shell.
type command struct {
	dir string
	env []string
}

// gitPlaces tell git where one repository is. A hook has them set, relative to a folder that is not ours.
var gitPlaces = strings.Fields(
	"GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_IMPLICIT_WORK_TREE",
)

func (c command) run(ctx context.Context, program string, args ...string) ([]byte, error) {
	text, _, err := c.output(ctx, program, args...)
	return text, err
}

// output also returns what the program wrote to its standard error.
func (c command) output(ctx context.Context, program string, args ...string) ([]byte, string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr = c.dir, &complaints
	inherited := slices.DeleteFunc(
		cmd.Environ(),
		func(setting string) bool { return slices.Contains(gitPlaces, nameOf(setting)) },
	)
	cmd.Env = append(inherited, c.env...)
	// The compiler and the linker must end with the go command, or they would go on writing to the scratch folder.
	host.Isolate(cmd)
	leaveTerminal(cmd)
	cmd.Cancel = func() error { host.Kill(cmd.Process); return nil }
	text, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, "", fmt.Errorf("this needs the %s command, which is not on PATH", program)
	case err != nil:
		return nil, "", &commandError{
			filepath.Base(program) + " " + args[0],
			cmp.Or(strings.TrimSpace(complaints.String()+string(text)), err.Error()),
		}
	}
	return text, complaints.String(), nil
}

// nameOf returns what stands before a setting's equals sign.
func nameOf(setting string) string {
	name, _, _ := strings.Cut(setting, "=")
	return name
}

// git only ever reads: nothing here locks or refreshes the user's index.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	text, err := command{dir: dir, env: []string{"GIT_OPTIONAL_LOCKS=0"}}.run(ctx, "git", args...)
	return strings.TrimSuffix(string(text), "\n"), err
}

// Checkout returns the commit that dir is at, and whether its tree has changes. The commit is empty outside git.
func Checkout(ctx context.Context, dir string) (commit string, dirty bool) {
	commit, _ = git(ctx, dir, "rev-parse", "--short=12", "HEAD")
	status, _ := git(ctx, dir, "status", "--porcelain", "--untracked-files=no")
	untracked, _ := git(ctx, dir, "ls-files", "--others", "--exclude-standard", "--", ":/*.go")
	return commit, commit != "" && status+untracked != ""
}
