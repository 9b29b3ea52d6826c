package problem

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// code is a package's source, with each name resolved. It tells what a function uses, so that only that is published.
//
// Imports are not read. A name in another package then resolves to nothing, and so to nothing of the user's.
type code struct {
	positions *token.FileSet
	files     []*ast.File
	texts     map[*token.File][]byte

	info         types.Info
	declarations map[types.Object]declaration
}

// declaration is one name at the top level of a file, cut from its neighbours in a block.
type declaration struct {
	doc  *ast.CommentGroup
	code string
	// nodes are the syntax in which it names others.
	nodes []ast.Node
}

// resolve is left until it is needed, since most readers only ask whether there is a problem.
func (c *code) resolve() {
	if c.declarations != nil {
		return
	}
	c.declarations = map[types.Object]declaration{}
	c.info = types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Types: map[ast.Expr]types.TypeAndValue{},
	}
	config := types.Config{Error: func(error) {}, FakeImportC: true}
	_, _ = config.Check("", c.positions, c.files, &c.info) // the compiler will say what is wrong
	for _, file := range c.files {
		for _, node := range file.Decls {
			switch d := node.(type) {
			case *ast.FuncDecl:
				c.declare(d.Name, d.Doc, c.text(d), d)
			case *ast.GenDecl:
				c.declareBlock(d)
			}
		}
	}
}

func (c *code) declare(name *ast.Ident, doc *ast.CommentGroup, code string, nodes ...ast.Node) {
	if object := c.info.Defs[name]; object != nil {
		c.declarations[object] = declaration{
			doc,
			code,
			slices.DeleteFunc(nodes, func(n ast.Node) bool { return n == nil }),
		}
	}
}

func (c *code) declareBlock(block *ast.GenDecl) {
	var shared *ast.CommentGroup
	if len(block.Specs) == 1 {
		shared = block.Doc
	}
	// cut takes away the indent that a declaration has in a block.
	cut := func(text string) string {
		if block.Lparen.IsValid() {
			return strings.ReplaceAll(text, "\n\t", "\n")
		}
		return text
	}
	var lastType ast.Expr
	for _, spec := range block.Specs {
		switch s := spec.(type) {
		case *ast.TypeSpec:
			c.declare(s.Name, cmp.Or(s.Doc, shared), "type "+cut(c.text(s)), s)
		case *ast.ValueSpec:
			if s.Type != nil || s.Values != nil {
				lastType = s.Type
			}
			for i, name := range s.Names {
				value, node := c.valueOf(s, i)
				code := strings.TrimSpace(block.Tok.String()+" "+name.Name+" "+c.text(lastType)) + cut(value)
				if len(s.Values) == 1 && len(s.Names) > 1 { // one call gives them all
					code = block.Tok.String() + " " + cut(c.text(s))
				}
				c.declare(name, cmp.Or(s.Doc, shared), code, lastType, node)
			}
		}
	}
}

// valueOf returns what follows the i-th name of a declaration. A constant that counts by iota is given its number.
func (c *code) valueOf(s *ast.ValueSpec, i int) (text string, node ast.Node) {
	if len(s.Values) > 0 {
		node = s.Values[min(i, len(s.Values)-1)]
		text = " = " + c.text(node)
	}
	if constant, is := c.info.Defs[s.Names[i]].(*types.Const); is && (node == nil || strings.Contains(text, "iota")) {
		return " = " + constant.Val().ExactString(), nil
	}
	return text, node
}

// text returns a node as it is written.
func (c *code) text(node ast.Node) string {
	if node == nil {
		return ""
	}
	file := c.positions.File(node.Pos())
	return string(c.texts[file][file.Offset(node.Pos()):file.Offset(node.End())])
}

// commented sets a comment, without its directives, above some code.
func commented(doc *ast.CommentGroup, code string) string {
	var text strings.Builder
	for line := range strings.Lines(doc.Text()) {
		text.WriteString(strings.TrimSpace("// "+line) + "\n")
	}
	return text.String() + code
}

// function returns the plain function of a name, or nil.
func (c *code) function(name string) *ast.FuncDecl {
	for _, file := range c.files {
		for _, node := range file.Decls {
			if f, is := node.(*ast.FuncDecl); is && f.Recv == nil && f.Name.Name == name {
				return f
			}
		}
	}
	return nil
}

// calledBy lists the methods that a standard package calls on a value which it is handed.
var calledBy = map[string][]string{
	"container/heap": {"Len", "Less", "Swap", "Push", "Pop"},
	"sort":           {"Len", "Less", "Swap"},
	"fmt":            {"Error", "String", "Write"},
	"io":             {"Read", "Write"},
	"bufio":          {"Read", "Write"},
}

