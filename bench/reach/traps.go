package reach

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// breakpoints are the instructions that end a Go program with a traceback, by architecture.
var breakpoints = map[string][]byte{"amd64": {0xcc}, "386": {0xcc}, "arm64": {0x00, 0x00, 0x20, 0xd4}}

// traps are functions, by the name that a traceback gives them.
type traps map[string][]symbol

func (t traps) add(function symbol) {
	name := typeArguments.ReplaceAllLiteralString(function.name(), "[...]")
	t[name] = append(t[name], function)
}

// link returns a binary in which some functions are traps. It changes copies of their archives, and not a binary, so
// the linker knows where the functions end up, and signs the result where that is needed.
func (c *Change) link(ctx context.Context, armed traps, scratch string) (string, error) {
	architecture := strings.Fields(c.program.toolchain)[3] // go object linux amd64 ...
	breakpoint := breakpoints[architecture]
	if breakpoint == nil {
		return "", errors.New("there are no traps for " + architecture)
	}
	copies := map[*archive][]byte{}
	for _, functions := range armed {
		for _, f := range functions {
			if len(f.data()) < len(breakpoint) {
				return "", fmt.Errorf("%s is too short for a trap", f.name())
			}
			if copies[f.archive] == nil {
				copies[f.archive] = slices.Clone(f.archive.content)
			}
			f.setTrap(copies[f.archive][f.start:], breakpoint)
		}
	}
	replaced := map[string]string{}
	for a, content := range copies {
		file, err := os.CreateTemp(scratch, "*.a")
		if err != nil {
			return "", err
		}
		defer os.Remove(file.Name())
		_, err = file.Write(content)
		if err := errors.Join(err, file.Close()); err != nil {
			return "", err
		}
		replaced[a.path] = file.Name()
	}
	return c.compiled.Link(ctx, replaced)
}

// setTrap writes a breakpoint over a function's first instruction, in a copy of its object.
func (s symbol) setTrap(object, breakpoint []byte) {
	entry, _ := s.span(dataIndexBlock, dataBlock, 1)
	copy(object[entry:], breakpoint)
	for r := range s.relocations() {
		if r.offset() < len(breakpoint) { // or the linker would write an address into it
			object[r.at+relocationSizeAt] = 0
		}
	}
}

// namesIn names the changed code in some trapped functions: their own, and that of the functions inlined into them.
func (c *Change) namesIn(functions []symbol) (names []string) {
	for _, f := range functions {
		for _, call := range f.inlined() {
			if callee := c.program.resolve(call); callee.object != nil && c.changed[callee.fullName()] {
				names = append(names, sourceName(callee.name()))
			}
		}
	}
	// A benchmark's source is the same on both sides, so it is named only for want of anything better.
	if own := functions[0]; len(names) == 0 || !own.isFrom("_test.go") {
		names = slices.Insert(names, 0, sourceName(own.name()))
	}
	return names
}

var (
	typeArguments = regexp.MustCompile(`\[.*\]`)
	// What the compiler adds to a name: a package's folders, a pointer receiver, and the number of a closure or init.
	decoration   = regexp.MustCompile(`^.*/|\(\*|\)|(\.func\d|\.gowrap\d|\.deferwrap\d|\.\d|-range\d|-fm|#).*$`)
	majorVersion = regexp.MustCompile(`/v\d+\.`)
)

// sourceName turns example.com/json.(*Parser[int]).Parse.func1 into json.Parser.Parse.
func sourceName(symbol string) string {
	name := majorVersion.ReplaceAllString(typeArguments.ReplaceAllString(symbol, ""), ".")
	return results.Unescaped(decoration.ReplaceAllString(name, ""))
}
