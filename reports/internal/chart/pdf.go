package chart

import (
	"bytes"
	"image/color"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	xfont "golang.org/x/image/font"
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

// FillString passes Windows-1252, and bold as a typeface of its own: vgpdf takes neither UTF-8 nor a weight.
func (p pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if face.Font.Weight == xfont.WeightBold {
		face.Font.Typeface, face.Font.Weight = face.Font.Typeface+"Bold", xfont.WeightNormal
	}
	var encoded []byte
	for _, r := range text {
		b, _ := charmap.Windows1252.EncodeRune(r) // the typesetter has spelled out the rest
		encoded = append(encoded, b)
	}
	p.Canvas.FillString(face, at, string(encoded))
}
