package build

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// Unordered returns the benchmark functions, without their prefix, that run their cases in the order of a map.
// That order changes from run to run, so it cannot say which case is the baseline.
func Unordered(p Package) (functions []string) {
	positions := token.NewFileSet()
	for _, names := range [][]string{slices.Concat(p.GoFiles, p.TestGoFiles), p.XTestGoFiles} {
		var files []*ast.File
		for _, name := range names {
			if file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, 0); err == nil {
				files = append(files, file)
			}
		}
		// With no imports most types are unknown, but a map of unknown things is still a map.
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		_, _ = (&types.Config{Error: func(error) {}}).Check(p.ImportPath, positions, files, info)
		for _, file := range files {
			for _, declaration := range file.Decls {
				f, ok := declaration.(*ast.FuncDecl)
				if ok && isBenchmark(f.Name.Name) && holds(f, func(n ast.Node) bool { return runsOverAMap(n, info) }) {
					functions = append(functions, strings.TrimPrefix(f.Name.Name, "Benchmark"))
				}
			}
		}
	}
	return functions
}

func runsOverAMap(node ast.Node, info *types.Info) bool {
	loop, ok := node.(*ast.RangeStmt)
	if !ok || info.TypeOf(loop.X) == nil {
		return false
	}
	_, isMap := info.TypeOf(loop.X).Underlying().(*types.Map)
	return isMap && holds(loop.Body, func(n ast.Node) bool {
		selector, ok := n.(*ast.SelectorExpr)
		return ok && selector.Sel.Name == "Run"
	})
}
