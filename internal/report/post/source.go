package post

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"puzzlebench/internal/record"
	"puzzlebench/internal/report/page"
)

// source shows a variant's code as the run recorded it, or only the named declarations.
func (f *filler) source(group, variant string, declarations ...string) (string, error) {
	series, err := f.series(group, variant)
	if err != nil {
		return "", err
	}
	s := series[0]
	if s.Source == "" {
		return "", mistake(fmt.Sprintf(`the run holds no source for %s; use sourceFile "FILE.go" "FUNCTION"`, variant))
	}
	if len(declarations) == 0 {
		return page.Code("go", s.Source), nil
	}
	return excerpt(declarations, "package p\n"+s.Source, "package p\n"+s.Support)
}

// sourceFile shows a file beside the template, or only the named declarations.
func (f *filler) sourceFile(name string, declarations ...string) (string, error) {
	content, err := f.ReadFile(name)
	if err != nil {
		return "", mistake(err.Error())
	}
	if run := f.report.Files[0].Run; run != nil && run.Sources[path.Base(name)] != nil && !slices.Contains(run.Sources[path.Base(name)], record.Fingerprint(content)) {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s:%d: %s has changed since the run, so the post may show code beside timings of other code", f.Name, f.line, name))
	}
	if len(declarations) == 0 {
		return page.Code(strings.Trim(path.Ext(name), ".`"), strings.TrimRight(string(content), "\n")), nil
	}
	return excerpt(declarations, string(content))
}

// excerpt picks functions, methods and types from Go files by their bare names.
func excerpt(names []string, files ...string) (string, error) {
	declared := map[string][]string{}
	for _, text := range files {
		// A variant's support may be assembly; whatever does parse is used.
		file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments)
		for _, declaration := range file.Decls {
			name, doc := nameOf(declaration)
			start := declaration.Pos()
			if doc != nil {
				start = doc.Pos()
			}
			if name != "" && int(declaration.End()) <= len(text)+1 {
				declared[name] = append(declared[name], text[start-1:declaration.End()-1])
			}
		}
	}
	var pieces []string
	for _, name := range names {
		if declared[name] == nil {
			return "", unknown("function or type", name, slices.Collect(maps.Keys(declared)))
		}
		pieces = append(pieces, declared[name]...)
	}
	return page.Code("go", strings.Join(pieces, "\n\n")), nil
}

func nameOf(declaration ast.Decl) (string, *ast.CommentGroup) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		return d.Name.Name, d.Doc
	case *ast.GenDecl:
		if d.Tok == token.TYPE && len(d.Specs) > 0 {
			return d.Specs[0].(*ast.TypeSpec).Name.Name, d.Doc
		}
	}
	return "", nil
}
