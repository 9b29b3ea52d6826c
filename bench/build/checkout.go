package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A revision is built in a mirror: a scratch folder in which the repository has its own absolute path again, so that
// a relative path which leaves it can be given what it leads to. The working tree gets a mirror too, by a link. All
// mirrors have names of one length, so two binaries of the same code differ in nothing but those names.

// enter makes a build's mirror, if it needs one and has none yet.
func (b *Builder) enter(ctx context.Context, spec *Spec) error {
	if spec.root == "" || spec.mirror != "" {
		return nil
	}
	spec.mirror = filepath.Join(b.Scratch, fmt.Sprintf("mirror%05d", b.files.Add(1)))
	root := spec.mirrored(spec.root)
	if err := os.MkdirAll(filepath.Dir(root), 0o777); err != nil {
		return err
	}
	if spec.Commit == "" {
		if os.Symlink(spec.root, root) != nil { // as on Windows; the builds are then measured even if they are the same
			spec.root, spec.mirror = "", ""
		}
		return nil
	}
	gitDir, err := git(ctx, spec.root, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	if err := b.checkOut(ctx, gitDir, spec.root, spec.Commit, root); err != nil {
		return err
	}
	return b.prepare(ctx, spec)
}

// mirrored is where any path stands in a build's mirror.
func (s *Spec) mirrored(path string) string {
	return filepath.Join(s.mirror, path[len(filepath.VolumeName(path)):])
}

// at is where a build has a path of the working tree.
func (s *Spec) at(path string) string {
	if s.mirror == "" || !isInside(path, s.root) {
		return path
	}
	return s.mirrored(path)
}

// unmirrored is the reverse.
func (s *Spec) unmirrored(path string) string {
	if s.mirror == "" || !isInside(path, s.mirror) {
		return path
	}
	return filepath.VolumeName(s.root) + path[len(s.mirror):]
}

// owns reports whether a folder is in a revision's checkout, and not behind a link that leads out of it.
func (s *Spec) owns(folder string) bool {
	resolved, err := filepath.EvalSymlinks(folder)
	return err == nil && s.Commit != "" && isInside(resolved, s.mirror)
}

// makeFolder gives a revision a folder that it lacks, since the go command works in a package's folder.
func (s *Spec) makeFolder(folder string) error {
	nearest := folder
	for !exists(nearest) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
	}
	if !s.owns(nearest) {
		return nil
	}
	return os.MkdirAll(folder, 0o777)
}

// withoutMirror takes the name of a build's mirror out of some bytes, so that the same code gives the same.
func (b *Builder) withoutMirror(spec *Spec, content []byte) []byte {
	if spec.mirror == "" {
		return content
	}
	return bytes.ReplaceAll(content, []byte(filepath.Base(b.Scratch)+"/"+filepath.Base(spec.mirror)), nil)
}

func isInside(path, folder string) bool {
	inside, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(inside)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// checkOut has git write a commit and its submodules into a folder, through the repository's filters.
// It goes by an index of its own, so the user's is not touched, and no worktree is registered.
func (b *Builder) checkOut(ctx context.Context, gitDir, workTree, commit, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	there := command{
		folder,
		[]string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + folder, "GIT_INDEX_FILE=" + b.newPath("")},
	}
	options := []string{"-c", "core.hooksPath=" + os.DevNull}
	for _, feature := range []string{"core.splitIndex", "core.sparseCheckout", "core.fsmonitor", "submodule.recurse"} {
		options = append(options, "-c", feature+"=false")
	}
	var listing []byte
	var err error
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all"}, {"ls-files", "--stage", "-z"}} {
		if listing, err = there.run(ctx, "git", append(options, args...)...); err != nil {
			return err
		}
	}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about)
		if len(fields) < 2 || fields[0] != "160000" {
			continue
		}
		// One that the working tree no longer has may still be known to git. One that was never fetched stays empty.
		inner, innerTree := filepath.Join(gitDir, "modules", name), filepath.Join(workTree, name)
		if exists(filepath.Join(innerTree, ".git")) {
			if inner, err = git(ctx, innerTree, "rev-parse", "--absolute-git-dir"); err != nil {
				return err
			}
		}
		if !exists(inner) {
			continue
		}
		if err := b.checkOut(ctx, inner, innerTree, fields[1], filepath.Join(folder, name)); err != nil {
			return fmt.Errorf("the submodule %s may lack its commit %.12s, which git submodule foreach git fetch "+
				"would bring: %w", name, fields[1], err)
		}
	}
	return nil
}

// prepare runs the user's command in a revision, in the folder that stands for the one where it was typed.
func (b *Builder) prepare(ctx context.Context, spec *Spec) error {
	if b.Prepare == "" {
		return nil
	}
	here, _ := locate(".")
	if !isInside(here, spec.root) || !exists(spec.at(here)) {
		here = spec.root
	}
	if err := spec.linkSurroundings(ctx, here); err != nil {
		return err
	}
	shell := []string{"sh", "-c"}
	if runtime.GOOS == "windows" {
		shell = []string{"cmd", "/c"}
	}
	_, err := b.goCommand(spec, spec.at(here)).run(ctx, shell[0], shell[1], b.Prepare)
	if failed, ok := errors.AsType[*commandError](err); ok {
		failed.command = "--prepare"
	}
	return err
}

// Ungenerated says, if it is so, that the working tree has source files which no revision can have.
func (b *Builder) Ungenerated(ctx context.Context, spec *Spec) string {
	if spec.Commit == "" || b.Prepare != "" {
		return ""
	}
	listing, _ := git(ctx, spec.root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
		sources, _ := filepath.Glob(filepath.Join(spec.root, name, "*.go"))
		if len(sources) > 0 ||
			slices.Contains([]string{".go", ".s", ".h", ".c"}, filepath.Ext(name)) {
			return spec.Name + " lacks generated files that git ignores, such as " + name + "; " + PrepareAdvice
		}
	}
	return ""
}

// PrepareAdvice follows any word of a revision's generated files.
const PrepareAdvice = "--prepare 'go generate ./...' or the like makes them in its checkout"
