// Package source cuts Go files into their declarations.
//
// A post quotes functions by name, and a build looks for benchmarks and the helpers that they call. Both read source
// through [Parse], which goes by syntax alone, so a file need not compile.
package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// Declaration is a function, method, type, variable or constant at the top level of a file.
type Declaration struct {
	Name, File string
	// Line is that of its first word.
	Line int
	// Text has its comment, and Code does not.
	Text, Code string
	Doc        *ast.CommentGroup
	// Function is nil for anything else.
	Function *ast.FuncDecl

	mentions []string
}

// Declarations are those of a file or a package, in their order.
type Declarations []Declaration

// Parse returns the declarations of a file, as far as it parses. Several names may share one declaration's text.
func Parse(name string, text []byte) (all Declarations) {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, name, text, parser.ParseComments|parser.SkipObjectResolution)
	for _, node := range file.Decls {
		names, doc := namesOf(node)
		from, to := int(node.Pos()-file.FileStart), int(node.End()-file.FileStart)
		if to > len(text) || to < from {
			continue
		}
		d := Declaration{File: name, Line: files.Position(node.Pos()).Line, Doc: doc, mentions: mentionsIn(node)}
		d.Function, _ = node.(*ast.FuncDecl)
		d.Text, d.Code = string(text[from:to]), string(text[from:to])
		if doc != nil {
			d.Text = string(text[doc.Pos()-file.FileStart : to])
		}
		for _, d.Name = range names {
			all = append(all, d)
		}
	}
	return all
}

func namesOf(node ast.Decl) (names []string, doc *ast.CommentGroup) {
	switch d := node.(type) {
	case *ast.FuncDecl:
		return []string{d.Name.Name}, d.Doc
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, s.Name.Name)
			case *ast.ValueSpec:
				for _, name := range s.Names {
					names = append(names, name.Name)
				}
			}
		}
		return names, d.Doc
	}
	return nil, nil
}

// mentionsIn lists the names that a declaration uses and does not itself define.
func mentionsIn(node ast.Node) (names []string) {
	var own []string
	define := func(expressions ...ast.Expr) {
		for _, expression := range expressions {
			if name, ok := expression.(*ast.Ident); ok {
				own = append(own, name.Name)
			}
		}
	}
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			names = append(names, n.Name)
		case *ast.Field:
			for _, name := range n.Names {
				define(name)
			}
		case *ast.ValueSpec:
			for _, name := range n.Names {
				define(name)
			}
		case *ast.AssignStmt:
			if n.Tok == token.DEFINE {
				define(n.Lhs...)
			}
		case *ast.RangeStmt:
			define(n.Key, n.Value)
		}
		return true
	})
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" || slices.Contains(own, name) })
}

// Named returns the declarations with a name. Methods of several types may share one.
func (all Declarations) Named(name string) Declarations {
	return slices.DeleteFunc(slices.Clone(all), func(d Declaration) bool { return d.Name != name })
}

// NeededBy returns the other declarations that some use, directly or not, nearest first.
func (all Declarations) NeededBy(users Declarations) (needed Declarations) {
	var wanted []string
	seen := map[string]bool{}
	for _, d := range users {
		wanted, seen[d.Name], seen[d.Text] = append(wanted, d.mentions...), true, true
	}
	for ; len(wanted) > 0; wanted = wanted[1:] {
		if seen[wanted[0]] {
			continue
		}
		seen[wanted[0]] = true
		for _, d := range all.Named(wanted[0]) {
			if !seen[d.Text] {
				seen[d.Text], needed, wanted = true, append(needed, d), append(wanted, d.mentions...)
			}
		}
	}
	return needed
}

// String sets the declarations one below the other.
func (all Declarations) String() (text string) {
	for i, d := range all {
		if i > 0 {
			text += "\n\n"
		}
		text += d.Text
	}
	return text
}
