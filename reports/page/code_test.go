package page

import (
	"strings"
	"testing"
)

func TestUnlikeCodeIsShownWholeAndLikeCodeAsADiff(t *testing.T) {
	const before = "func a() {\n\tone()\n\ttwo()\n\tthree()\n}"
	blocks := Change("a", "b", before, strings.Replace(before, "two", "dos", 1))
	if len(blocks) != 1 || !strings.Contains(blocks[0].Text, "+\tdos()") {
		t.Errorf("%q", blocks)
	}
	blocks = Change("a", "b", before, "func b() {\n\tuno()\n\tdos()\n}")
	if len(blocks) != 2 || !strings.HasSuffix(blocks[0].Text, before) {
		t.Errorf("%q", blocks)
	}
}

func TestAPostHasColouredDiffsAndRealFootnotes(t *testing.T) {
	html, err := Post("t", []byte("Fast.[^1]\n\n```diff\n-if a<b {\n+for {\n```\n\n```html\n<i>\n```\n\n[^1]: Here.\n"))
	for _, want := range []string{`class="line removed">-<span class="keyword">if</span> a&lt;b`, `class="line added"`, "&lt;i&gt;", `href="#fn:1"`, `id="fn:1"`} {
		if err != nil || !strings.Contains(string(html), want) {
			t.Errorf("no %s: %v", want, err)
		}
	}
}
