package chart

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// endLabel names a curve where it ends.
type endLabel struct {
	text  block
	style Style
	// early is set if other curves go further, and cut if this one ends in a cross.
	early, cut bool
	end        vg.Point
	top        vg.Length
}

// Room between the data and a label in the gutter, for a leader and a marker, and between labels.
const leaderRoom, labelSpacing = 24, 3

// setLabels sets the labels' text, and makes the chart large enough for all of them to stand in the gutter.
func (l *lines) setLabels(width vg.Length, furthest float64) {
	const fewCurves = 8
	size, needed := vg.Length(13), vg.Length(0)
	if l.narrow() || len(l.Curves) > fewCurves {
		size = 11.5
	}
	for _, curve := range l.Curves {
		label := &endLabel{style: curve.Style, cut: curve.Cut, early: curve.Points[len(curve.Points)-1].X < furthest}
		label.text = l.set(curve.Label, pen{size, true, l.theme.colour(curve.Style)}, width, 3)
		for note := range strings.Lines(curve.Note) {
			if len(l.Curves) <= fewCurves || label.cut || label.early {
				label.text = append(label.text, l.set(note, pen{11, false, l.theme.muted}, width, 3)...)
			}
		}
		l.labels = append(l.labels, label)
		l.gutter, needed = max(l.gutter, label.text.width()+leaderRoom), needed+label.text.height()+labelSpacing
	}
	l.leastHeight = needed + 3*tickSize
	l.dataHeight = max(l.dataHeight, l.leastHeight)
}

// drawLabels names a curve that stops early where it stops, and the others in the gutter.
//
// No line ever leads from an early end to the gutter, where it would read as a curve that stays flat and wins.
// If the whole plot has no room for such a label, it stands at the gutter's top, tied to its curve by its marker.
func (l *lines) drawLabels(c draw.Canvas, traces [][]vg.Point, taken []vg.Rectangle) {
	for i, label := range l.labels {
		label.end = traces[i][len(traces[i])-1]
		if label.cut {
			cross := label.end.Add(vg.Point{X: cutOffset})
			taken = append(taken, rectangle(cross.X-1, cross.Y-1, cross.X+1, cross.Y+1))
		}
	}
	var early, gutter []*endLabel
	for _, label := range l.labels {
		if label.early {
			early = append(early, label)
		} else {
			gutter = append(gutter, label)
		}
	}
	places := room{c.Rectangle, traces, taken}.placeAll(early)
	for _, label := range early {
		if box, found := places[label]; found {
			l.drawBeside(c, label, box)
		} else {
			label.end.Y, gutter = c.Max.Y, append(gutter, label)
		}
	}
	stack(gutter, c.Min.Y, c.Max.Y)
	for _, label := range gutter {
		colour := l.theme.colour(label.style)
		key := vg.Point{X: c.Max.X + leaderRoom - gap, Y: label.top - label.firstMiddle()}
		if label.cut {
			label.end.X += cutOffset
		}
		if bend := (vg.Point{X: max(c.Max.X-gap, label.end.X+6), Y: label.end.Y}); !label.early {
			stroke(c, draw.LineStyle{Color: faded(colour, 0xA0), Width: 0.8, Dashes: []vg.Length{1.5, 2}},
				label.end.Add(vg.Point{X: 6}), bend, bend, key)
		}
		var marker vg.Path
		addMarker(&marker, label.style, key)
		fill(c, colour, marker)
		label.text.draw(c, vg.Point{X: c.Max.X + leaderRoom, Y: label.top}, left)
	}
}

// drawBeside writes a label near its curve's end, with a pointer if it does not touch that.
func (l *lines) drawBeside(c draw.Canvas, label *endLabel, box vg.Rectangle) {
	const short = 6
	anchor, alignment := vg.Point{X: box.Min.X, Y: box.Max.Y}, vg.Length(left)
	if box.Max.X < label.end.X+gap {
		anchor.X, alignment = box.Max.X, right
	}
	label.text.draw(c, anchor, alignment)
	way := nearestIn(box, label.end).Sub(label.end)
	length := distance(way)
	if length <= touching {
		return
	}
	pointer := []vg.Point{label.end.Add(way.Scale(short / length)), label.end.Add(way.Scale(1 - short/2/length))}
	stroke(c, draw.LineStyle{Color: faded(l.theme.colour(label.style), 0xA0), Width: 0.8}, pointer...)
}

// firstMiddle is the distance from the label's top to the middle of its first line.
func (e *endLabel) firstMiddle() vg.Length { return e.text[:min(len(e.text), 1)].height() / 2 }

// stack moves labels apart as little as it can: those that collide form a run, centred on where its members want to be.
func stack(labels []*endLabel, bottom, top vg.Length) {
	slices.SortStableFunc(labels, func(a, b *endLabel) int { return cmp.Compare(b.end.Y, a.end.Y) })
	place := func(run []*endLabel) {
		var height, wanted vg.Length
		for _, label := range run {
			wanted += label.end.Y + label.firstMiddle() + height
			height += label.text.height() + labelSpacing
		}
		next := min(max(wanted/vg.Length(len(run)), bottom+height-gap), top+gap/2)
		for _, label := range run {
			label.top, next = next, next-label.text.height()-labelSpacing
		}
	}
	var starts []int
	for i := range labels {
		start := i
		place(labels[start : i+1])
		for start > 0 && labels[start].top > labels[start-1].top-labels[start-1].text.height()-labelSpacing {
			start, starts = starts[len(starts)-1], starts[:len(starts)-1]
			place(labels[start : i+1])
		}
		starts = append(starts, start)
	}
}
