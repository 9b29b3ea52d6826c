package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"

	"puzzlebench/bench/results"
)

// Spec is one build: the working tree or a revision, with settings.
type Spec struct {
	results.Build
	// Warning says if it may not be the revision that was meant.
	Warning    string
	env, flags []string
	isBranch   bool

	// root is the repository, if any build of the run is a revision of it. mirror is where this build has it.
	root, mirror string
	// workspaces gives GOWORK for the folders of the mirror in which the go command is run.
	workspaces map[string]string

	goroot  string
	goflags []string
}

// Tree is the working tree as it is.
func Tree() *Spec { return &Spec{Build: results.Build{Name: results.TreeBuild}} }

// Setting returns the value that a build gives an environment variable, or "".
func (s *Spec) Setting(name string) string { return lastValue(s.env, name) }

// Widen makes compiler flags that name no packages apply to a pattern, and not just to the package under test.
func (s *Spec) Widen(pattern string) {
	for i, flag := range s.flags {
		s.flags[i] = strings.Replace(flag, "-gcflags=-", "-gcflags="+pattern+"=-", 1)
	}
}

// Resolve checks what --against and --with ask for, before anything is built. The baseline comes first.
// The revisions are those of the repository that holds the first of the patterns.
func Resolve(ctx context.Context, patterns, against, with []string) ([]*Spec, error) {
	var specs []*Spec
	for _, typed := range against {
		dir, _ := locate(patterns[0])
		revisions, err := revisionsOf(ctx, dir, typed)
		if err != nil {
			return nil, err
		}
		specs = append(specs, revisions...)
	}
	specs = append(specs, Tree())
	for _, typed := range with {
		spec, err := parseWith(typed)
		if err != nil {
			return nil, fmt.Errorf("--with %.200q: %w", typed, err)
		}
		specs = append(specs, spec)
	}
	names := map[string]bool{}
	for _, spec := range specs {
		spec.root = specs[0].root
		if names[spec.Name] {
			return nil, fmt.Errorf(
				"two builds are named %q; the working tree is %q, "+
					"and each --against and --with needs a name of its own",
				spec.Name,
				results.TreeBuild,
			)
		}
		names[spec.Name] = true
	}
	return specs, nil
}

var (
	variable  = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	buildFlag = regexp.MustCompile(
		`^--?(?:(?:race|msan|asan|trimpath|cover|linkshared)(?:=\w+)?|(?:gcflags|asmflags|ldflags|tags|pgo|buildmode|mod|modfile|covermode|coverpkg)=.*)$`,
	)
)

func parseWith(typed string) (*Spec, error) {
	const longestName, backslash = 60, "\x00"
	name, settings, _ := strings.Cut(typed, ":")
	spec := &Spec{Build: results.Build{Name: strings.Join(strings.Fields(name), " ")}}
	// A backslash is kept, as in a path on Windows.
	words, err := shellquote.Split(strings.ReplaceAll(settings, `\`, backslash))
	switch {
	case err != nil:
		return nil, errors.New("a quote is not closed")
	case spec.Name == "" || len(words) == 0 || strings.Contains(name, "="):
		return nil, errors.New("write a name, a colon and settings, as in 'v3: GOAMD64=v3'")
	case results.Printable(typed) != typed || len(spec.Name) > longestName:
		return nil, fmt.Errorf("it must be one line of text, with a name of at most %d characters", longestName)
	}
	for _, setting := range words {
		setting = strings.ReplaceAll(setting, backslash, `\`)
		spec.Settings = append(spec.Settings, PublicSetting(setting))
		switch {
		case variable.MatchString(setting):
			spec.env = append(spec.env, setting)
		case !buildFlag.MatchString(setting):
			return nil, fmt.Errorf(
				"%q is neither KEY=VALUE nor a flag of go build such as -gcflags=-B, -tags=purego or -pgo=cpu.pprof",
				setting,
			)
		default:
			flag, err := withAbsolutePath("-" + strings.TrimLeft(setting, "-"))
			if err != nil {
				return nil, err
			}
			spec.flags = append(spec.flags, flag)
		}
	}
	return spec, nil
}

// withAbsolutePath keeps a file meaning what it did where the user typed it.
func withAbsolutePath(flag string) (string, error) {
	name, path, _ := strings.Cut(flag, "=")
	if name != "-pgo" && name != "-modfile" || path == "auto" || path == "off" {
		return flag, nil
	}
	if _, err := os.Stat(path); err != nil {
		return "", err
	}
	path, err := filepath.Abs(path)
	return name + "=" + path, err
}
