package chart

import (
	"bytes"
	"image/color"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// makePDFsRepeatable removes the clock and map order from fpdf's output.
var makePDFsRepeatable = sync.OnceFunc(func() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
})

// PDF returns the chart as a one-page document with its fonts embedded.
func (c *Chart) PDF(theme *Theme) ([]byte, error) {
	makePDFsRepeatable()
	d := &drawing{Chart: c, theme: theme, width: wideWidth, typesetter: typesetter{canDraw: func(r rune) bool {
		_, encodable := charmap.Windows1252.EncodeRune(r)
		return encodable
	}}}
	var canvas pdfCanvas
	d.render(func(width, height vg.Length) vg.Canvas {
		canvas = pdfCanvas{vgpdf.New(width, height)}
		canvas.SetColor(theme.paper)
		canvas.Fill(rectangle(0, 0, width, height).Path())
		return canvas
	})
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return out.Bytes(), err
}

// pdfCanvas steps around vgpdf's faults.
type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor passes channels that are not premultiplied; vgpdf would darken a faded colour.
func (p pdfCanvas) SetColor(c color.Color) {
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	p.Canvas.SetColor(rawColour{uint32(n.R) << 8, uint32(n.G) << 8, uint32(n.B) << 8, uint32(n.A) * 0x101})
}

// FillString passes Windows-1252, since vgpdf garbles UTF-8. It also embeds every font under one file
// name, so that a second takes the shapes of the first: bold and code are
// drawn as outlines, over unseen text to search.
func (p pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if face.Font.Weight == xfont.WeightBold || face.Font.Variant == "Mono" {
		p.Fill(outlines(face, at, text))
		p.SetColor(color.Transparent)
		face = pen{size: face.Font.Size}.face()
	}
	var encoded []byte
	for _, r := range text {
		b, _ := charmap.Windows1252.EncodeRune(r) // the typesetter has spelled out the rest
		encoded = append(encoded, b)
	}
	p.Canvas.FillString(face, at, string(encoded))
}

func outlines(face font.Face, at vg.Point, text string) (path vg.Path) {
	em := fixed.I(int(face.Face.UnitsPerEm()))
	for _, r := range text {
		// The font has every character of Windows-1252.
		index, _ := face.Face.GlyphIndex(nil, r)
		segments, _ := face.Face.LoadGlyph(nil, index, em, nil)
		var last vg.Point
		for _, segment := range segments {
			point := func(i int) vg.Point {
				return at.Add(
					vg.Point{
						X: vg.Length(segment.Args[i].X),
						Y: -vg.Length(segment.Args[i].Y),
					}.Scale(face.Font.Size / vg.Length(em)),
				)
			}
			switch control := point(0); segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(control)
			case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
				path.CubeTo(last.Add(control.Scale(2)).Scale(1.0/3), point(1).Add(control.Scale(2)).Scale(1.0/3),
					point(1))
			default:
				path.Line(control)
			}
			last = path[len(path)-1].Pos
		}
		at.X += face.Width(string(r))
	}
	return path
}
