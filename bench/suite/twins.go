package suite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
)

// twin says that a package in one build cannot be told from an earlier build's.
type twin struct {
	like *built
	// unlinked are the functions that have changed, and that neither binary holds.
	unlinked []string
}

func (a *Assembly) findTwin(ctx context.Context, b *built) error {
	for _, other := range a.built {
		if other.twin != nil || other.binary.Identity != b.binary.Identity {
			continue
		}
		change, err := compare(ctx, other, b)
		if err != nil {
			return err
		}
		if !change.ChangesFiles() {
			b.twin = &twin{other, change.Functions()}
			break
		}
	}
	return nil
}

// deleted names a revision's benchmark functions that today's lack. They run on neither side.
func (b *built) deleted() []string {
	return slices.DeleteFunc(build.Functions(b.pkg), func(function string) bool {
		key := results.Key{Package: b.source.Package, Name: function}
		return b.spec.Commit == "" || b.binary.Has(function) || b.spec.LacksTodays(key)
	})
}

// isUnchanged reports whether every build has a package just as the baseline does.
func (a *Assembly) isUnchanged(pkg string) bool {
	return !slices.ContainsFunc(a.Specs[1:], func(spec *build.Spec) bool {
		b := a.builtIn(spec, pkg)
		return !spec.Broken && (b == nil || b.twin == nil || b.twin.like.spec != a.Specs[0])
	})
}

// isIdentical reports whether there are several builds, and none changes anything.
func (a *Assembly) isIdentical() bool {
	return len(a.Specs) > 1 && !slices.ContainsFunc(a.built, func(b *built) bool {
		return !a.isUnchanged(b.source.Package) || len(b.deleted()) > 0
	})
}

// identify names the run by all its binaries, and lets one of each pair of twins be measured for both.
// A package that no build changes stays in all of them, so that each lists its cases as untouched.
func (a *Assembly) identify() {
	hash := sha256.New()
	var kept []*built
	for _, b := range a.built {
		hash.Write([]byte(b.binary.Fingerprint))
		a.Run.GoVersion = cmp.Or(a.Run.GoVersion, b.binary.GoVersion)
		if b.twin != nil && !a.isUnchanged(b.source.Package) {
			b.spec.SameAs = with(b.spec.SameAs, b.source.Package, b.twin.like.spec.Name)
		} else {
			kept = append(kept, b)
		}
	}
	a.built, a.Run.Binary = kept, hex.EncodeToString(hash.Sum(nil))
	for _, spec := range a.Specs {
		a.Run.Builds = append(a.Run.Builds, spec.Build)
	}
	if a.isIdentical() {
		a.Warnings = append(a.Warnings,
			"all builds have identical binaries and settings, so there is nothing to measure")
	}
}
