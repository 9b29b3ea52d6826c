package driver

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// The names by which a package's own test files, and those of its external test package, reach [Run].
const (
	internalRun = "Puzzlebench_Run"
	externalRun = prefix + "Run"
)

// HookFile declares the name that a package's own rerouted test files call, since they cannot import the driver.
func HookFile(name string) []byte {
	const text = "package %s\n\nimport %stesting \"testing\"\n\nvar %s = (*%[2]stesting.B).Run\n"
	return fmt.Appendf(nil, text, name, prefix, internalRun)
}

// Reroute returns a test file in which every b.Run calls [Run] instead, or nil if it has none.
// That is the driver's only way to a sub-benchmark's function. No line moves, and no benchmark's own code changes.
func Reroute(source []byte, external bool) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil // the compiler will say why
	}
	var calls []*ast.CallExpr
	ast.Walk(runFinder{&calls, map[string]bool{}}, file)
	if len(calls) == 0 {
		return nil
	}
	run := internalRun
	if external {
		run = externalRun
	}
	text := slices.Clone(source)
	for _, call := range slices.Backward(calls) {
		b := call.Fun.(*ast.SelectorExpr).X.(*ast.Ident)
		from, to := int(b.Pos()-file.FileStart), int(call.Lparen-file.FileStart)+1
		if !slices.Contains(source[from:to], '\n') {
			text = slices.Replace(text, from, to, []byte(run+"("+b.Name+", ")...)
		}
	}
	return text
}

// runFinder gathers the calls of Run on a parameter of type *testing.B, in the order of the source.
type runFinder struct {
	calls *[]*ast.CallExpr
	// isB has the parameters of the enclosing functions.
	isB map[string]bool
}

func (f runFinder) Visit(node ast.Node) ast.Visitor {
	switch n := node.(type) {
	case *ast.FuncDecl:
		return f.within(n.Type)
	case *ast.FuncLit:
		return f.within(n.Type)
	case *ast.CallExpr:
		method, isMethod := n.Fun.(*ast.SelectorExpr)
		if isMethod && method.Sel.Name == "Run" && len(n.Args) == 2 && f.isB[types.ExprString(method.X)] {
			*f.calls = append(*f.calls, n)
		}
	}
	return f
}

func (f runFinder) within(function *ast.FuncType) runFinder {
	f.isB = maps.Clone(f.isB)
	for _, parameter := range function.Params.List {
		for _, name := range parameter.Names {
			f.isB[name.Name] = types.ExprString(parameter.Type) == "*testing.B"
		}
	}
	return f
}
