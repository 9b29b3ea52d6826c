package variants

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"slices"
	"strings"
)

// declaration is a function, method or type of a puzzle's package.
type declaration struct {
	name, file, text string
	uses             []string
}

type declarations []declaration

// declarationsOf leaves out tests, and the files of one architecture, which a variant names as its Support.
func declarationsOf(sources fs.FS) (all declarations) {
	names, _ := fs.Glob(sources, "*.go") // the pattern is valid
	for _, name := range names {
		text, _ := fs.ReadFile(sources, name)
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil || strings.HasSuffix(name, "_test.go") || bytes.HasPrefix(text, []byte("//go:build")) {
			continue
		}
		for _, node := range file.Decls {
			if declared, start := nameOf(node); declared != "" {
				all = append(all, declaration{declared, name, string(text[start-1 : node.End()-1]), namesIn(node)})
			}
		}
	}
	return all
}

// nameOf also returns where the declaration starts, with its comment.
func nameOf(node ast.Decl) (name string, start token.Pos) {
	var comment *ast.CommentGroup
	switch d := node.(type) {
	case *ast.FuncDecl:
		name, comment = d.Name.Name, d.Doc
	case *ast.GenDecl:
		if d.Tok == token.TYPE {
			name, comment = d.Specs[0].(*ast.TypeSpec).Name.Name, d.Doc
		}
	}
	if comment != nil {
		return name, comment.Pos()
	}
	return name, node.Pos()
}

// namesIn lists what a declaration calls, and the types of its variables.
func namesIn(node ast.Node) (names []string) {
	add := func(expression ast.Expr) {
		if selected, ok := expression.(*ast.SelectorExpr); ok {
			expression = selected.Sel
		}
		if name, ok := expression.(*ast.Ident); ok {
			names = append(names, name.Name)
		}
	}
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			add(n.Fun)
		case *ast.CompositeLit:
			add(n.Type)
		case *ast.ValueSpec:
			add(n.Type)
		}
		return true
	})
	return names
}

// usedBy returns the declarations of other files that a file needs, directly or not, each followed by an empty line.
func (all declarations) usedBy(file string) (text string) {
	var wanted []string
	own := map[string]bool{}
	for _, d := range all {
		if d.file == file {
			wanted, own[d.name] = append(wanted, d.uses...), true
		}
	}
	for ; len(wanted) > 0; wanted = wanted[1:] {
		i := slices.IndexFunc(all, func(d declaration) bool { return d.name == wanted[0] })
		if i >= 0 && !own[wanted[0]] {
			own[wanted[0]], text, wanted = true, text+all[i].text+"\n\n", append(wanted, all[i].uses...)
		}
	}
	return text
}
