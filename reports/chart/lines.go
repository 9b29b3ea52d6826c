package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// lines is the body of a line chart.
type lines struct {
	*drawing
	x, y               scale
	xCaption, yCaption block
	labels             []*endLabel
	// gutter is the room for labels to the right of the data.
	gutter, dataHeight vg.Length
	// leastHeight is what those labels need.
	leastHeight vg.Length
}

const tickSize = 12

func newLines(d *drawing, width vg.Length) *lines {
	l := &lines{drawing: d, dataHeight: 330}
	var xs, ys []float64
	for _, curve := range d.Curves {
		for _, p := range curve.Points {
			xs, ys = append(xs, p.X), append(ys, p.Value, p.Low, p.High)
		}
	}
	if d.Y.Unit == Ratio {
		reach := max(1+1.5*d.Noise, 1.2)
		ys = append(ys, 1/reach, reach)
	}
	xTicks := 8
	if d.narrow() {
		xTicks, l.dataHeight = 4, 260
	}
	xAxis := d.X
	if !xAxis.Linear && xAxis.Unit == "" && slices.Max(xs) > 2 &&
		!slices.ContainsFunc(xs, func(x float64) bool { fraction, _ := math.Frexp(x); return fraction > 0.5 }) {
		xAxis.Unit = binarySizes
	}
	l.x, l.y = newScale(xAxis, xs, xTicks), newScale(d.Y, ys, 9)
	caption := pen{tickSize, false, d.theme.muted}
	l.xCaption, l.yCaption = d.set(l.x.caption(d.X), caption, width/2, 3), d.set(l.y.caption(d.Y), caption, width, 3)
	l.setLabels(width*0.27, slices.Max(xs))
	if d.Y.From == d.Y.To {
		l.y = l.y.raised(float64(l.headroom() / l.dataHeight))
	}
	return l
}

// headroom is the space above the data for the names of marks, and for the label of a curve that stops at the top.
func (l *lines) headroom() vg.Length {
	room := vg.Length(min(len(l.Marks), 1)) * tickSize
	for i, curve := range l.Curves {
		if label := l.labels[i]; label.early {
			free := l.dataHeight * vg.Length(1-l.y.position(curve.Points[len(curve.Points)-1].Value))
			room = max(room, label.text.height()+gap-free)
		}
	}
	return room
}

func (l *lines) height() vg.Length {
	return l.yCaption.height() + gap + l.dataHeight + l.xCaption.height()
}

func (l *lines) fit(height vg.Length) bool {
	const shortestLegible = 170
	l.dataHeight += height - l.height()
	return l.dataHeight >= max(l.leastHeight, shortestLegible)
}

func (l *lines) draw(c draw.Canvas) {
	l.yCaption.draw(c, vg.Point{X: c.Min.X, Y: c.Max.Y}, left)
	p := plot.New()
	p.BackgroundColor = nil
	l.setAxis(&p.X, l.x)
	l.setAxis(&p.Y, l.y)
	area := draw.Crop(c, 0, -l.gutter, l.xCaption.height(), -l.yCaption.height()-gap)
	data := p.DataCanvas(area)
	if l.Y.Unit == Ratio && l.Noise > 0 {
		fill(
			c,
			faded(l.theme.noiseTint, 0xC0),
			rectangle(data.Min.X, data.Y(l.y.position(1/(1+l.Noise))), data.Max.X,
				data.Y(l.y.position(1+l.Noise))).Path(),
		)
	}
	grid := draw.LineStyle{Color: l.theme.grid, Width: 1}
	p.Add(&plotter.Grid{Vertical: grid, Horizontal: grid}, l)
	p.Draw(area)
	l.xCaption.draw(c, vg.Point{X: data.Center().X, Y: c.Min.Y + l.xCaption.height() - 2}, centre)
}

func (l *lines) setAxis(axis *plot.Axis, s scale) {
	axis.Min, axis.Max, axis.Scale, axis.Tick.Marker = s.low, s.high, s, s
	axis.Padding, axis.Width, axis.Tick.Width, axis.Tick.Length = 4, 0, 0, 0
	style := pen{tickSize, false, l.theme.muted}.style()
	style.XAlign, style.YAlign = axis.Tick.Label.XAlign, axis.Tick.Label.YAlign
	axis.Tick.Label = style
}

// Plot implements plot.Plotter.
func (l *lines) Plot(c draw.Canvas, _ *plot.Plot) {
	if l.Y.Unit == Ratio {
		one := c.Y(l.y.position(1))
		stroke(c, draw.LineStyle{Color: l.theme.muted, Width: 1}, vg.Point{X: c.Min.X, Y: one},
			vg.Point{X: c.Max.X, Y: one})
	}
	l.drawBreaks(c)
	taken := l.drawMarks(c)
	for _, curve := range l.Curves {
		l.drawBand(c, curve)
	}
	traces := make([][]vg.Point, len(l.Curves))
	for i, curve := range l.Curves {
		traces[i] = l.drawCurve(c, curve, i)
	}
	l.drawLabels(c, traces, l.drawTags(c, traces, taken))
}

