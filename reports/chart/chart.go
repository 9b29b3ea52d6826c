// Package chart draws line charts, bar charts and maps that need no retouching. It is the
// only importer of gonum/plot, and knows nothing of benchmarks.
//
// A [Chart] is plain data. Drawing lays it out from the top (title, subtitle,
// axes, footer) and grows the picture to fit, so no text is clipped. Lines are
// labelled where they end instead of in a legend. The same Chart always gives
// the same bytes.
package chart

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Chart is a line chart if it has Curves. Otherwise it has rows: bars from zero, or dots where the axis is logarithmic.
type Chart struct {
	Title, Subtitle, Footer string
	// Description gives the numbers to a reader who cannot see the picture.
	Description string
	// Notes say how the numbers were got. They are not drawn: a page prints them beside the picture.
	Notes []string
	// Bars run along Y, which is drawn horizontally.
	X, Y   Axis
	Curves []Curve
	Bars   []Bar
	// Headings, if set, stand above the bars' Columns, which then take the place of their notes.
	Headings []string
	// Frames make it a flame graph instead, Code a listing, and Grid a map.
	Frames []Frame
	Code   []CodeLine
	Grid   *Grid
	// Noise is the fraction shaded on either side of 1 on a ratio axis.
	Noise float64
	Marks []Mark
	// Rewordings holds pairs of an old text and a new one, which change any words that are drawn.
	Rewordings []string
	// Width and Height, if set, are the picture's exact pixels. The type grows with it, so a slide reads from afar.
	Width, Height int
}

// Axis is logarithmic unless Linear is set or its values forbid it.
type Axis struct {
	Label string
	// Unit is a benchmark unit, [Ratio], [Share], or empty for plain numbers.
	Unit   string
	Linear bool
	// Names, if there are any, are the only ticks.
	Names map[float64]string
	// From and To, if they differ, are its ends. All values must lie between them; intervals are cut off there.
	From, To float64
}

// Units that are not a benchmark's.
const (
	Ratio = "×" // gets a line at 1
	Share = "%" // values are percentages
)

// Point is a value and its interval, which is NaN if there is none.
type Point struct {
	X, Value, Low, High float64
	// AfterGap says that sizes before it were left out, so the line that leads to it is dotted.
	AfterGap bool
	// Tip is shown when the point is hovered or focused on a web page.
	Tip string
	// Tag is a few letters that stand by the point, in a ring.
	Tag string
}

func (p Point) bounded() bool { return !math.IsNaN(p.Low) }

// Curve is one labelled line. Its points ascend by X.
type Curve struct {
	// Note may have several lines.
	Label, Note string
	Style       Style
	Points      []Point
	// Cut marks a curve that could not go on; Note then says where it stops.
	Cut bool
}

// Bar is one labelled row.
type Bar struct {
	Label, Note string
	Columns     []string
	Style       Style
	Point
	// Absent rows have only their Note.
	Absent bool
	// From, if set, is where the row's dot has come from. Samples, if there are any, are drawn in its place.
	From    float64
	Samples []float64
}

// Mark flags a stretch of the X axis, and names it in a word or two.
type Mark struct {
	From, To float64
	Label    string
}

// hotspot is where a point was drawn.
type hotspot struct {
	at  vg.Point
	tip string
	// Spots of one curve are reached with left and right, and those of one x with up and down.
	curve int
	x     float64
}

// drawing is one rendering of a chart.
type drawing struct {
	*Chart
	typesetter
	theme *Theme
	// width is in points, which scale turns into pixels.
	width, scale vg.Length
	hotspots     []hotspot
}

const (
	wideWidth, narrowWidth = 760, 360
	gap                    = 8
)

func (d *drawing) narrow() bool { return d.width < (wideWidth+narrowWidth)/2 }

// body is the part between the subtitle and the footer.
type body interface {
	height() vg.Length
	// fit makes it so high, and reports whether it is still legible.
	fit(height vg.Length) bool
	draw(draw.Canvas)
}

// layout is a chart's parts, set for one width.
type layout struct {
	margin                  vg.Length
	title, subtitle, footer block
	content                 body
}

