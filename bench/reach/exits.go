package reach

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/build"
)

// forOthers matches the files that are there for the compiler, for other tools, or for people.
var forOthers = regexp.MustCompile(`(^|/)(\..*|go\.(mod|sum|work|work\.sum)|modules\.txt|Makefile|Dockerfile|` +
	`(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG)[^/]*|[^/]*\.(go|s|c|h|md))$`)

// mayRead reports whether a changed file is one that the program may read when it opens files.
// One that git does not know is most likely some program's output, such as ours.
func (p *program) mayRead(file build.ChangedFile) bool {
	return isFixture(file.Name) ||
		!file.Untracked && !forOthers.MatchString(file.Name) ||
		p.mentions(path.Base(file.Name)) ||
		path.Ext(file.Name) != "" && p.mentions("*"+path.Ext(file.Name))
}

func isFixture(name string) bool { return slices.Contains(strings.Split(name, "/"), "testdata") }

// mentions reports whether a string outside the standard library holds a word.
func (p *program) mentions(word string) bool { return bytes.Contains(p.strings(), []byte(word)) }

func (p *program) allStrings() (all []byte) {
	for _, definitions := range p.defined {
		if s := definitions[0]; !s.isStandard() && strings.HasPrefix(s.name(), "go:string.") {
			all = append(append(all, s.data()...), 0)
		}
	}
	return all
}

// A process that opens a file or starts another passes through one of these functions, which are never inlined.
var (
	opensFiles = regexp.MustCompile(`^(os\.(OpenFile|OpenRoot|openDir)|syscall\.(Open|openat)|` +
		`golang\.org/x/sys/unix\.(Open|openat)|.*\._C2?func_.*)$`)
	startsProcesses = regexp.MustCompile(`^(os\.startProcess|syscall\.(forkExec|Exec))$`)
)

// findExits returns the traps on the ways out of the process that matter.
func (c *Change) findExits() traps {
	exits := traps{}
	c.program.each(func(string) bool { return true }, func(s symbol) {
		if s.isFunction() &&
			(startsProcesses.MatchString(s.name()) || c.ChangesFiles() && opensFiles.MatchString(s.name())) {
			exits.add(s)
		}
	})
	return exits
}
