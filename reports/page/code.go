package page

import (
	"fmt"
	"go/scanner"
	"go/token"
	"html"
	"html/template"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// CodeBlock is some code, and the name of its language.
type CodeBlock struct{ Language, Text string }

// Change shows the way from one text to another: as a diff, or as both if they share too little for that to be readable.
func Change(oldName, newName, before, after string) []CodeBlock {
	const leastShared = 0.4
	telling := func(text string) []string {
		lines := strings.Split(strings.ReplaceAll(text, "\t", ""), "\n")
		return slices.DeleteFunc(lines, func(line string) bool { return len(line) <= len("})") })
	}
	old, now := telling(before), telling(after)
	shared := slices.DeleteFunc(slices.Clone(now), func(line string) bool { return !slices.Contains(old, line) })
	if float64(len(shared)) < leastShared*float64(min(len(old), len(now))) {
		return []CodeBlock{
			{"go", "// Before: " + oldName + "\n" + before},
			{"go", "// After: " + newName + "\n" + after},
		}
	}
	return []CodeBlock{{"diff", strings.TrimRight(udiff.Unified(oldName, newName, before+"\n", after+"\n"), "\n")}}
}

// Fenced writes blocks as Markdown.
func Fenced(blocks []CodeBlock) string {
	var fenced []string
	for _, block := range blocks {
		fenced = append(fenced, Code(block.Language, block.Text))
	}
	return strings.Join(fenced, "\n\n")
}

// highlight escapes Go code, and marks its keywords, comments and literals. Whatever is not Go stays as it is.
func highlight(code string) template.HTML {
	var out strings.Builder
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", 1, len(code)), []byte(code), nil, scanner.ScanComments)
	written := 0
	for position, kind, text := tokens.Scan(); kind != token.EOF; position, kind, text = tokens.Scan() {
		class, start := "", int(position)-1
		switch {
		case kind.IsKeyword():
			class = "keyword"
		case kind == token.COMMENT:
			class = "comment"
		case kind.IsLiteral() && kind != token.IDENT:
			class = "literal"
		}
		if class != "" && start >= written && strings.HasPrefix(code[start:], text) {
			fmt.Fprintf(&out, `%s<span class="%s">%s</span>`, html.EscapeString(code[written:start]), class,
				html.EscapeString(text))
			written = start + len(text)
		}
	}
	return template.HTML(out.String() + html.EscapeString(code[written:]))
}

// HTML gives every line an element, so that a script or a style can mark it.
func (b CodeBlock) HTML() template.HTML {
	var out strings.Builder
	for line := range strings.Lines(b.Text) {
		class, marked := "", html.EscapeString(line)
		if b.Language == "diff" {
			class = map[byte]string{'+': " added", '-': " removed", '@': " comment"}[line[0]]
		}
		if b.Language == "diff" || b.Language == "go" {
			marked = string(highlight(line))
		}
		fmt.Fprintf(&out, `<span class="line%s">%s</span>`, class, marked)
	}
	return template.HTML("<pre><code>" + out.String() + "</code></pre>")
}

// fences has goldmark colour the code of a post.
type fences struct{}

// RegisterFuncs implements [renderer.NodeRenderer].
func (fences) RegisterFuncs(to renderer.NodeRendererFuncRegisterer) {
	to.Register(
		ast.KindFencedCodeBlock,
		func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			fence, isFence := node.(*ast.FencedCodeBlock)
			if !isFence || !entering {
				return ast.WalkContinue, nil
			}
			_, err := w.WriteString(
				string(CodeBlock{string(fence.Language(source)), string(fence.Lines().Value(source))}.HTML()) + "\n",
			)
			return ast.WalkContinue, err
		},
	)
}
