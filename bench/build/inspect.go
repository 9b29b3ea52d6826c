package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Source reads a file as the build has it.
func (b *Binary) Source(path string) ([]byte, error) { return os.ReadFile(b.sources.resolve(path)) }

// Decision is something that the compiler decided at a line.
type Decision struct {
	File          string
	Line          int
	Code, Message string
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
	if _, err := b.link(ctx, binary, "", flags...); err != nil {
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
		d := Decision{filepath.ToSlash(file), entry.Range.Start.Line, entry.Code, entry.Message}
		// What happens in an inlined function is logged at its call. A profile has it at the innermost line.
		for _, related := range entry.RelatedInformation {
			address, err := url.Parse(related.Location.URI)
			if err != nil || related.Message != "inlineLoc" {
				break
			}
			decisions = append(decisions, d)
			d.File, d.Line = address.Path, related.Location.Range.Start.Line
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
