package build

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"puzzlebench/bench/driver"
)

// driverName is what a rewritten file calls the driver.
const driverName = "puzzlebench_driver"

// timedLoop is the one loop of a function that takes a *testing.B.
type timedLoop struct {
	ast.Stmt
	body *ast.BlockStmt
	b    string
	kind driver.Loop
}

// withPauses returns a test file in which each ordinary loop has a copy that can pause, or nil if it has none.
// Package driver shows the form. Every line keeps its number.
func withPauses(text []byte, driverPath string) []byte {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil // the compiler will say why
	}
	loops := timedLoops(file)
	if len(loops) == 0 {
		return nil
	}
	between := func(from, to token.Pos) []byte { return text[from-file.FileStart : to-file.FileStart] }
	rewritten := fmt.Appendf(nil, "%s; import %s %q", between(file.FileStart, file.Name.End()), driverName, driverPath)
	done := file.Name.End()
	for _, l := range loops {
		const form = "%[1]sif %[2]s := %[3]s.Enter(%[4]s, %[5]d); %[2]s != 0 { " +
			"%[6]s if %[2]s--; %[2]s == 0 { %[2]s = %[3]s.Pause() };%[7]s; %[3]s.Leave(%[2]s) " +
			"} else { /*line :%[8]d:%[9]d*/%[10]s }"
		at, inside := files.Position(l.Pos()), l.body.Lbrace+1
		rewritten = fmt.Appendf(rewritten, form, between(done, l.Pos()), "puzzlebench_left", driverName, l.b, l.kind,
			between(l.Pos(), inside), between(inside, l.End()), at.Line, max(at.Column, 1), between(l.Pos(), l.End()))
		done = l.End()
	}
	return append(rewritten, between(done, file.FileEnd)...)
}

// timedLoops returns a file's ordinary loops, in its order.
func timedLoops(file *ast.File) (loops []timedLoop) {
	ast.Inspect(file, func(node ast.Node) bool {
		var signature *ast.FuncType
		var body *ast.BlockStmt
		switch f := node.(type) {
		case *ast.FuncDecl:
			signature, body = f.Type, f.Body
		case *ast.FuncLit:
			signature, body = f.Type, f.Body
		}
		if body == nil {
			return true
		}
		for _, parameter := range signature.Params.List {
			if len(parameter.Names) != 1 || types.ExprString(parameter.Type) != "*testing.B" {
				continue
			}
			if loop, ordinary := loopOf(body, parameter.Names[0].Name); ordinary {
				loops = append(loops, loop)
				return false
			}
		}
		return true
	})
	return loops
}

// loopOf finds a function's timed loop. It is ordinary if it is the only timed work that depends on the count.
func loopOf(function *ast.BlockStmt, b string) (loop timedLoop, ordinary bool) {
	if uses(function, b, "Run", "RunParallel") {
		return loop, false
	}
	counted := false // something else in the timer depends on b.N
	for _, statement := range function.List {
		head, body := partsOf(statement)
		switch {
		case body != nil && uses(head, b, "N", "Loop"):
			counted = counted || loop.Stmt != nil
			loop = timedLoop{statement, body, b, kindOf(function, head, body, b)}
		case uses(statement, b, "ResetTimer") && !uses(statement, b, "N"):
			loop, counted = timedLoop{}, false
		case loop.Stmt == nil && uses(statement, b, "N", "Loop"):
			counted = true
		}
	}
	// A label cannot stand twice in one function.
	labelled := func(node ast.Node) bool { _, is := node.(*ast.LabeledStmt); return is }
	return loop, loop.Stmt != nil && !counted && !holds(loop.body, labelled) && !uses(loop.body, b, "ResetTimer")
}

// partsOf returns the clauses and the body of a loop, or nil for any other statement.
func partsOf(statement ast.Stmt) (head ast.Node, body *ast.BlockStmt) {
	switch s := statement.(type) {
	case *ast.ForStmt:
		return &ast.ForStmt{Init: s.Init, Cond: s.Cond, Body: &ast.BlockStmt{}}, s.Body
	case *ast.RangeStmt:
		return s.X, s.Body
	}
	return nil, nil
}

func kindOf(function *ast.BlockStmt, head ast.Node, body *ast.BlockStmt, b string) driver.Loop {
	accumulates := func(node ast.Node) bool {
		switch s := node.(type) {
		case *ast.IncDecStmt:
			return !declares(function, s.X)
		case *ast.AssignStmt:
			return s.Tok != token.ASSIGN && s.Tok != token.DEFINE && !declares(function, s.Lhs[0])
		}
		return false
	}
	switch {
	case uses(head, b, "Loop"):
		return driver.Looping
	case holds(body, accumulates):
		return driver.Accumulating
	default:
		return driver.Counted
	}
}

// declares reports whether an expression is a variable of the function itself.
func declares(function *ast.BlockStmt, variable ast.Expr) bool {
	isIt := func(other ast.Expr) bool {
		return other != nil && types.ExprString(other) == types.ExprString(variable)
	}
	return holds(function, func(node ast.Node) bool {
		switch s := node.(type) {
		case *ast.AssignStmt:
			return s.Tok == token.DEFINE && slices.ContainsFunc(s.Lhs, isIt)
		case *ast.ValueSpec:
			return slices.ContainsFunc(s.Names, func(name *ast.Ident) bool { return isIt(name) })
		}
		return false
	})
}

// uses reports whether some code selects any of the members from a variable.
func uses(code ast.Node, variable string, members ...string) bool {
	return holds(code, func(node ast.Node) bool {
		selector, ok := node.(*ast.SelectorExpr)
		return ok && types.ExprString(selector.X) == variable && slices.Contains(members, selector.Sel.Name)
	})
}

func holds(code ast.Node, wanted func(ast.Node) bool) bool {
	for node := range ast.Preorder(code) {
		if wanted(node) {
			return true
		}
	}
	return false
}
