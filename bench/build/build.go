// Package build turns a revision and settings into test binaries, and says which of them are the same.
//
// Nothing in the user's folder is ever written. Git checks a revision out into a scratch folder, and the
// revision is built there. The driver, the loops' pauses and today's benchmarks are Go files that reach
// the compiler through go build's -overlay.
package build

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"puzzlebench/bench/problem"
)

// Builder builds into a scratch folder.
type Builder struct {
	Scratch string
	Tags    string
	// Prepare is a shell command to run in each revision before it is built.
	Prepare string
	// Comparable fixes the build ID and leaves the symbols out, so that the same code gives the same bytes and links quickly.
	Comparable bool

	files atomic.Int64
}

// Binary is one package's test binary in one build.
type Binary struct {
	// Path has the driver, if the package has a use for it. Unchanged is what go test builds, and may be the same file.
	// It is empty if the package has no benchmark functions.
	Path, Unchanged string
	Dir             string
	Env             []string
	GoVersion       string
	// Identity is equal for two binaries only if their bytes and their run-time settings are.
	Identity string
	// Fingerprint is the same without the settings that may be secret.
	Fingerprint string
	// Problem is what its directives declare, or nil.
	Problem *problem.Declared
	// DriverError is why the binary lacks the driver, if it should have had it.
	DriverError error

	spec *Spec
	pkg  Package
	// overlay is sources, and the driver.
	sources, overlay overlay
	functions        []string
	compiled         map[string]*Compiled
}

// overlay maps a file's path to the file that stands in for it, or to "" if it is to be absent.
type overlay map[string]string

func (o overlay) resolve(path string) string {
	if replacement, replaced := o[path]; replaced {
		return replacement
	}
	return path
}

func (b *Builder) newPath(suffix string) string {
	return filepath.Join(b.Scratch, fmt.Sprint(b.files.Add(1), suffix))
}

func (b *Builder) goCommand(spec *Spec, dir string) command {
	env := append(slices.Clone(spec.env), "GOTMPDIR="+b.Scratch)
	if workspace := spec.workspaces[dir]; workspace != "" {
		env = append(env, "GOWORK="+workspace)
	}
	return command{dir, env}
}

// flags are a build's flags for the go command.
func (b *Builder) flags(spec *Spec, files overlay) ([]string, error) {
	flags := slices.Clone(spec.flags)
	// An empty -tags would override those in GOFLAGS.
	if tags := strings.Trim(b.Tags+","+lastValue(flags, "tags"), ","); tags != "" {
		flags = append(flags, "-tags="+tags)
	}
	if len(files) == 0 {
		return flags, nil
	}
	path := b.newPath(".json")
	text, _ := json.Marshal(struct{ Replace overlay }{files}) // strings always encode
	return append(flags, "-overlay="+path), os.WriteFile(path, text, 0o666)
}

func lastValue(flags []string, name string) (value string) {
	for _, flag := range flags {
		if rest, found := strings.CutPrefix(strings.TrimLeft(flag, "-"), name+"="); found {
			value = rest
		}
	}
	return value
}

// Build compiles a package's test binary. For a revision, today is the same package in the working tree,
// if it is there, and the binary is nil if the revision has nothing to run.
// A build error is returned as the compiler wrote it.
func (b *Builder) Build(ctx context.Context, spec *Spec, p Package, today *Package) (*Binary, error) {
	if err := b.learnToolchain(ctx, spec, p.From); err != nil {
		return nil, err
	}
	if spec.Commit == "" || today == nil {
		binary, err := b.compile(ctx, spec, p, overlay{})
		if err == nil && spec.Commit != "" {
			binary.Dir = p.Dir // the working tree may lack its folder
		}
		return binary, err
	}
	return b.buildRevision(ctx, spec, p, *today)
}

func (b *Builder) compile(ctx context.Context, spec *Spec, p Package, files overlay) (*Binary, error) {
	binary := &Binary{
		Dir: spec.unmirrored(p.Dir), GoVersion: spec.GoVersion,
		spec: spec, pkg: p, sources: files, compiled: map[string]*Compiled{},
	}
	binary.functions = benchmarksOf(p, files)
	var err error
	if binary.Problem, err = problemOf(p, files); err != nil {
		return nil, err
	}
	// This comes first, since it gives the compiler's words for the user's own faults alone.
	if len(binary.functions) > 0 || binary.Problem == nil {
		if binary.Unchanged, err = b.compileAndLink(ctx, binary, files); err != nil {
			return nil, err
		}
	}
	if err := b.addDriver(ctx, binary); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(binary.Path)
	content = b.withoutMirror(spec, content)
	binary.Fingerprint = fmt.Sprintf("%x %s", sha256.Sum256(content), runTimeSettings(spec.Settings))
	binary.Identity = fmt.Sprint(binary.Fingerprint[:2*sha256.Size], runTimeSettings(spec.env))
	// As under go test, a benchmark that calls go gets the toolchain that built it.
	binary.Env = append(slices.Clone(spec.env),
		"PATH="+filepath.Join(spec.goroot, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	return binary, err
}

// addDriver builds the binary with the driver if it can. The go command refuses that in the module cache.
func (b *Builder) addDriver(ctx context.Context, binary *Binary) error {
	binary.Path, binary.overlay = binary.Unchanged, binary.sources
	texts := driverFiles(binary.pkg, binary.sources, binary.Problem)
	if len(texts) == 0 {
		return nil
	}
	files, err := b.overlaid(binary.sources, binary.pkg.Dir, texts)
	if err != nil {
		return err
	}
	switch path, err := b.compileAndLink(ctx, binary, files); {
	case err == nil:
		binary.Path, binary.overlay = path, files
	case binary.Problem != nil:
		return cmp.Or(ctx.Err(), binary.Problem.Explain(err))
	default:
		binary.DriverError = err
	}
	return ctx.Err()
}

// Has reports whether the binary holds a benchmark function, named without its prefix.
func (b *Binary) Has(function string) bool { return slices.Contains(b.functions, function) }

func (b *Builder) learnToolchain(ctx context.Context, spec *Spec, dir string) error {
	if spec.goroot != "" {
		return nil
	}
	text, err := b.goCommand(spec, dir).run(ctx, "go", "env", "-json", "GOROOT", "GOVERSION", "GOFLAGS")
	var env struct{ GOROOT, GOVERSION, GOFLAGS string }
	if err == nil {
		err = json.Unmarshal(text, &env)
	}
	spec.goroot = env.GOROOT
	spec.GoVersion, _, _ = strings.Cut(env.GOVERSION, " ")
	for _, word := range goflagsWord.FindAllStringSubmatch(env.GOFLAGS, -1) {
		spec.goflags = append(spec.goflags, word[1]+word[2]+word[3])
	}
	if lastValue(spec.goflags, "overlay") != "" {
		return errors.New("GOFLAGS has an -overlay, and the go command takes only one, which puzzlebench needs " +
			"for its driver; put those files in place, or take the flag out")
	}
	return err
}

// goflagsWord matches a flag in GOFLAGS, which may be quoted as a whole.
var goflagsWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)
