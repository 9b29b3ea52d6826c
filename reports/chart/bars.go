package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// bars is the body of a chart of rows. A bar's length means nothing on a log axis, so there
// each row gets a dot. In a narrow chart, a row's label stands above it.
type bars struct {
	*drawing
	scale                 scale
	caption               block
	rows                  []barRow
	labelWidth, noteWidth vg.Length
	columns               columns
}

type barRow struct {
	Bar
	label, note block
	height      vg.Length
}

const (
	barThickness, dotRadius = 18, 5
	tickOverhang            = 14 // half a tick's label, where no column of labels makes room for it
)

func newBars(d *drawing, width vg.Length) *bars {
	b := &bars{drawing: d, columns: newColumns(d)}
	b.noteWidth = b.columns.width()
	for _, bar := range d.Bars {
		row, labelRoom, noteRoom := barRow{Bar: bar}, 0.36*width, 0.24*width
		if d.narrow() {
			labelRoom, noteRoom = width, 0.4*width
		}
		if bar.Absent {
			noteRoom *= 2
		}
		row.label = d.set(bar.Label, pen{13, false, d.theme.ink}, labelRoom, 3)
		if len(b.columns) == 0 {
			row.note = d.set(bar.Note, pen{12, false, d.theme.muted}, noteRoom, 2)
		}
		row.height = max(barThickness, row.note.height()) + 1.4*gap
		if d.narrow() {
			row.height += row.label.height() - gap/2
		} else {
			row.height = max(row.height, row.label.height()+gap)
			b.labelWidth = max(b.labelWidth, row.label.width()+2*gap)
		}
		if !bar.Absent {
			b.noteWidth = max(b.noteWidth, row.note.width()+gap)
		}
		b.rows = append(b.rows, row)
	}
	b.setScale()
	b.caption = d.set(b.scale.caption(d.Y), pen{tickSize, false, d.theme.muted}, width-max(b.labelWidth, tickOverhang),
		3)
	return b
}

// setScale is linear from zero, so that length means amount, unless the shortest bar would then vanish.
func (b *bars) setScale() {
	const widestLinear = 100
	var values []float64
	least, ticks := math.Inf(1), 7
	for _, bar := range b.Bars {
		if !bar.Absent {
			values = append(values, bar.Value, bar.Low, bar.High)
			values = append(values, bar.Samples...)
			if bar.Value > 0 {
				least = min(least, bar.Value)
			}
		}
	}
	if b.narrow() {
		ticks = 4
	}
	axis := b.Y
	axis.Linear = axis.Linear || !slices.ContainsFunc(values, func(v float64) bool { return v > widestLinear*least })
	switch {
	case axis.From < axis.To:
		b.scale = newScale(b.Y, values, ticks)
		return
	case axis.Unit == Ratio:
		reach := max(1+1.5*b.Noise, 1.1)
		axis.Linear = b.Y.Linear
		b.scale = newScale(axis, append(values, 1/reach, reach), ticks)
	case axis.Linear:
		b.scale = newScale(axis, append(values, 0), ticks)
	default:
		b.scale = newScale(axis, values, ticks)
	}
	if !b.dots() && !slices.ContainsFunc(values, func(v float64) bool { return v < 0 }) {
		b.scale.low = 0
	}
}

func (b *bars) height() vg.Length {
	height := b.columns.headingHeight() + b.caption.height() + leading*tickSize + gap
	for _, row := range b.rows {
		height += row.height
	}
	return height
}

// dots reports whether the axis lacks the zero from which a bar would have to start.
func (b *bars) dots() bool { return b.scale.low > 0 || b.Y.Unit == Ratio }

func (b *bars) fit(height vg.Length) bool {
	const mostSpace = 24
	spare := height - b.height()
	for i := range b.rows {
		b.rows[i].height += min(spare/vg.Length(len(b.rows)), mostSpace)
	}
	return spare >= 0
}

