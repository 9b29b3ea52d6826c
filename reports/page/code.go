package page

import (
	"fmt"
	"go/scanner"
	"go/token"
	"html"
	"html/template"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// UnifiedDiff returns the change from one text to another.
func UnifiedDiff(oldName, newName, before, after string) string {
	return strings.TrimRight(udiff.Unified(oldName, newName, before+"\n", after+"\n"), "\n")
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

func highlightDiff(diff string) (marked template.HTML) {
	for line := range strings.Lines(diff) {
		class := map[byte]template.HTML{'+': "added", '-': "removed", '@': "comment"}[line[0]]
		marked += `<span class="line ` + class + `">` + highlight(line) + "</span>"
	}
	return marked
}
