// Package owned writes a command's files without losing anybody's work.
//
// A file is replaced only for the [Owner] that it was written for, and only while it is as it
// was written. Pages and pictures say both themselves, in a mark. Formats that have no place
// for one are listed, with their fingerprints, in a record beside them. Nothing goes by its looks.
//
// A command asks [Folder.Check] before it does any work, and then calls [Folder.Write].
package owned

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"puzzlebench/bench/results/store"
)

// Folder is where one owner's files go. Their names are relative to Dir.
type Folder struct {
	Owner Owner
	Dir   string
	// Force replaces any file but the Inputs.
	Force  bool
	Inputs []string
	// Bare names the files that get no mark although they could, since they are for pasting.
	Bare []string
}

// State is how a file stands to an owner.
type State int

// The states.
const (
	Absent State = iota
	// Intact files were written for the owner, and Edited ones were too, but no longer match their marks.
	Intact
	Edited
	// OfAnother files were written for another owner, and Foreign ones show no sign of this program.
	OfAnother
	Foreign
)

// StateOf looks at the file of that name.
func (f *Folder) StateOf(name string) State {
	path := filepath.Join(f.Dir, name)
	info, err := os.Lstat(path)
	if err != nil {
		return Absent
	}
	if !info.Mode().IsRegular() {
		return Foreign
	}
	content, _ := os.ReadFile(path) // what cannot be read is foreign
	signed := bytes.Contains(content, []byte(f.Owner.signature(path)))
	switch {
	case signed && f.Owner.isIntact(path, content):
		return Intact
	case signed:
		return Edited
	case slices.Contains(readRecord(filepath.Dir(path)), f.Owner.entryOf(path, content)):
		return Intact
	case bytes.Contains(content, []byte(markOpening)):
		return OfAnother
	default:
		return Foreign
	}
}

var refusals = map[State]string{
	Edited:    "it may have been edited since puzzlebench wrote it",
	OfAnother: "puzzlebench wrote it for something else",
	Foreign:   "nothing shows that puzzlebench wrote it as it stands",
}

// Check refuses if writing these files would lose something.
func (f *Folder) Check(names ...string) error {
	for _, name := range names {
		path := filepath.Join(f.Dir, name)
		if err := f.checkNotInput(path); err != nil {
			return err
		}
		if why, refused := refusals[f.StateOf(name)]; refused && !f.Force {
			return fmt.Errorf("%s is there already, and %s; choose another --out, or replace it with --force",
				path, why)
		}
	}
	return nil
}

func (f *Folder) checkNotInput(path string) error {
	target, missing := os.Stat(path)
	for _, input := range f.Inputs {
		if source, err := os.Stat(input); missing == nil && err == nil && os.SameFile(source, target) {
			return fmt.Errorf("the output would replace its input, %s; choose another --out", input)
		}
	}
	return nil
}

// Write writes all of some files or, if one is refused, none.
func (f *Folder) Write(files map[string][]byte) error {
	names := slices.Sorted(maps.Keys(files))
	if err := f.Check(names...); err != nil {
		return err
	}
	unmarked := maps.Clone(files)
	maps.DeleteFunc(unmarked, func(name string, _ []byte) bool {
		return f.Owner.mark(name, nil) != nil && !slices.Contains(f.Bare, name)
	})
	if len(unmarked) > 0 {
		if err := Put(filepath.Join(f.Dir, recordName), f.Owner.recordWith(f.Dir, unmarked)); err != nil {
			return err
		}
	}
	for _, name := range names {
		content, recorded := unmarked[name]
		if !recorded {
			content = f.Owner.marked(name, files[name])
		}
		if err := Put(filepath.Join(f.Dir, name), content); err != nil {
			return err
		}
	}
	return nil
}

// Sweep removes from a subfolder what was written for the owner and is not among the current names,
// since it would pass for current. An edited file goes only by force.
func (f *Folder) Sweep(dir string, current []string) error {
	entries, _ := os.ReadDir(filepath.Join(f.Dir, dir)) // there may be none
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if slices.Contains(current, name) {
			continue
		}
		if state := f.StateOf(name); state == Intact || state == Edited && f.Force {
			if err := os.Remove(filepath.Join(f.Dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Put writes a file that is to be the user's own, with no check and no mark.
func Put(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write to %s: %w", filepath.Dir(path), err)
	}
	return store.ReplaceFile(path, content)
}
