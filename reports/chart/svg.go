package chart

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Arial and Helvetica share Liberation Sans's widths, so the layout holds with any of them.
const fontFamilies = "'Liberation Sans', Arimo, Arial, Helvetica, sans-serif"

// SVG returns the chart as a file of its own.
func (c *Chart) SVG(theme *Theme) []byte {
	d := &drawing{Chart: c, theme: theme, width: wideWidth}
	return []byte(`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + d.svg(strings.NewReplacer(), false))
}

// NarrowSVG returns the chart as a file that is laid out for a phone.
func (c *Chart) NarrowSVG(theme *Theme) []byte {
	unsized := *c
	unsized.Width, unsized.Height = 0, 0
	return []byte((&drawing{Chart: &unsized, theme: theme, width: narrowWidth}).svg(strings.NewReplacer(), false))
}

// InlineSVG returns the chart for a web page, with a hotspot on every point and the colours of [StyleVariables].
func (c *Chart) InlineSVG(narrow bool) string {
	d := &drawing{Chart: c, theme: Light, width: wideWidth}
	if narrow {
		d.width = narrowWidth
	}
	var pairs []string
	for i, colour := range Light.all() {
		pairs = append(pairs, hex(colour), fmt.Sprintf("var(--c%d)", i))
	}
	return d.svg(strings.NewReplacer(pairs...), true)
}

// StyleVariables returns the CSS declarations that give an inline chart this theme.
func (t *Theme) StyleVariables() string {
	var css strings.Builder
	for i, colour := range t.all() {
		fmt.Fprintf(&css, "--c%d:%s;", i, hex(colour))
	}
	return css.String()
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02X%02X%02X", c.R, c.G, c.B) }

// svg wraps vgsvg's drawing in a root element that is accessible and scales.
func (d *drawing) svg(colours *strings.Replacer, interactive bool) string {
	var canvas *svgCanvas
	height := d.render(func(width, height vg.Length) vg.Canvas {
		canvas = &svgCanvas{Canvas: vgsvg.New(width, height)}
		return canvas
	})
	var drawn bytes.Buffer
	_, _ = canvas.WriteTo(&drawn) // a buffer takes everything
	_, shapes, _ := strings.Cut(strings.TrimSuffix(drawn.String(), "</svg>\n"),
		`xlink">`+"\n") // the end of vgsvg's own root tag
	shapes = canvas.withLengths(shapes)

	var out strings.Builder
	title := html.EscapeString(d.rewording.Replace(d.Title))
	role, name := `role="img"`, "<title>"+title+"</title>"
	if interactive { // a title would pop up over the points' own values
		role, name = `role="group" aria-label="`+title+`"`, ""
	}
	fmt.Fprintf(
		&out,
		`<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %.6g %.6g" `+
			`%s font-family="%s" stroke-linejoin="round">`+"\n",
		cmp.Or(vg.Length(d.Width), d.width),
		cmp.Or(vg.Length(d.Height), height),
		d.width,
		height,
		role,
		fontFamilies,
	)
	fmt.Fprintf(&out, "%s<desc>%s</desc>\n"+`<rect width="100%%" height="100%%" style="fill:%s"/>`+"\n",
		name, html.EscapeString(d.Description), colours.Replace(hex(d.theme.paper)))
	// Quotes in text are escaped, so this finds only real attributes and never edits a user's words.
	for i, piece := range strings.Split(shapes, `style="`) {
		if style, rest, _ := strings.Cut(piece, `"`); i > 0 {
			piece = `style="` + colours.Replace(inheritFont.Replace(style)) + `"` + rest
		}
		out.WriteString(piece)
	}
	for i := 0; interactive && i < len(d.hotspots); i++ {
		spot := d.hotspots[i]
		fmt.Fprintf(
			&out,
			`<circle class="spot" cx="%.1f" cy="%.1f" r="6" data-curve="%d" data-x="%g" `+
				`role="img" aria-label="%s"/>`+"\n",
			spot.at.X,
			height-spot.at.Y,
			spot.curve,
			spot.x,
			html.EscapeString(spot.tip),
		)
	}
	return out.String() + "</svg>\n"
}

var inheritFont = strings.NewReplacer("font-family:Liberation Mono;",
	"font-family:Liberation Mono,Menlo,Courier New,monospace;", "font-family:Liberation Sans;", "",
	"font-variant:normal;", "", "font-weight:normal;", "", "font-style:normal;", "")

// svgCanvas keeps colours exact: vgsvg divides by alpha and rounds down, which can lose one in a channel.
type svgCanvas struct {
	*vgsvg.Canvas
	// lengths has the width of each text so far, or 0 where a browser's would rightly differ.
	lengths []vg.Length
}

// FillString implements vg.Canvas.
func (s *svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	s.Canvas.FillString(face, at, text)
	length := face.Width(text)
	// A browser collapses spaces, and has its own fonts for other scripts.
	collapses := strings.Contains(" "+text+" ", "  ")
	if collapses || strings.ContainsFunc(text, func(r rune) bool { return !hasGlyph(r) }) {
		length = 0
	}
	s.lengths = append(s.lengths, length)
}

// withLengths holds each text to the width that it was laid out with. A machine with
// none of the [fontFamilies] draws in a wider font, and labels would collide or be cut off.
func (s *svgCanvas) withLengths(shapes string) string {
	const tag = "<text " // in a user's words the bracket is escaped
	pieces := strings.Split(shapes, tag)
	for i, length := range s.lengths {
		if length > 0 {
			fit := fmt.Sprintf(` textLength="%.1f" lengthAdjust="spacingAndGlyphs" transform=`, length)
			pieces[i+1] = strings.Replace(pieces[i+1], " transform=", fit, 1)
		}
	}
	return strings.Join(pieces, tag)
}

// SetColor implements vg.Canvas.
func (s *svgCanvas) SetColor(c color.Color) {
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	alpha := uint32(n.A) * 0x101
	channel := func(v uint8) uint32 { return (2*uint32(v) + 1) * alpha / (2 * 0xFF) }
	s.Canvas.SetColor(rawColour{channel(n.R), channel(n.G), channel(n.B), alpha})
}

// rawColour hands a back end exactly these channels.
type rawColour [4]uint32

// RGBA implements color.Color.
func (c rawColour) RGBA() (r, g, b, a uint32) { return c[0], c[1], c[2], c[3] }
