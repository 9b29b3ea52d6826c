package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

const mostCommits = 50

// revisionsOf returns the revisions that one --against names, the oldest first.
func revisionsOf(ctx context.Context, dir, typed string) ([]*Spec, error) {
	root, err := git(ctx, dir, "rev-parse", "--show-toplevel")
	if complaint, complained := errors.AsType[*commandError](err); complained {
		return nil, fmt.Errorf(
			"--against needs a git repository, and of %s git says: %s", filepath.Base(dir), complaint.said,
		)
	} else if err != nil {
		return nil, err
	}
	from, to, hasEnds := strings.Cut(typed, "..")
	if !hasEnds {
		spec, err := oneRevision(ctx, root, typed)
		return []*Spec{spec}, err
	}
	to, fromMergeBase := strings.CutPrefix(to, ".")
	first, err := revision(ctx, root, cmp.Or(from, "HEAD"))
	if err != nil {
		return nil, err
	}
	last, err := revision(ctx, root, cmp.Or(to, "HEAD"))
	if err != nil {
		return nil, err
	}
	if !fromMergeBase {
		return commitsBetween(ctx, first, last)
	}
	if !first.goBackTo(ctx, last.Commit) {
		return nil, fmt.Errorf("--against %q: the two have no merge base; in a shallow clone, %s", typed, unshallow)
	}
	if head, _ := git(ctx, root, "rev-parse", "HEAD"); head == last.Commit { // the working tree stands for it
		return []*Spec{first}, nil
	}
	return []*Spec{first, last}, nil
}

const unshallow = "git fetch --unshallow may bring it"

// oneRevision takes a tag or a hash as it is. What a branch has gained since this one left it is no part of the change.
func oneRevision(ctx context.Context, root, typed string) (*Spec, error) {
	spec, err := revision(ctx, root, typed)
	if err == nil && spec.isBranch && !spec.goBackTo(ctx, "HEAD") {
		spec.Warning = fmt.Sprintf("%s has no merge base with HEAD here, so it is taken as it is, with whatever it "+
			"has gained meanwhile; in a shallow clone, %s", spec.Name, unshallow)
	}
	return spec, err
}

// goBackTo moves a revision to its merge base with another, and reports whether they have one.
func (s *Spec) goBackTo(ctx context.Context, other string) bool {
	commit, _ := git(ctx, s.root, "merge-base", s.Commit, other)
	base, err := revision(ctx, s.root, commit)
	if err == nil && base.Commit != s.Commit {
		s.Tip, s.Commit, s.Subject = s.Commit, base.Commit, base.Subject
	}
	return err == nil
}

// commitsBetween returns each commit of a range, after the parent of the first.
func commitsBetween(ctx context.Context, first, last *Spec) ([]*Spec, error) {
	listing, err := git(ctx, first.root, "rev-list", "--reverse", "--first-parent", "--abbrev-commit",
		first.Commit+".."+last.Commit)
	commits := strings.Fields(listing)
	if err != nil || len(commits) == 0 || len(commits) > mostCommits {
		return nil, cmp.Or(
			err,
			fmt.Errorf("--against %s..%s has %d commits; a range must have 1 to %d, and name the older end first",
				first.Name, last.Name, len(commits), mostCommits),
		)
	}
	short, _ := git(ctx, first.root, "rev-parse", "--short", "--verify", "--quiet", commits[0]+"^")
	// A repository's first commit has none.
	if parent, err := revision(ctx, first.root, short); err == nil && parent.Commit != first.Commit {
		first = parent
	}
	specs := []*Spec{first}
	for _, commit := range commits {
		spec, err := revision(ctx, first.root, commit)
		if err != nil {
			return nil, err
		}
		spec.InRange, specs = true, append(specs, spec)
	}
	return specs, nil
}

var hash = regexp.MustCompile(`^[0-9a-f]+$`)

func revision(ctx context.Context, root, name string) (*Spec, error) {
	var commit string
	if !strings.HasPrefix(name, "-") && results.Printable(name) == name {
		commit, _ = git(ctx, root, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	}
	if !hash.MatchString(commit) {
		advice := "name a branch, a tag or a commit, or a range as A..B"
		if shallow, _ := git(ctx, root, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			advice = "this clone is shallow, and " + unshallow
		}
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("--against: there is no revision %.100q; %s", name, advice))
	}
	subject, err := git(ctx, root, "log", "-1", "--no-show-signature", "--format=%s", commit, "--")
	spec := &Spec{root: filepath.FromSlash(root)}
	spec.Name, spec.Commit, spec.Subject = strings.Join(strings.Fields(name), " "), commit, results.Printable(subject)
	reference, _ := git(ctx, root, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", name)
	spec.isBranch = strings.HasPrefix(reference, "refs/heads/") || strings.HasPrefix(reference, "refs/remotes/")
	if name == "FETCH_HEAD" {
		spec.nameAsFetched(ctx)
	}
	return spec, err
}

// fetched matches the first line of FETCH_HEAD, which says what was asked for unless that was the remote's HEAD.
var fetched = regexp.MustCompile(`^[0-9a-f]+\t[^\t]*\t(?:(branch |tag )?'([^']+)' of )?`)

// nameAsFetched names FETCH_HEAD as a person would.
func (s *Spec) nameAsFetched(ctx context.Context) {
	gitDir, _ := git(ctx, s.root, "rev-parse", "--absolute-git-dir")
	text, _ := os.ReadFile(filepath.Join(gitDir, "FETCH_HEAD")) // the hash will do
	s.Name = fmt.Sprintf("%.12s", s.Commit)
	match := fetched.FindStringSubmatch(string(text))
	if match == nil {
		return
	}
	kind, asked := match[1], match[2]
	s.isBranch = kind != "tag " && !strings.HasPrefix(s.Commit, cmp.Or(asked, "HEAD"))
	remote, _ := git(ctx, s.root, "for-each-ref", "--count=1", "--format=%(refname:short)", "--points-at="+s.Commit,
		"refs/remotes/*/"+cmp.Or(asked, "*"))
	s.Name = results.Printable(cmp.Or(remote, asked, s.Name))
}

// ChangedFile is a file that differs between two builds, by its name in the repository.
type ChangedFile struct {
	Name      string
	Untracked bool
}

// ChangedFiles returns the files that differ between two builds, and perhaps a few that do not.
func ChangedFiles(ctx context.Context, old, now *Spec) (files []ChangedFile, err error) {
	if old.Commit == now.Commit {
		return nil, nil
	}
	// One git diff would do, but it refreshes the user's index.
	listing, err := git(ctx, old.root, "diff-tree", "-r", "-z", "--name-only",
		cmp.Or(old.Commit, "HEAD"), cmp.Or(now.Commit, "HEAD"))
	for name := range strings.SplitSeq(listing, "\x00") {
		files = append(files, ChangedFile{Name: name})
	}
	if err == nil && (old.Commit == "" || now.Commit == "") {
		listing, err = git(ctx, old.root, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
		for entry := range strings.SplitSeq(listing, "\x00") {
			const state = len("?? ")
			files = append(files, ChangedFile{entry[min(state, len(entry)):], strings.HasPrefix(entry, "??")})
		}
	}
	return slices.DeleteFunc(files, func(f ChangedFile) bool { return f.Name == "" }), err
}
