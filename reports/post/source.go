package post

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/source"
	"puzzlebench/reports/page"
)

// source shows a variant's code as the run recorded it, or only the named declarations.
func (f *filler) source(group, variant string, declarations ...string) (string, error) {
	code, err := f.codeOf(group, variant, declarations)
	if strings.Contains(code, "#define ") {
		return page.Code("asm", code), err
	}
	return page.Code("go", code), err
}

func (f *filler) codeOf(group, variant string, declarations []string) (string, error) {
	series, err := f.series(group, variant)
	if err != nil {
		return "", err
	}
	s := series[0]
	if s.Source == "" {
		return "", mistake(
			fmt.Sprintf(`the run holds no source for %s; use sourceFile "FILE.go" "FUNCTION", or diffFile`, variant),
		)
	}
	if len(declarations) == 0 {
		return s.Source, nil
	}
	return excerpt(declarations, "package p\n"+s.Source, "package p\n"+s.Support)
}

// diff shows the change from one variant to another: of their files, or from one declaration to another.
func (f *filler) diff(group, from, to string, declarations ...string) (string, error) {
	if len(declarations) != 0 && len(declarations) != 2 {
		return "", mistake("diff takes a group, two variants, and then either nothing or a function of each")
	}
	half := len(declarations) / 2
	before, beforeErr := f.codeOf(group, from, declarations[:half])
	after, afterErr := f.codeOf(group, to, declarations[half:])
	return page.Fenced(page.Change(from, to, before, after)), cmp.Or(beforeErr, afterErr)
}

// diffFile shows the change from one declaration of a file to another.
func (f *filler) diffFile(name, from, to string) (string, error) {
	content, err := f.readSource(name)
	if err != nil {
		return "", err
	}
	before, beforeErr := excerpt([]string{from}, content)
	after, afterErr := excerpt([]string{to}, content)
	return page.Fenced(page.Change(from, to, before, after)), cmp.Or(beforeErr, afterErr)
}

// sourceFile shows a file beside the template, or only the named declarations.
func (f *filler) sourceFile(name string, declarations ...string) (string, error) {
	content, err := f.readSource(name)
	if err != nil || len(declarations) == 0 {
		return page.Code(strings.Trim(path.Ext(name), ".`"), strings.TrimRight(content, "\n")), err
	}
	code, err := excerpt(declarations, content)
	return page.Code("go", code), err
}

// readSource warns if the file is not what the run measured under that name.
func (f *filler) readSource(name string) (string, error) {
	content, err := f.ReadFile(name)
	if err != nil {
		return "", mistake(err.Error())
	}
	if run := f.report.Files[0].Run; run != nil {
		measured := run.Sources[path.Base(name)]
		if measured != nil && !slices.Contains(measured, results.Fingerprint(content)) {
			f.Warnings = append(
				f.Warnings,
				fmt.Sprintf("%s:%d: %s has changed since the run, so the post may show it beside timings of other code",
					f.Name, f.line, name),
			)
		}
	}
	return string(content), nil
}

// macro matches a macro of an assembly file, with the comment above it.
var macro = regexp.MustCompile(`(?m)^(?://.*\n)*#define (\w+)(?:.*\\\n)*.*`)

// excerpt picks functions, methods and types from Go files by their bare names, and macros from assembly.
func excerpt(names []string, files ...string) (string, error) {
	declared := map[string][]string{}
	for _, text := range files {
		for _, found := range macro.FindAllStringSubmatch(text, -1) {
			declared[found[1]] = append(declared[found[1]], found[0])
		}
		for _, d := range source.Parse("", []byte(text)) {
			declared[d.Name] = append(declared[d.Name], d.Text)
		}
	}
	var pieces []string
	for _, name := range names {
		if declared[name] == nil {
			return "", unknown("function or type", name, slices.Collect(maps.Keys(declared)))
		}
		pieces = append(pieces, declared[name]...)
	}
	return strings.Join(pieces, "\n\n"), nil
}
