package page

import (
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"puzzlebench/reports/figure"
)

func TestAnyNameSurvivesMarkdown(t *testing.T) {
	pieces := strings.Fields(
		`<b> a|b =1+1 * _ ** ~~ # - + 1. 2) [ ] ( ) ! \ &amp; $ http://x.y www.x.y a@b.c : --- x ` + "`",
	)
	tags, rng := regexp.MustCompile(`<[^>]*>`), rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		name := ""
		for range 1 + rng.IntN(5) {
			name += pieces[rng.IntN(len(pieces))] + []string{"", " "}[rng.IntN(2)]
		}
		name = strings.TrimSpace(name)
		var m Markdown
		m.Block(Escape(name))
		m.Block("## " + Escape(name))
		m.List("", []string{name})
		m.Table(figure.Table{Rows: [][]string{{name, name}, {name, name}}})
		m.Block(Code("", name))
		page, err := Post("", []byte(m.String()))
		if err != nil {
			t.Fatal(err)
		}
		_, body, _ := strings.Cut(string(page), "<body>")
		got := strings.Fields(html.UnescapeString(tags.ReplaceAllString(body, " ")))
		if strings.Join(got, " ") != strings.TrimSpace(strings.Repeat(name+" ", 8)) {
			t.Fatalf("%q became %s", name, body)
		}
	}
}

func TestFormulasStayTextInCSV(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "@a": "'@a", "\t-2": "'\t-2", "+x": "'+x", "a=1": "a=1", "": ""} {
		if got := CSVText(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
