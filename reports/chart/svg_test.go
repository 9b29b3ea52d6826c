package chart

import (
	"regexp"
	"testing"
)

func TestTextKeepsItsWidthInAnyFont(t *testing.T) {
	for title, held := range map[string]bool{"wide <text words": true, "한국어": false} {
		c := &Chart{Title: title, Bars: []Bar{{Label: "a", Point: Point{Value: 1, Low: 1, High: 1}}}}
		drawn := c.SVG(Light)
		withLength := regexp.MustCompile(`textLength="[1-9][^>]*>(wide &lt;text words|한국어)<`)
		if got := withLength.Match(drawn); got != held {
			t.Errorf("%q is drawn as %s", title, drawn)
		}
	}
}
