package results

import (
	"slices"
	"strings"
)

// Reach is what a build's change against the baseline was seen to reach.
// A case that it does not reach in any build has the outcome [Untouched] in all of them.
type Reach struct {
	// Touched has the cases that run on both sides and were left to be compared.
	Touched []Touch `json:"touched,omitempty"`
	// Unentered lists the changed functions that no selected case enters, so the change has not been measured there.
	// It is empty if that is not known.
	Unentered []string `json:"unentered,omitempty"`
}

// Touch says why a case is compared.
type Touch struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	Procs   int    `json:"procs,omitempty"`
	// Enters lists the changed functions that its process enters, set-up included, in the order that it met them.
	// They are named as in the source, after the last element of their package's path. More is set if there may be others.
	Enters []string `json:"enters,omitempty"`
	More   bool     `json:"more,omitempty"`
	// Why is set if something else touches it. Detail then says what, as the end of a sentence that begins "because".
	Why    TouchKind `json:"why,omitempty"`
	Detail string    `json:"detail,omitempty"`
}

// TouchKind is a way to be touched other than by entering a changed function.
type TouchKind string

// The kinds of touch.
const (
	// BySettings is another toolchain, flag or environment.
	BySettings TouchKind = "settings"
	// ByStartUp is another set or order of init functions.
	ByStartUp TouchKind = "start-up"
	// ByForeignCode is changed C or another object file.
	ByForeignCode TouchKind = "foreign-code"
	// ByFiles is a case that opens files, some of which have changed.
	ByFiles TouchKind = "files"
	// ByDoubt is a case of which it could not be told.
	ByDoubt TouchKind = "unknown"
)

// TouchOf returns why a case of this build is compared. It is zero if that was not recorded.
func (r Reach) TouchOf(key Key) Touch {
	i := slices.IndexFunc(r.Touched, func(t Touch) bool {
		return t.Package == key.Package && t.Name == key.Name && t.Procs == key.Procs
	})
	if i < 0 {
		return Touch{}
	}
	return r.Touched[i]
}

// LacksTodays reports whether a revision could not be given today's code of a case, though the case is not new.
// It then ran code of its own under that name, or none. Either way a comparison cannot clear the case.
func (b Build) LacksTodays(key Key) bool {
	function, _, _ := strings.Cut(key.Name, "/")
	return slices.Contains(b.OwnBenchmarks[key.Package], function)
}
