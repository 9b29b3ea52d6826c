package build

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"puzzlebench/bench/results"
)

// A run folder is meant to be published. So it has the values of Go's own settings, and of any other only the name.

// Withheld stands for what was left out.
const Withheld = "…"

// publicFlags are those of the go command and of package testing whose values are no secret.
var publicFlags = strings.Fields(`race msan asan trimpath cover linkshared gcflags asmflags tags pgo buildmode mod
	modfile covermode coverpkg buildvcs p ldflags s w funcalign randlayout linkmode test.short test.failfast test.fullpath`)

var folders = regexp.MustCompile(`(^|[\s=,'"])(?:[A-Za-z]:|~)?[/\\](?:[^\s,'"]*[/\\])?`)

// WithoutFolders leaves only the last element of each absolute path.
func WithoutFolders(text string) string { return folders.ReplaceAllString(text, "$1"+Withheld+"/") }

// PublicSetting is what may be published of a variable, a flag, or a flag's value that stands alone.
func PublicSetting(setting string) string {
	name, value, hasValue := strings.Cut(setting, "=")
	flag := strings.TrimLeft(name, "-")
	switch {
	case name == "GOFLAGS", flag == "ldflags" && flag != name: // these hold further flags, such as -X
		var words []string
		for word := range strings.FieldsSeq(value) {
			words = append(words, PublicSetting(word))
		}
		return name + "=" + strings.Join(words, " ")
	case isGoVariable(name), flag != name && (!hasValue || slices.Contains(publicFlags, flag)):
		return WithoutFolders(setting)
	case hasValue && (flag != name || variable.MatchString(setting)):
		return name + "=" + Withheld
	default:
		return Withheld
	}
}

func isGoVariable(name string) bool {
	return slices.Contains(buildVariables, name) || slices.Contains(runVariables, name)
}

// PublicInvocation is what run.json says of a command line.
func PublicInvocation(asked results.Invocation, specs []*Spec) results.Invocation {
	public := asked
	public.Dir, public.Packages, public.TestFlags, public.With = "", nil, nil, nil
	for _, pattern := range asked.Packages {
		public.Packages = append(public.Packages, WithoutFolders(pattern))
	}
	for _, flag := range asked.TestFlags {
		public.TestFlags = append(public.TestFlags, PublicSetting(flag))
	}
	for _, spec := range specs {
		if len(spec.Settings) > 0 {
			public.With = append(public.With, spec.Name+": "+shellquote.Join(spec.Settings...))
		}
	}
	if asked.Prepare != "" {
		public.Prepare = Withheld
	}
	return public
}

var absolutePath = regexp.MustCompile(`(^|[\s=,'"(\[])((?:[A-Za-z]:)?[/\\][^\s,:'")\]]+)`)

// Scrubber returns a function that makes a benchmark's words, or a path, fit to publish. It takes out
// the values that were withheld, and makes the paths of this machine relative.
func Scrubber(specs []*Spec, testFlags []string) func(string) string {
	const shortestSecret = 4 // a value such as 1 or on would be found everywhere
	var hidden []string
	hide := func(setting string) {
		if value := setting[strings.IndexByte(setting, '=')+1:]; len(value) >= shortestSecret &&
			!filepath.IsAbs(value) && strings.HasSuffix(PublicSetting(setting), Withheld) {
			hidden = append(hidden, value, Withheld)
		}
	}
	for _, flag := range testFlags {
		hide(flag)
	}
	here, _ := locate(".")
	places := []string{}
	for _, spec := range specs {
		for _, setting := range spec.env {
			hide(setting)
		}
		if spec.mirror != "" {
			hidden = append(hidden, spec.mirror, filepath.VolumeName(spec.root))
		}
		places = append(places, spec.root, spec.goroot)
	}
	// A folder's own name may hold spaces, at which a path in a sentence would seem to end.
	var known []string
	for _, place := range slices.Insert(places, 0, here) {
		if filepath.Dir(place) != place && place != "" {
			known = append(known, place+string(filepath.Separator), "")
		}
	}
	secrets, ownFolders := strings.NewReplacer(hidden...), strings.NewReplacer(known...)
	return func(text string) string {
		return absolutePath.ReplaceAllStringFunc(ownFolders.Replace(secrets.Replace(text)), func(match string) string {
			parts := absolutePath.FindStringSubmatch(match)
			return parts[1] + cmp.Or(shortened(parts[2]), parts[2])
		})
	}
}

// shortened keeps the last two elements of a path of this machine, unless they are those of a home folder.
// It is "" for what only looks like one, such as a route.
func shortened(path string) string {
	top := path
	for filepath.Dir(filepath.Dir(top)) != filepath.Dir(top) {
		top = filepath.Dir(top)
	}
	if !exists(top) || top == path {
		return ""
	}
	home, _ := os.UserHomeDir()
	if filepath.Dir(path) == home || path == home {
		return Withheld + strings.TrimPrefix(path, home)
	}
	return Withheld + "/" + filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
}
