package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// linkSurroundings gives a mirror what a folder's build needs beside the repository's own files: a go.work that
// git does not hold, and the modules outside that it or a replace line names.
func (s *Spec) linkSurroundings(ctx context.Context, dir string) error {
	if s.mirror == "" || !isInside(dir, s.root) {
		return nil
	}
	text, err := command{dir, s.env}.run(ctx, "go", "env", "GOWORK")
	if err != nil {
		return err
	}
	workspace := ""
	if today := strings.TrimSpace(string(text)); filepath.IsAbs(today) {
		if err := s.bringWorkspace(ctx, today); err != nil {
			return err
		}
		workspace = s.mirrored(today)
	} else if today == "" {
		workspace = s.nearest(s.at(dir), "go.work")
	}
	if !exists(workspace) {
		workspace = "off" // or go would look on above the mirror
	}
	if s.workspaces == nil {
		s.workspaces = map[string]string{}
	}
	s.workspaces[s.at(dir)] = workspace
	for _, file := range []string{workspace, s.nearest(s.at(dir), "go.mod")} {
		if err := s.follow(file, true); err != nil {
			return err
		}
	}
	return nil
}

// nearest returns the file of that name in a folder of the mirror or above it, or "".
func (s *Spec) nearest(dir, name string) string {
	for ; isInside(dir, s.mirror); dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	return ""
}

// bringWorkspace copies a go.work that is the user's own setting, and no part of the repository's history.
func (s *Spec) bringWorkspace(ctx context.Context, path string) error {
	if tracked, _ := git(ctx, s.root, "ls-files", "--", path); tracked != "" || exists(s.mirrored(path)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(s.mirrored(path)), 0o777); err != nil {
		return err
	}
	for _, path := range []string{path, path + ".sum"} {
		if text, err := os.ReadFile(path); err == nil {
			if err := os.WriteFile(s.mirrored(path), text, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

// follow links in the folders outside the repository that a go.work or go.mod of the mirror names.
// An absolute path into the repository would lead to today's files, so it is turned to the mirror.
func (s *Spec) follow(file string, withModules bool) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil //nolint:nilerr // there is none
	}
	resolved, _ := filepath.EvalSymlinks(file) // behind a link it is the user's own file
	for path, isUsed := range localPaths(file, text) {
		target := filepath.Join(filepath.Dir(file), path)
		if filepath.IsAbs(path) {
			target = path
			if linked, err := filepath.EvalSymlinks(path); err == nil {
				target = linked
			}
		}
		original := s.unmirrored(target)
		switch {
		case filepath.IsAbs(path) && isInside(target, s.root) && isInside(resolved, s.mirror):
			target = s.mirrored(target)
			text = withPathReplaced(text, path, target)
			err = os.WriteFile(file, text, 0o666)
		case filepath.IsAbs(path), isInside(original, s.root):
		case !exists(target) && exists(original):
			err = linkOrCopy(original, target)
		}
		if err == nil && isUsed && withModules {
			err = s.follow(filepath.Join(target, "go.mod"), false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withPathReplaced changes a path wherever it is a whole word of a go.mod or a go.work, quoted or not.
func withPathReplaced(text []byte, path, replacement string) []byte {
	return quotedWord.ReplaceAllFunc(text, func(word []byte) []byte {
		if filepath.FromSlash(unquoted(string(word))) == path {
			return []byte(modfile.AutoQuote(replacement))
		}
		return word
	})
}

// checkApart refuses a revision that would be built from modules of the working tree, and so be compared with itself.
func (b *Builder) checkApart(ctx context.Context, spec *Spec, p Package) error {
	const folders = "-f={{with .Module}}{{if or .Main (and .Replace (not .Replace.Version))}}{{.Dir}}{{end}}{{end}}"
	flags, _ := b.flags(spec, nil) // with no overlay it cannot fail
	args := slices.Concat([]string{"list", "-deps", "-test", "-e", folders}, flags, []string{p.ImportPath})
	listing, _ := b.goCommand(spec, p.From).run(ctx, "go", args...) // building will say what is wrong
	for line := range strings.Lines(string(listing)) {
		folder, err := filepath.EvalSymlinks(strings.TrimSpace(line))
		if err == nil && isInside(folder, spec.root) && !isInside(folder, spec.mirror) {
			return fmt.Errorf("a go.work or go.mod leads it back to the working tree's %s; name that by a path "+
				"within the repository", filepath.Base(folder))
		}
	}
	return nil
}

// localPaths returns the folders that a file names, and whether each is used by a workspace.
// What does not parse is left to the go command.
func localPaths(file string, text []byte) map[string]bool {
	paths := map[string]bool{}
	var replacements []*modfile.Replace
	if work, err := modfile.ParseWork(file, text, nil); err == nil {
		for _, use := range work.Use {
			paths[filepath.FromSlash(use.Path)] = true
		}
		replacements = work.Replace
	} else if module, err := modfile.Parse(file, text, nil); err == nil {
		replacements = module.Replace
	}
	for _, r := range replacements {
		if path := filepath.FromSlash(r.New.Path); r.New.Version == "" && !paths[path] {
			paths[path] = false
		}
	}
	return paths
}

func linkOrCopy(original, target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	if os.Symlink(original, target) == nil {
		return nil
	}
	return os.CopyFS(target, os.DirFS(original))
}
