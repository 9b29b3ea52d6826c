package page

import (
	"bytes"
	"embed"
	"encoding/csv"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"puzzlebench/reports/chart"
	"puzzlebench/reports/figure"
)

//go:embed web
var web embed.FS

func asset(name string) string {
	content, err := web.ReadFile("web/" + name)
	if err != nil {
		panic(err) // embedded when this was built
	}
	return string(content)
}

func styles() template.CSS {
	light, dark := chart.Light.StyleVariables(), chart.Dark.StyleVariables()
	const themes = ":root,[data-theme=light]{%s}\n[data-theme=dark]{%s}\n" +
		"@media (prefers-color-scheme: dark){:root:not([data-theme]){%[2]s}}\n"
	return template.CSS(fmt.Sprintf(themes, light, dark) + asset("page.css"))
}

// functions are those of every page's template.
func functions(links Links) template.FuncMap {
	return template.FuncMap{
		"styles": styles,
		"script": func(own ...string) (script template.JS) {
			for _, name := range append([]string{"page.js", "points.js", "actions.js"}, own...) {
				script += template.JS(asset(name))
			}
			return script
		},
		// Package chart escapes all text in its drawings.
		"drawing": func(f *figure.Figure, narrow bool) template.HTML {
			return template.HTML(f.Chart().InlineSVG(narrow))
		},
		// The Markdown names the files as Download gives them.
		"markdown":   Links{Dir: ".", Format: "svg"}.Picture,
		"address":    func(f *figure.Figure) string { return links.address(f, chart.Light) },
		"paragraphs": func(text string) []string { return strings.Split(text, "\n\n") },
		"highlight":  highlight,
		"goCode":     func(text string) template.HTML { return CodeBlock{"go", text}.HTML() },
		"csv": func(f *figure.Figure) (string, error) {
			var text strings.Builder
			err := csv.NewWriter(&text).WriteAll(chartRows(f.Chart()))
			return text.String(), err
		},
	}
}

// HTML writes the report as one page that needs no other file and no network.
func (d *Document) HTML(w io.Writer, links Links) error {
	page, err := template.New("report").Funcs(functions(links)).Parse(asset("parts.html") + asset("report.html"))
	if err != nil {
		return err
	}
	return page.Execute(w, d)
}

// Post turns an author's Markdown into one HTML file. Their own HTML passes through.
func Post(title string, markdown []byte) ([]byte, error) {
	var body, out bytes.Buffer
	converter := goldmark.New(
		goldmark.WithExtensions(extension.GFM, extension.Footnote),
		goldmark.WithRendererOptions(
			goldmarkhtml.WithUnsafe(),
			renderer.WithNodeRenderers(util.Prioritized(fences{}, 0)),
		),
	)
	if err := converter.Convert(markdown, &body); err != nil {
		return nil, err
	}
	page, err := template.New("post").Parse(asset("post.html"))
	if err != nil {
		return nil, err
	}
	err = page.Execute(&out, struct {
		Title  string
		Styles template.CSS
		Body   template.HTML
	}{title, styles(), template.HTML(body.String())})
	return out.Bytes(), err
}