func (b *bars) draw(c draw.Canvas) {
	data := draw.Crop(c, max(b.labelWidth, tickOverhang), -max(b.noteWidth, 2*tickOverhang),
		b.caption.height()+leading*tickSize+gap, -b.columns.headingHeight())
	x := func(value float64) vg.Length { return data.X(b.scale.position(value)) }
	if b.Y.Unit == Ratio && b.Noise > 0 {
		fill(c, faded(b.theme.noiseTint, 0x90),
			rectangle(x(1/(1+b.Noise)), data.Min.Y, x(1+b.Noise), data.Max.Y).Path())
	}
	var grid []vg.Point
	written := vg.Length(0) // how far the labels have come
	for _, tick := range b.scale.Ticks(0, 0) {
		grid = append(grid, vg.Point{X: x(tick.Value), Y: data.Min.Y}, vg.Point{X: x(tick.Value), Y: data.Max.Y})
		text := block{{pen: pen{tickSize, false, b.theme.muted}, text: tick.Label}}
		if x(tick.Value)-text.width()/2 > written && x(tick.Value)+text.width()/2 < b.width {
			text.draw(c, vg.Point{X: x(tick.Value), Y: data.Min.Y - gap/2}, centre)
			written = x(tick.Value) + text.width()/2 + gap/2
		}
	}
	stroke(c, draw.LineStyle{Color: b.theme.grid, Width: 1}, grid...)
	if b.Y.Unit == Ratio {
		stroke(c, draw.LineStyle{Color: b.theme.muted, Width: 1}, vg.Point{X: x(1), Y: data.Min.Y},
			vg.Point{X: x(1), Y: data.Max.Y})
	}
	b.caption.draw(c, vg.Point{X: data.Min.X, Y: c.Min.Y + b.caption.height()}, left)
	top := data.Max.Y
	b.columns.draw(c, 0, c.Max.Y-b.columns.headingHeight()/2)
	for i, row := range b.rows {
		b.columns.draw(c, i+1, b.drawRow(c, row, top, x))
		top -= row.height
	}
}

// drawRow returns the height of the row's middle.
func (b *bars) drawRow(c draw.Canvas, row barRow, top vg.Length, x func(float64) vg.Length) vg.Length {
	middle, colour := top-row.height/2, b.theme.colour(row.Style)
	if b.narrow() {
		middle -= row.label.height()/2 - 2
		b.drawOver(c, row.label, vg.Point{X: c.Min.X, Y: top}, x)
	} else {
		row.label.draw(c, vg.Point{X: c.Min.X + b.labelWidth - 1.5*gap, Y: middle + row.label.height()/2}, right)
	}
	start := c.Min.X + max(b.labelWidth, tickOverhang)
	end := start
	if !row.Absent {
		at := vg.Point{X: x(row.Value), Y: middle}
		b.hotspots = append(b.hotspots, hotspot{at, row.Tip, len(b.hotspots), 0})
		if b.dots() {
			stroke(c, draw.LineStyle{Color: b.theme.grid, Width: 1}, vg.Point{X: start, Y: middle}, at)
			end = b.drawDots(c, row, at, x)
		} else {
			fill(c, colour, rectangle(x(0), middle-barThickness/2, at.X, middle+barThickness/2).Path())
			end = max(x(0), at.X)
		}
	}
	if !row.Absent && row.bounded() && row.Low < row.High {
		const serif = 4
		low, high := vg.Point{X: x(row.Low), Y: middle}, vg.Point{X: x(row.High), Y: middle}
		up := vg.Point{Y: serif}
		whisker := []vg.Point{low, high, low.Sub(up), low.Add(up), high.Sub(up), high.Add(up)}
		if !b.dots() { // a rim, since a bar may be nearly the colour of ink
			stroke(c, draw.LineStyle{Color: b.theme.paper, Width: 3}, whisker...)
			colour = b.theme.ink
		}
		stroke(c, draw.LineStyle{Color: colour, Width: 1.3}, whisker...)
		end = max(end, high.X)
	}
	b.drawOver(c, row.note, vg.Point{X: end + gap - 2, Y: middle + row.note.height()/2}, x)
	return middle
}

// drawOver writes a text within the plot. The line at 1× gives way to it.
func (b *bars) drawOver(c draw.Canvas, text block, top vg.Point, x func(float64) vg.Length) {
	if one := x(1); b.Y.Unit == Ratio && top.X-gap/2 < one && one < top.X+text.width()+gap/2 {
		fill(c, b.theme.paper, rectangle(one-1, top.Y-text.height(), one+1, top.Y).Path())
	}
	text.draw(c, top, left)
}

// drawDots draws a row's value or its samples, and returns how far they reach.
func (b *bars) drawDots(c draw.Canvas, row barRow, at vg.Point, x func(float64) vg.Length) (end vg.Length) {
	colour := b.theme.colour(row.Style)
	if row.From > 0 {
		stroke(c, draw.LineStyle{Color: faded(colour, 0x58), Width: 5}, vg.Point{X: x(row.From), Y: at.Y}, at)
		end = x(row.From)
	}
	if len(row.Samples) == 0 {
		fill(c, colour, circle(at, dotRadius))
	}
	for i, sample := range row.Samples {
		// Steps of the golden ratio spread the samples evenly over the row's height, and always alike.
		_, place := math.Modf(float64(i) * math.Phi)
		fill(c, faded(colour, 0xA0),
			circle(vg.Point{X: x(sample), Y: at.Y + vg.Length(place-0.5)*barThickness}, dotRadius/2.0))
		end = max(end, x(sample))
	}
	return max(end, at.X) + dotRadius
}
