package chart

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/png"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// A length of 1 is a pixel in SVG and two in PNG.
const pngScale = 2

// PNG returns the chart at twice its size, for dense screens, unless it has a size of its own.
func (c *Chart) PNG(theme *Theme) ([]byte, error) {
	d := &drawing{Chart: c, theme: theme, width: wideWidth, typesetter: typesetter{canDraw: hasGlyph}}
	var canvas *pngCanvas
	d.render(func(width, height vg.Length) vg.Canvas {
		d.scale = cmp.Or(d.scale, pngScale)
		dpi := vgimg.UseDPI(int(d.scale*vg.Inch + 0.5))
		canvas = &pngCanvas{
			Canvas: vgimg.NewWith(vgimg.UseWH(width, height), dpi, vgimg.UseBackgroundColor(theme.paper)),
			scale:  d.scale,
		}
		return canvas
	})
	var out bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	err := encoder.Encode(&out, paletted(canvas.Image().(*image.RGBA)))
	return out.Bytes(), err
}

// pngCanvas draws text straight onto the image. No text here is turned, and
// vgimg's resampling of every glyph takes several times as long.
type pngCanvas struct {
	*vgimg.Canvas
	colour color.Color
	scale  vg.Length
}

// SetColor implements vg.Canvas.
func (p *pngCanvas) SetColor(c color.Color) {
	p.colour = c
	p.Canvas.SetColor(c)
}

// FillString implements vg.Canvas.
func (p *pngCanvas) FillString(face font.Face, at vg.Point, text string) {
	drawer := xfont.Drawer{
		Dst: p.Image(), Src: image.NewUniform(p.colour), Face: unkerned{face.FontFace(p.DPI())},
		Dot: fixed.P(int(p.scale*at.X+0.5), p.Image().Bounds().Dy()-int(p.scale*at.Y+0.5)),
	}
	drawer.DrawString(text)
}

// unkerned is a face without its kerning, which does not shrink with the type, and so makes small letters collide.
type unkerned struct{ xfont.Face }

// Kern implements font.Face.
func (unkerned) Kern(_, _ rune) fixed.Int26_6 { return 0 }
