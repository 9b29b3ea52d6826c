package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Theme is the colours of a chart.
type Theme struct {
	Name                               string
	paper, ink, muted, grid, noiseTint color.NRGBA
	series                             [Colours]color.NRGBA
}

// Colours is the number of colours, and of markers. Styles past it mix the two anew.
const Colours = 8

// The hues are Okabe and Ito's, which stay apart under colour blindness, with
// their lightness moved so that text in them is readable on each background.
var (
	Light = &Theme{
		"light",
		rgb(0xFFFFFF),
		rgb(0x1F2328),
		rgb(0x59636E),
		rgb(0xE4E7EB),
		rgb(0xD5DAE0),
		[Colours]color.NRGBA{
			rgb(0xCC5200),
			rgb(0x00875F),
			rgb(0x0062A3),
			rgb(0xB8548C),
			rgb(0xA87900),
			rgb(0x2B93CF),
			rgb(0x30343A),
			rgb(0x5F3DC4),
		},
	}
	Dark = &Theme{
		"dark",
		rgb(0x0D1117),
		rgb(0xF0F3F6),
		rgb(0x9FA8B3),
		rgb(0x252B34),
		rgb(0x39414C),
		[Colours]color.NRGBA{
			rgb(0xFF8A47),
			rgb(0x2FCB9B),
			rgb(0x4A9BF0),
			rgb(0xE694C2),
			rgb(0xEDC843),
			rgb(0x9ADBFF),
			rgb(0xDDE1E6),
			rgb(0xAE97FF),
		},
	}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xFF}
}

func (t *Theme) all() []color.NRGBA {
	return append([]color.NRGBA{t.paper, t.ink, t.muted, t.grid, t.noiseTint}, t.series[:]...)
}

func faded(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

// Style is a colour and a marker, numbered from 0.
type Style int

// Styles with a fixed look.
const (
	// Quiet is grey and dashed, for what is only there for reference.
	Quiet Style = -1
	// Neutral is grey, for what is measured and not singled out.
	Neutral Style = -2
	Bad     Style = 0
	Good    Style = 1
	Plain   Style = 2
)

// Colour numbers the style's colour.
func (s Style) Colour() int { return int(s) % Colours }

// Resembles reports whether two colours differ, but mostly in lightness: the
// two blues, blue and violet, or orange and ochre.
func (s Style) Resembles(other Style) bool {
	pair := [2]int{min(s.Colour(), other.Colour()), max(s.Colour(), other.Colour())}
	return pair == [2]int{2, 5} || pair == [2]int{2, 7} || pair == [2]int{0, 4}
}

// Marker numbers the style's marker.
func (s Style) Marker() int { return (int(s) + 3*(int(s)/Colours)) % Colours }

func (t *Theme) colour(s Style) color.NRGBA {
	switch s {
	case Quiet:
		return faded(t.muted, 0xB0)
	case Neutral:
		return t.muted
	}
	return t.series[s.Colour()]
}

// Variable names the CSS variable that holds the style's colour on a page.
func (s Style) Variable() string {
	return fmt.Sprint("--c", slices.Index(Light.all(), faded(Light.colour(s), 0xFF)))
}

const markerRadius = 3.6

// markers are regular polygons, or stars where inner is set. With no corners, one is a circle.
var markers = [Colours]struct {
	corners             int
	turn, radius, inner float64
}{
	{4, 0, 1.3, 0}, {3, 0, 1.35, 0}, {0, 0, 1, 0}, {4, 0.5, 1.25, 0},
	{3, 0.5, 1.35, 0}, {10, 0, 1.55, 0.7}, {5, 0, 1.15, 0}, {8, 0, 1.55, 0.6},
}

// addMarker appends the style's marker to a path, so that a whole curve's take one fill.
func addMarker(path *vg.Path, s Style, at vg.Point) {
	if s < 0 {
		s = Plain
	}
	shape := markers[s.Marker()]
	if shape.corners == 0 {
		*path = append(*path, circle(at, markerRadius)...)
	}
	for i := range shape.corners {
		radius := shape.radius
		if shape.inner > 0 && i%2 == 1 {
			radius = shape.inner
		}
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + shape.turn) / float64(shape.corners))
		corner := at.Add(vg.Point{X: vg.Length(sin), Y: vg.Length(cos)}.Scale(vg.Length(radius * markerRadius)))
		if i == 0 {
			path.Move(corner)
		} else {
			path.Line(corner)
		}
	}
	path.Close()
}

func fill(c draw.Canvas, colour color.NRGBA, path vg.Path) {
	if len(path) > 0 {
		c.SetColor(colour)
		c.Fill(path)
	}
}

// stroke draws straight segments, given as pairs of ends.
func stroke(c draw.Canvas, style draw.LineStyle, ends ...vg.Point) {
	var path vg.Path
	for i := 0; i < len(ends); i += 2 {
		path.Move(ends[i])
		path.Line(ends[i+1])
	}
	if len(path) > 0 {
		c.SetLineStyle(style)
		c.Stroke(path)
	}
}

// circle is made of curves, since an arc ends the path in a PDF.
func circle(centre vg.Point, radius vg.Length) (path vg.Path) {
	const handle = 4.0 / 3
	side, up := vg.Point{X: radius}, vg.Point{Y: handle * radius}
	path.Move(centre.Add(side))
	path.CubeTo(centre.Add(side).Add(up), centre.Sub(side).Add(up), centre.Sub(side))
	path.CubeTo(centre.Sub(side).Sub(up), centre.Add(side).Sub(up), centre.Add(side))
	return path
}