// drawTags rings each tagged point, names it where there is room, and returns the room taken.
func (l *lines) drawTags(c draw.Canvas, traces [][]vg.Point, taken []vg.Rectangle) []vg.Rectangle {
	const radius = 7.5
	for i, curve := range l.Curves {
		for j, p := range curve.Points {
			if p.Tag == "" {
				continue
			}
			at, colour := traces[i][j], l.theme.colour(curve.Style)
			c.SetLineStyle(draw.LineStyle{Color: colour, Width: 1})
			c.Stroke(circle(at, radius))
			text := l.set(p.Tag, pen{10, true, colour}, c.Size().X, 1)
			corners := []vg.Point{
				{X: -text.width() - 5, Y: text.height() + 6},
				{X: 5, Y: -7},
				{X: -text.width() / 2, Y: text.height() + 9},
			}
			for _, corner := range corners {
				top := at.Add(corner)
				box := rectangle(top.X, top.Y-text.height(), top.X+text.width(), top.Y)
				free := !slices.ContainsFunc(taken, func(r vg.Rectangle) bool { return overlap(r, box) })
				if free && box.Max.X < c.Max.X && !crosses(box, traces...) {
					text.draw(c, top, left)
					taken = append(taken, box)
					break
				}
			}
		}
	}
	return taken
}

func (l *lines) at(c draw.Canvas, x, y float64) vg.Point {
	return vg.Point{X: c.X(l.x.position(x)), Y: c.Y(l.y.position(y))}
}

// drawBreaks shows where an axis jumps from zero to its log scale.
func (l *lines) drawBreaks(c draw.Canvas) {
	const between = (zeroAt + logFrom) / 2
	style := draw.LineStyle{Color: faded(l.theme.muted, 0x90), Width: 1, Dashes: []vg.Length{2, 4}}
	if l.y.zeroSlot {
		stroke(c, style, vg.Point{X: c.Min.X, Y: c.Y(between)}, vg.Point{X: c.Max.X, Y: c.Y(between)})
	}
	if l.x.zeroSlot {
		stroke(c, style, vg.Point{X: c.X(between), Y: c.Min.Y}, vg.Point{X: c.X(between), Y: c.Max.Y})
	}
}

// drawMarks tints each crossover's stretch, names it where there is room, and returns the room taken.
func (l *lines) drawMarks(c draw.Canvas) (taken []vg.Rectangle) {
	for _, mark := range l.Marks {
		from, to := c.X(l.x.position(mark.From)), c.X(l.x.position(mark.To))
		fill(c, faded(l.theme.noiseTint, 0x55), rectangle(from+1, c.Min.Y, to-1, c.Max.Y).Path())
	}
	for _, mark := range l.Marks { // after all tints, since a name may reach into the next
		from, to := c.X(l.x.position(mark.From)), c.X(l.x.position(mark.To))
		text := l.set(mark.Label, pen{11, false, l.theme.muted}, c.Size().X, 1)
		start := min(max((from+to-text.width())/2, c.Min.X), c.Max.X-text.width())
		box := rectangle(start, c.Max.Y-text.height(), start+text.width(), c.Max.Y)
		if !slices.ContainsFunc(taken, func(r vg.Rectangle) bool { return overlap(r, box) }) {
			text.draw(c, vg.Point{X: start, Y: c.Max.Y}, left)
			taken = append(taken, box)
		}
	}
	return taken
}

// drawBand shades the intervals. One that has no neighbour becomes a whisker.
func (l *lines) drawBand(c draw.Canvas, curve Curve) {
	colour := l.theme.colour(curve.Style)
	for rest := curve.Points; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(p Point) bool { return !p.bounded() })
		if end < 0 {
			end = len(rest)
		}
		var outline []vg.Point
		for _, p := range rest[:end] {
			outline = append(slices.Insert(outline, 0, l.at(c, p.X, p.High)), l.at(c, p.X, p.Low))
		}
		if end == 1 {
			stroke(c, draw.LineStyle{Color: faded(colour, 0x80), Width: 3}, outline...)
		} else {
			c.FillPolygon(faded(colour, 0x30), outline)
		}
		rest = rest[min(end+1, len(rest)):]
	}
}

func (l *lines) drawCurve(c draw.Canvas, curve Curve, number int) []vg.Point {
	const crowded = 60 // points, past which markers would hide the line
	var trace []vg.Point
	var dots vg.Path
	for i, p := range curve.Points {
		at := l.at(c, p.X, p.Value)
		trace, l.hotspots = append(trace, at), append(l.hotspots, hotspot{at, p.Tip, number, p.X})
		if last := len(curve.Points) - 1; (last-i)%(last/crowded+1) == 0 {
			addMarker(&dots, curve.Style, at)
		}
	}
	style := draw.LineStyle{Color: l.theme.colour(curve.Style), Width: 1.8}
	if curve.Style == Quiet {
		style.Dashes = []vg.Length{5, 4}
	}
	start := 0
	for i, p := range curve.Points {
		if p.AfterGap && i > 0 {
			c.StrokeLines(style, trace[start:i])
			c.StrokeLines(draw.LineStyle{Color: style.Color, Width: style.Width, Dashes: []vg.Length{2, 3}},
				trace[i-1:i+1])
			start = i
		}
	}
	c.StrokeLines(style, trace[start:])
	fill(c, l.theme.colour(curve.Style), dots)
	if curve.Cut {
		const arm = 3
		at := trace[len(trace)-1].Add(vg.Point{X: cutOffset})
		stroke(
			c,
			draw.LineStyle{Color: style.Color, Width: 1.5},
			at.Add(vg.Point{X: -arm, Y: -arm}),
			at.Add(vg.Point{X: arm, Y: arm}),
			at.Add(vg.Point{X: -arm, Y: arm}),
			at.Add(vg.Point{X: arm, Y: -arm}),
		)
	}
	return trace
}

// cutOffset is how far past a curve's last point its cross is drawn.
const cutOffset = 10
