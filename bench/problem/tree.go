package problem

import (
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// ReadTree returns the problem in one folder of a tree, which also holds any file that its variants show.
// It needs no Go toolchain, and takes the files that a plain build for this system would.
func ReadTree(tree fs.FS, folder string) (*Declared, error) {
	system := build.Default
	system.JoinPath = path.Join
	system.OpenFile = func(name string) (io.ReadCloser, error) { return tree.Open(name) }
	var own, others []File
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		if path.Dir(name) != folder || path.Ext(name) != ".go" {
			others = append(others, File{name, text})
		} else if built, _ := system.MatchFile(folder, entry.Name()); built { // the compiler will say what is wrong
			own = append(own, File{name, text})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(own) > 0 {
		if d, err := Read(slices.Concat(own, others)); d != nil || err != nil {
			return d, err
		}
	}
	return nil, fmt.Errorf("%s has no %svariant", folder, prefix)
}

// Listed returns the variants in the order of a report, and then the counter-examples.
func (d *Declared) Listed() (listed []*Variant) {
	for _, timed := range d.Describe().Variants {
		if v, builder := d.VariantAt(results.Place{Variant: timed.Name}); !builder {
			listed = append(listed, v)
		}
	}
	return append(listed, slices.DeleteFunc(slices.Clone(d.Variants), func(v *Variant) bool { return !v.Wrong })...)
}