// usage gathers what some functions use.
type usage struct {
	*code
	used []types.Object
	// called names the methods that are called without the type being known, as through an interface.
	called []string
}

// usedBy returns the other declarations that some functions use, directly or not, nearest first.
func (c *code) usedBy(roots ...*ast.FuncDecl) []types.Object {
	c.resolve()
	u := &usage{code: c}
	for _, root := range roots {
		if root != nil {
			u.add(c.info.Defs[root.Name])
		}
	}
	own := len(u.used)
	for next := 0; next < len(u.used); next++ {
		for _, node := range c.declarations[u.used[next]].nodes {
			ast.Inspect(node, u.visit)
		}
		for i := 0; next == len(u.used)-1 && i <= next; i++ {
			if name, isType := u.used[i].(*types.TypeName); isType {
				u.addMethods(name.Type(), u.called)
			}
		}
	}
	return u.used[own:]
}

func (u *usage) add(object types.Object) {
	if f, is := object.(*types.Func); is {
		object = f.Origin()
	}
	if _, declared := u.declarations[object]; declared && !slices.Contains(u.used, object) {
		u.used = append(u.used, object)
	}
}

func (u *usage) addMethods(t types.Type, names []string) {
	if pointer, is := t.(*types.Pointer); is {
		t = pointer.Elem()
	}
	if named, is := types.Unalias(t).(*types.Named); is {
		for method := range named.Origin().Methods() {
			if slices.Contains(names, method.Name()) {
				u.add(method)
			}
		}
	}
}

func (u *usage) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Ident:
		u.add(u.info.Uses[n])
	case *ast.SelectorExpr:
		// An unexported name is the package's own, even on a value whose type came through an import.
		method, isMethod := u.info.Uses[n.Sel].(*types.Func)
		throughInterface := isMethod && method.Signature().Recv() != nil &&
			types.IsInterface(method.Signature().Recv().Type())
		if throughInterface || u.info.Uses[n.Sel] == nil && !n.Sel.IsExported() {
			u.called = append(u.called, n.Sel.Name)
		}
	case *ast.CallExpr:
		for _, argument := range n.Args {
			u.addMethods(u.info.TypeOf(argument), calledBy[u.importOf(n.Fun)])
		}
	}
	return true
}

// importOf returns the import path of a name such as heap.Push, or "".
func (c *code) importOf(name ast.Expr) string {
	if selector, is := name.(*ast.SelectorExpr); is {
		if qualifier, is := selector.X.(*ast.Ident); is {
			if imported, is := c.info.Uses[qualifier].(*types.PkgName); is {
				return imported.Imported().Path()
			}
		}
	}
	return ""
}

// neededBy returns the text of each declaration that some functions use.
func (c *code) neededBy(roots ...*ast.FuncDecl) (texts []string) {
	for _, object := range c.usedBy(roots...) {
		if text := commented(c.declarations[object].doc, c.declarations[object].code); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// variablesOf names the package variables that some functions use.
func (c *code) variablesOf(roots ...*ast.FuncDecl) (names []string) {
	for _, object := range c.usedBy(roots...) {
		if _, is := object.(*types.Var); is {
			names = append(names, object.Name())
		}
	}
	return names
}

// yields returns how many values a type yields at a time if it is a sequence, as an iter.Seq is, and otherwise 0.
// The types that led to it are passed along, since one that does not compile may lead round to itself.
func (c *code) yields(written ast.Expr, through ...*ast.TypeSpec) int {
	c.resolve()
	switch t := written.(type) {
	case *ast.IndexExpr:
		return c.yields(t.X, through...)
	case *ast.IndexListExpr:
		return c.yields(t.X, through...)
	case *ast.SelectorExpr:
		return map[string]int{"iter.Seq": 1, "iter.Seq2": 2}[c.importOf(t)+"."+t.Sel.Name]
	case *ast.Ident:
		for _, node := range c.declarations[c.info.Uses[t]].nodes {
			if spec, is := node.(*ast.TypeSpec); is && !slices.Contains(through, spec) {
				return c.yields(spec.Type, append(through, spec)...)
			}
		}
	case *ast.FuncType:
		if t.Params.NumFields() != 1 || t.Results.NumFields() != 0 {
			break
		}
		if yield, is := t.Params.List[0].Type.(*ast.FuncType); is && yield.Results.NumFields() == 1 &&
			types.ExprString(yield.Results.List[0].Type) == "bool" && yield.Params.NumFields() <= 2 {
			return yield.Params.NumFields()
		}
	}
	return 0
}
