package reports

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPageEmbedsItsAuthorsImages(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"my grid.svg": "<svg/>", "a.gif": "GIF89a", "key.png": "secret"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	const svg, gif = "data:image/svg+xml;base64,PHN2Zy8+", "data:image/gif;base64,R0lGODlh"
	for page, want := range map[string]string{
		`<img src="my%20grid.svg" alt="a > b">`:    `<img src="` + svg + `" alt="a > b">`,
		`<IMG alt='src=x.png' SRC=a.gif>`:          `<IMG alt='src=x.png' src="` + gif + `">`,
		`<source srcset="a.gif 1x, a.gif?v=2 2x">`: `<source srcset="` + gif + ` 1x, ` + gif + ` 2x">`,
		`<img src="https://example.com/a.gif">`:    `<img src="https://example.com/a.gif">`,
		`<img src="/static/a.gif">`:                `<img src="/static/a.gif">`,
		`<code>&lt;img src="gone.png"&gt;</code>`:  `<code>&lt;img src="gone.png"&gt;</code>`,
	} {
		if got, err := embedImages([]byte(page), t.TempDir(), dir); err != nil || string(got) != want {
			t.Errorf("%s gives %s, %v", page, got, err)
		}
	}
	for name, want := range map[string]string{"gone.png": "there is no", "key.png": "not an image"} {
		_, err := embedImages([]byte(`<img src="`+name+`">`), dir)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAMarkdownPostLeadsToEveryKindOfImage(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.png", "my b.png"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, form := range []string{
		"![x](§a.png)", "![x](<§my b.png>)", "![x](§my%20b.png 'title')", "[x]: §a.png", "<img src='§a.png'>",
		`<source srcset="§a.png 1x, §a.png 2x">`, "![x](gone.png)", "[x]: https://example.com/a.png",
	} {
		got := relinkImages(strings.ReplaceAll(form, "§", ""), dir, filepath.Join(dir, "out"))
		if got != strings.ReplaceAll(form, "§", "../") {
			t.Errorf("%s gives %s", form, got)
		}
	}
}
