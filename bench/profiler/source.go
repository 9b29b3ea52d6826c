package profiler

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// span is some lines of a file, both ends included.
type span struct{ from, to int }

func (s span) holds(line int) bool { return s.from <= line && line <= s.to }

// source is a file, and what its syntax says of its lines.
type source struct {
	lines     []string
	functions []span
	// loops are timed loops, and paused is where their timer is stopped.
	loops, paused []span
	// kinds has the kind of each loop.
	kinds []loopKind
}

// loopKind is what a timed loop runs on.
type loopKind int

const (
	noLoop loopKind = iota
	onN
	onLoop
)

// loopAt is the kind of the timed loop around a line.
func (s *source) loopAt(line int) loopKind {
	if i := slices.IndexFunc(s.loops, func(loop span) bool { return loop.holds(line) }); i >= 0 {
		return s.kinds[i]
	}
	return noLoop
}

func within(spans []span, line int) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.holds(line) })
}

// readSource gives an empty source for a file that cannot be read, and only lines for one that is not Go.
func readSource(path string, read func(string) ([]byte, error)) *source {
	text, err := read(path)
	if err != nil {
		return &source{}
	}
	s, files := &source{lines: strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")}, token.NewFileSet()
	file, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	if err != nil {
		return s
	}
	spanOf := func(node ast.Node) span {
		return span{files.Position(node.Pos()).Line, files.Position(node.End()).Line}
	}
	stopped := 0
	ast.Inspect(file, func(node ast.Node) bool {
		var head ast.Node
		switch n := node.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			s.functions = append(s.functions, spanOf(n))
		case *ast.ForStmt:
			head = &ast.ForStmt{Init: n.Init, Cond: n.Cond, Body: &ast.BlockStmt{}}
		case *ast.RangeStmt:
			head = n.X
		case *ast.SelectorExpr:
			if line := spanOf(n).from; n.Sel.Name == "StopTimer" {
				stopped = line
			} else if n.Sel.Name == "StartTimer" && stopped > 0 {
				s.paused, stopped = append(s.paused, span{stopped, line}), 0
			}
		}
		switch {
		case head == nil || !bytes.Contains(text, []byte(`"testing"`)):
		case mentions(head, "Loop"):
			s.loops, s.kinds = append(s.loops, spanOf(node)), append(s.kinds, onLoop)
		case mentions(head, "N"):
			s.loops, s.kinds = append(s.loops, spanOf(node)), append(s.kinds, onN)
		}
		return true
	})
	return s
}

func mentions(node ast.Node, selector string) (found bool) {
	ast.Inspect(node, func(n ast.Node) bool {
		selected, ok := n.(*ast.SelectorExpr)
		found = found || ok && selected.Sel.Name == selector
		return !found
	})
	return found
}

// extent is the function that starts at a line, or else the few lines around those that have a cost.
func (s *source) extent(start int, costly []int) span {
	const around = 3
	first, last := slices.Min(costly), slices.Max(costly)
	for _, f := range s.functions {
		if f.from == start && f.holds(first) && f.holds(last) {
			return f
		}
	}
	return span{max(first-around, 1), max(min(last+around, len(s.lines)), last)}
}