func (l layout) surroundings() vg.Length {
	return 2*l.margin + l.title.height() + l.subtitle.height() + l.footer.height() + 3.5*gap
}

func (d *drawing) layOut() layout {
	l, titleSize := layout{margin: 20}, vg.Length(18)
	if d.narrow() {
		l.margin, titleSize = gap, 15
	}
	inner := d.width - 2*l.margin
	l.title = d.setTitle(titleSize, inner)
	l.subtitle = d.set(d.Subtitle, pen{13, false, d.theme.muted}, inner, 5)
	for paragraph := range strings.Lines(d.Footer) {
		l.footer = append(l.footer, d.set(paragraph, pen{11, false, d.theme.muted}, inner, 9)...)
	}
	switch {
	case len(d.Curves) > 0:
		l.content = newLines(d, inner)
	case len(d.Frames) > 0:
		l.content = newFlame(d, inner)
	case d.Grid != nil:
		l.content = newTiles(d, inner)
	case len(d.Code) > 0:
		l.content = newListing(d, inner)
	default:
		l.content = newBars(d, inner)
	}
	return l
}

// setTitle keeps a wide chart's title to two lines: by smaller type, and then by shortening its longest words.
func (d *drawing) setTitle(size, width vg.Length) block {
	const mostLines, mostIfNarrow, smallestType, shortestWord = 2, 6, 15, 16
	words := strings.Fields(d.rewording.Replace(d.Title))
	setter := d.typesetter
	setter.rewording = nil
	for longest := 64; ; {
		shortened := slices.Clone(words)
		for i, word := range words {
			if letters := []rune(word); len(letters) > longest {
				shortened[i] = string(letters[:longest/2]) + "…" + string(letters[len(letters)-longest/2:])
			}
		}
		title := setter.setBalanced(strings.Join(shortened, " "), pen{size, true, d.theme.ink}, width, mostIfNarrow)
		switch {
		case len(title) <= mostLines, d.narrow(), longest <= shortestWord:
			return title
		case size > smallestType:
			size--
		default:
			longest -= 4
		}
	}
}

// layOutToSize finds the largest type with which the chart fits its Width and Height.
func (d *drawing) layOutToSize() (layout, vg.Length) {
	const largestType, pointsPerInch, smallestDPI = 680, 72, 8
	points := min(max(d.Width, narrowWidth), largestType)
	// A PNG takes only a whole number of dots an inch.
	for dpi := math.Floor(pointsPerInch * float64(d.Width) / float64(points)); ; dpi = math.Floor(0.96 * dpi) {
		d.scale = vg.Length(dpi / pointsPerInch)
		d.width = vg.Length(d.Width) / d.scale
		l, height := d.layOut(), vg.Length(d.Height)/d.scale
		if l.content.fit(height-l.surroundings()) || dpi <= smallestDPI {
			return l, height
		}
	}
}

// render lays the chart out, asks for a canvas of the size that it needs, and draws.
func (d *drawing) render(newCanvas func(width, height vg.Length) vg.Canvas) (height vg.Length) {
	var l layout
	d.rewording = strings.NewReplacer(d.Rewordings...)
	if d.Width > 0 {
		l, height = d.layOutToSize()
	} else {
		l = d.layOut()
		height = vg.Length(math.Ceil(float64(l.surroundings() + l.content.height())))
	}
	c := draw.NewCanvas(newCanvas(d.width, height), d.width, height)
	top := height - l.margin
	l.title.draw(c, vg.Point{X: l.margin, Y: top}, left)
	top -= l.title.height() + gap/2
	l.subtitle.draw(c, vg.Point{X: l.margin, Y: top}, left)
	top -= l.subtitle.height() + 1.5*gap
	l.content.draw(
		draw.Canvas{Canvas: c.Canvas, Rectangle: rectangle(l.margin, top-l.content.height(), d.width-l.margin, top)},
	)
	l.footer.draw(c, vg.Point{X: l.margin, Y: l.margin + l.footer.height()}, left)
	return height
}

func rectangle(x0, y0, x1, y1 vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: min(x0, x1), Y: min(y0, y1)}, Max: vg.Point{X: max(x0, x1), Y: max(y0, y1)}}
}
