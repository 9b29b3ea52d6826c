package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/results"
)

// Compiled is a test binary before it is linked: its packages' archives, and the go command's call of the linker.
// Linking it again reads no source, so a file that is saved meanwhile changes nothing. That may be done concurrently.
type Compiled struct {
	// Archives are the paths of the packages' archives, by import path.
	Archives map[string]string
	// Flags are the linker's, without those that name a file or this very build.
	Flags []string

	builder *Builder
	spec    *Spec
	// config is the linker's -importcfg, and main the archive of the main package that go test generates.
	config, main string
}

// goTest has the go command build a test binary, and returns its path and what the go command said.
func (b *Builder) goTest(ctx context.Context, spec *Spec, p Package, files overlay, extra ...string) (
	path, said string, err error,
) {
	flags, err := b.flags(spec, files)
	if err != nil {
		return "", "", err
	}
	if b.Comparable {
		// With an empty build ID, a binary lacks the LC_UUID that macOS wants.
		own := lastValue(slices.Concat(spec.goflags, flags), "ldflags")
		flags = append(flags, "-ldflags="+own+" -s -w -buildid=puzzlebench")
	}
	path = b.newPath(".exe")
	args := slices.Concat([]string{"test", "-c", "-vet=off", "-o", path}, flags, extra, []string{p.ImportPath})
	_, said, err = b.goCommand(spec, p.From).output(ctx, "go", args...)
	return path, said, err
}

// compileAndLink builds a test binary, and keeps what it was linked from.
func (b *Builder) compileAndLink(ctx context.Context, binary *Binary, files overlay) (string, error) {
	path, trace, err := b.goTest(ctx, binary.spec, binary.pkg, files, "-x", "-work")
	if err != nil { // the trace buries the compiler's words
		_, _, plain := b.goTest(ctx, binary.spec, binary.pkg, files)
		return "", cmp.Or(plain, err)
	}
	compiled := &Compiled{builder: b, spec: binary.spec}
	binary.compiled[path] = compiled
	return path, compiled.readTrace(trace)
}

var (
	workFolder = regexp.MustCompile(`(?m)^WORK=(.*?)\r?$`)
	linkerCall = regexp.MustCompile(`(?m)link(?:\.exe)?"? -o (?:".*?"|\S+) -importcfg (.*)$`)
	// The go command quotes a word as a Go string, if it must.
	quotedWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
)

func unquoted(word string) string {
	if plain, err := strconv.Unquote(word); err == nil && word[0] == '"' {
		return plain
	}
	return word
}

// readTrace finds the call of the linker in what go test -x -work printed.
func (c *Compiled) readTrace(trace string) error {
	work, call := workFolder.FindStringSubmatch(trace), linkerCall.FindStringSubmatch(trace)
	if work == nil || call == nil {
		return errors.New("go test -x did not show how it links")
	}
	words := quotedWord.FindAllString(call[1], -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(unquoted(word), "$WORK", work[1])
	}
	isBuildID := func(flag string) bool { return strings.HasPrefix(flag, "-buildid=") }
	c.main, c.Flags = words[len(words)-1], slices.DeleteFunc(words[1:len(words)-1], isBuildID)
	config, err := os.ReadFile(words[0])
	c.config, c.Archives = string(config), map[string]string{}
	for line := range strings.Lines(c.config) {
		if entry, found := strings.CutPrefix(line, "packagefile "); found {
			importPath, archive, _ := strings.Cut(strings.TrimSpace(entry), "=")
			c.Archives[importPath] = archive
		}
	}
	return err
}

// Link returns a new binary without symbols. Replaced maps the paths of some archives to others that stand in for them.
func (c *Compiled) Link(ctx context.Context, replaced map[string]string, flags ...string) (string, error) {
	config := c.config
	for archive, replacement := range replaced {
		config = strings.ReplaceAll(config, "="+archive+"\n", "="+replacement+"\n")
	}
	path, configPath := c.builder.newPath(".exe"), c.builder.newPath(".cfg")
	if err := os.WriteFile(configPath, []byte(config), 0o666); err != nil {
		return "", err
	}
	defer os.Remove(configPath)
	args := slices.Concat([]string{"tool", "link", "-o", path, "-importcfg", configPath}, c.Flags, flags,
		[]string{"-s", "-w", "-buildid=puzzlebench", cmp.Or(replaced[c.main], c.main)})
	// No go.mod has a say any longer in which toolchain this is.
	linker := command{c.builder.Scratch, append(slices.Clone(c.spec.env), "GOTOOLCHAIN=local", "GOWORK=off")}
	_, err := linker.run(ctx, filepath.Join(c.spec.goroot, "bin", "go"), args...)
	return path, err
}

// WithoutMirror takes the name of this build's folder out of part of an archive.
func (c *Compiled) WithoutMirror(content []byte) []byte {
	return c.builder.withoutMirror(c.spec, content)
}

// Relink links a binary again with its functions in another order.
//
// The linker starts a function on a 32-byte boundary, which gives a loop two places in a
// cache line, and one can be far slower than the other. An aligned layout takes that luck
// out for code that did not change. It freezes the luck of code that did, so some layouts are left loose.
func (c *Compiled) Relink(ctx context.Context, layout, seed int) (string, error) {
	flags := []string{fmt.Sprint("-randlayout=", seed)}
	if results.IsAligned(layout) && version.Compare(c.spec.GoVersion, "go1.25") >= 0 {
		flags = append(flags, "-funcalign=64")
	}
	return c.Link(ctx, nil, flags...)
}

// CanRelink reports whether a binary's linker can shuffle functions.
func (b *Binary) CanRelink() bool {
	return !version.IsValid(b.GoVersion) || version.Compare(b.GoVersion, "go1.23") >= 0
}

// Compiled returns what Path or Unchanged was linked from.
func (b *Binary) Compiled(path string) *Compiled { return b.compiled[path] }
