package chart

import (
	"fmt"
	"image/color"
	"strings"
	"sync"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var fonts = sync.OnceValue(func() *font.Cache { return font.NewCache(liberation.Collection()) })

// pen is how text looks.
type pen struct {
	size   vg.Length
	bold   bool
	colour color.NRGBA
}

func (p pen) style() text.Style {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: p.size}
	if p.bold {
		face.Weight = xfont.WeightBold
	}
	return text.Style{Color: p.colour, Font: face, Handler: text.Plain{Fonts: fonts()}}
}

func (p pen) face() font.Face { return fonts().Lookup(p.style().Font, p.size) }

func hasGlyph(r rune) bool {
	if r < unicode.MaxASCII {
		return true
	}
	index, err := pen{}.face().Face.GlyphIndex(nil, r)
	return err == nil && index != 0
}

// asciiWidths holds the advances of plain and bold ASCII at size 1, since measuring is most of a layout's work.
var asciiWidths = sync.OnceValue(func() map[bool]*[unicode.MaxASCII]vg.Length {
	widths := map[bool]*[unicode.MaxASCII]vg.Length{false: {}, true: {}}
	for bold, table := range widths {
		face := pen{size: 1, bold: bold}.face()
		for r := range table {
			table[r] = face.Width(string(rune(r)))
		}
	}
	return widths
})

// width leaves out kerning, which only tightens, and gives a full square to what a fallback font will draw.
func (p pen) width(s string) (width vg.Length) {
	ascii := asciiWidths()[p.bold]
	for _, r := range s {
		switch {
		case r < unicode.MaxASCII:
			width += ascii[r] * p.size
		case hasGlyph(r):
			face := p.face()
			width += face.Width(string(r))
		default:
			width += p.size
		}
	}
	return width
}

// typesetter breaks text into lines for one output format.
type typesetter struct {
	// canDraw, if set, tells the characters that the format can show. Others are spelled out, not dropped.
	canDraw   func(rune) bool
	rewording *strings.Replacer
}

func (t typesetter) legible(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch standIn := standIns[r]; {
		case t.canDraw == nil || t.canDraw(r):
			out.WriteRune(r)
		case standIn != "":
			out.WriteString(standIn)
		default:
			fmt.Fprintf(&out, "<U+%04X>", r)
		}
	}
	return out.String()
}

var standIns = map[rune]string{'≤': "<=", '−': "-", '→': "->", 'μ': "µ"}

// block is text broken into lines.
type block []line

type line struct {
	pen
	text string
	mono bool
}

// set breaks s into at most so many lines. What is left out is the middle, since names often differ at their ends.
func (t typesetter) set(s string, p pen, width vg.Length, most int) block {
	var b block
	if t.rewording != nil {
		s = t.rewording.Replace(s)
	}
	for rest := []rune(t.legible(strings.Join(strings.Fields(s), " "))); len(rest) > 0; {
		end := fitting(rest, p, width)
		if len(b) == most-1 && end < len(rest) {
			return append(b, line{pen: p, text: elide(rest, p, width)})
		}
		b, rest = append(b, line{pen: p, text: strings.TrimSpace(string(rest[:end]))}),
			[]rune(strings.TrimSpace(string(rest[end:])))
	}
	return b
}

// setBalanced evens out the lines, so that no word is left alone on the last.
func (t typesetter) setBalanced(s string, p pen, width vg.Length, most int) block {
	b := t.set(s, p, width, most)
	endsInAStub := func() bool { return len(b) > 1 && len(b) < most && b[len(b)-1:].width() < width/3 }
	for narrower := 0.95 * width; endsInAStub() && narrower > width/2; narrower *= 0.95 {
		if evener := t.set(s, p, narrower, most); len(evener) == len(b) {
			b = evener
		}
	}
	return b
}

// fitting returns how much of s goes on one line, ending at a space or else a separator if it can.
func fitting(s []rune, p pen, width vg.Length) int {
	space, separator := 0, 0
	for i, r := range s {
		// A number stays with its unit and with what it equals.
		if r == ' ' && s[i-1] != '=' && s[i+1] != '=' && (!unicode.IsDigit(s[i-1]) || !isUnit(s[i+1:])) {
			space = i
		}
		width -= p.width(string(r))
		if width < 0 && i > 0 {
			switch {
			case space > 0:
				return space
			case separator > 0:
				return separator
			default:
				return i
			}
		}
		if strings.ContainsRune("/_- ", r) {
			separator = i + 1
		}
	}
	return len(s)
}

func isUnit(s []rune) bool {
	word, _, _ := strings.Cut(string(s[:min(len(s), 5)]), " ")
	word = strings.TrimRight(word, ",.;")
	return word == "s" || word == "ms" || word == "µs" || word == "ns" || strings.HasSuffix(word, "B")
}

func elide(s []rune, p pen, width vg.Length) string {
	for keep := min(len(s)/2, int(width)); keep > 0; keep-- {
		if short := string(s[:keep]) + "…" + string(s[len(s)-keep:]); p.width(short) <= width {
			return short
		}
	}
	return "…"
}

const leading = 1.25

func (b block) height() (height vg.Length) {
	for _, l := range b {
		height += leading * l.size
	}
	return height
}

func (b block) width() (width vg.Length) {
	for _, l := range b {
		width = max(width, l.width(l.text))
	}
	return width
}

// Alignments, as the share of a line that lies left of its anchor.
const (
	left   = 0
	centre = 0.5
	right  = 1
)

// draw hangs the block from top.
func (b block) draw(c draw.Canvas, top vg.Point, alignment vg.Length) {
	const baseline = 0.97 // of the size, below a line's top
	for _, l := range b {
		c.SetColor(l.colour)
		face := l.face()
		if l.mono {
			face = fonts().Lookup(font.Font{Typeface: "Liberation", Variant: "Mono"}, l.size)
		}
		c.FillString(face, vg.Point{X: top.X - alignment*l.width(l.text), Y: top.Y - baseline*l.size}, l.text)
		top.Y -= leading * l.size
	}
}
