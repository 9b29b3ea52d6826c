package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Source reads a file as the build has it.
func (b *Binary) Source(path string) ([]byte, error) { return os.ReadFile(b.sources.resolve(path)) }

// Locator returns a function that undoes what -trimpath does to the path of one of a binary's source files.
func (b *Builder) Locator(ctx context.Context, binary *Binary) func(name string) string {
	folders := sync.OnceValue(func() map[string]string {
		flags, _ := b.flags(binary.spec, nil) // with no overlay it cannot fail
		args := slices.Concat([]string{"list", "-deps", "-test", "-e", "-f={{.ImportPath}}\t{{.Dir}}"}, flags)
		listing, _ := b.goCommand(binary.spec, binary.pkg.From).run(ctx, "go", append(args, binary.pkg.ImportPath)...)
		all := map[string]string{} // a file that is not found is shown without its text
		for line := range strings.Lines(string(listing)) {
			importPath, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
			all[importPath] = dir
		}
		return all
	})
	return func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		if dir := folders()[moduleVersion.ReplaceAllString(path.Dir(name), "")]; dir != "" {
			return filepath.Join(dir, path.Base(name))
		}
		return name
	}
}

var moduleVersion = regexp.MustCompile(`@[^/]*`)

// Decision is something that the compiler decided.
type Decision struct {
	// Places leads from a function that was compiled, through the calls inlined into it, to where it was decided.
	Places        []Place
	Code, Message string
}

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Decisions compiles some of a binary's packages again, and returns what the compiler says of them.
func (b *Builder) Decisions(ctx context.Context, binary *Binary, packages []string) ([]Decision, error) {
	dir := b.newPath("")
	own := lastValue(slices.Concat(binary.spec.goflags, binary.spec.flags), "gcflags")
	if !strings.HasPrefix(own, "-") {
		_, own, _ = strings.Cut(own, "=")
	}
	var flags []string
	for _, pkg := range packages {
		flags = append(flags, fmt.Sprintf("-gcflags=%s=%s '-json=0,%s'", pkg, own, dir))
	}
	if _, _, err := b.goTest(ctx, binary.spec, binary.pkg, binary.overlay, flags...); err != nil {
		return nil, err
	}
	logs, _ := filepath.Glob(filepath.Join(dir, "*", "*.json")) // the pattern is valid
	var decisions []Decision
	for _, log := range logs {
		text, err := os.ReadFile(log)
		if err != nil {
			return nil, err
		}
		decisions = append(decisions, parseDecisions(text)...)
	}
	return decisions, nil
}

// parseDecisions reads one source file's log: a header, and then diagnostics as the language server protocol has them.
func parseDecisions(log []byte) (decisions []Decision) {
	type span struct{ Start struct{ Line int } }
	var file string
	for decoder := json.NewDecoder(bytes.NewReader(log)); ; {
		var entry struct {
			File, Code, Message string
			Range               span
			RelatedInformation  []struct {
				Message  string
				Location struct {
					URI   string
					Range span
				}
			}
		}
		if decoder.Decode(&entry) != nil {
			return decisions
		}
		file = cmp.Or(entry.File, file)
		d := Decision{
			Places:  []Place{{filepath.ToSlash(file), entry.Range.Start.Line}},
			Code:    entry.Code,
			Message: entry.Message,
		}
		for _, related := range entry.RelatedInformation {
			address, err := url.Parse(related.Location.URI)
			if err != nil || related.Message != "inlineLoc" {
				break
			}
			d.Places = append(d.Places, Place{address.Path, related.Location.Range.Start.Line})
		}
		decisions = append(decisions, d)
	}
}

// Assembly disassembles some functions of a binary, and returns each one's text by its name.
func Assembly(ctx context.Context, binary string, functions []string) (map[string]string, error) {
	var patterns []string
	for _, function := range functions {
		patterns = append(patterns, regexp.QuoteMeta(function))
	}
	text, err := command{}.run(ctx, "go", "tool", "objdump", "-s", "^("+strings.Join(patterns, "|")+`)(\.abi0)?$`,
		binary)
	listings := map[string]string{}
	for listing := range strings.SplitSeq("\n"+string(text), "\nTEXT ") {
		header, body, _ := strings.Cut(listing, "\n")
		if name, _, found := strings.Cut(header, "(SB)"); found {
			listings[strings.TrimSuffix(name, ".abi0")] = body
		}
	}
	return listings, err
}
