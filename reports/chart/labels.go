package chart

import (
	"cmp"
	"math"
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
// If such a label finds no room, it stands at the gutter's top, and only its marker ties it to its curve.
func (l *lines) drawLabels(c draw.Canvas, traces [][]vg.Point, taken []vg.Rectangle) {
	for i, label := range l.labels {
		label.end = traces[i][len(traces[i])-1]
		if label.cut {
			cross := label.end.Add(vg.Point{X: cutOffset})
			taken = append(taken, rectangle(cross.X-1, cross.Y-1, cross.X+1, cross.Y+1))
		}
	}
	var gutter []*endLabel
	// The largest choose first, since they have the fewest places.
	area := func(label *endLabel) vg.Length { return label.text.width() * label.text.height() }
	slices.SortStableFunc(l.labels, func(a, b *endLabel) int { return cmp.Compare(area(b), area(a)) })
	for _, label := range l.labels {
		if !label.early {
			gutter = append(gutter, label)
		} else if box, found := findRoom(label, c.Rectangle, traces, taken); found {
			taken, traces = append(taken, box), append(traces, l.drawBeside(c, label, box))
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

// drawBeside writes a label near its curve's end, with a pointer if it does not touch that, and returns the pointer.
func (l *lines) drawBeside(c draw.Canvas, label *endLabel, box vg.Rectangle) []vg.Point {
	const touching, short = cutOffset + gap + 0.5, 6
	anchor, alignment := vg.Point{X: box.Min.X, Y: box.Max.Y}, vg.Length(left)
	if box.Max.X < label.end.X+gap {
		anchor.X, alignment = box.Max.X, right
	}
	label.text.draw(c, anchor, alignment)
	way := nearestIn(box, label.end).Sub(label.end)
	length := distance(way)
	if length <= touching {
		return []vg.Point{label.end}
	}
	pointer := []vg.Point{label.end.Add(way.Scale(short / length)), label.end.Add(way.Scale(1 - short/2/length))}
	stroke(c, draw.LineStyle{Color: faded(l.theme.colour(label.style), 0xA0), Width: 0.8}, pointer...)
	return pointer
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

// findRoom returns the place nearest to a curve's end that touches no curve and no other label.
func findRoom(label *endLabel, area vg.Rectangle, traces [][]vg.Point, taken []vg.Rectangle) (vg.Rectangle, bool) {
	const beside, farthest, clear = cutOffset + gap, 70, 5
	width, height := label.text.width(), label.text.height()
	isFree := func(box vg.Rectangle) bool {
		padded := rectangle(box.Min.X-clear, box.Min.Y-clear/2.0, box.Max.X+clear, box.Max.Y+clear/2.0)
		pointer := []vg.Point{label.end, nearestIn(box, label.end)}
		return box.Min.X >= area.Min.X && box.Max.X <= area.Max.X-gap &&
			box.Min.Y >= area.Min.Y && box.Max.Y <= area.Max.Y+gap &&
			!slices.ContainsFunc(taken, func(r vg.Rectangle) bool {
				return overlap(r, padded) || r.Size().Y > clear && crosses(r, pointer) // it may pass a cross
			}) && !crosses(padded, traces...)
	}
	// Beyond another curve, a label would seem to be that one's. It goes there only if nothing else is free.
	others := slices.DeleteFunc(slices.Clone(traces),
		func(trace []vg.Point) bool { return trace[len(trace)-1] == label.end })
	var beyond []vg.Rectangle
	for away := vg.Length(0); away <= farthest; away += gap {
		// Each is a top left corner: right of the end, above it, left of it, and below it.
		for _, corner := range []vg.Point{
			{X: beside + away, Y: label.firstMiddle() + away/2}, {X: beside + away, Y: height - 2 + away},
			{X: -gap, Y: height + gap + away}, {X: -width / 2, Y: height + gap + away},
			{X: gap/2 - width, Y: height + gap + away}, {X: -width - gap - away, Y: height + 2 + away},
			{X: -width - gap - away, Y: height / 2}, {X: beside + away, Y: -2 - away},
			{X: -width / 2, Y: -gap - away},
		} {
			at := label.end.Add(corner)
			box := rectangle(at.X, at.Y-height, at.X+width, at.Y)
			if !isFree(box) {
				continue
			}
			if near := nearestIn(
				box,
				label.end,
			); !crosses(
				rectangle(near.X, near.Y, label.end.X, label.end.Y),
				others...) {
				return box, true
			}
			beyond = append(beyond, box)
		}
	}
	if beyond != nil {
		return beyond[0], true
	}
	return vg.Rectangle{}, false
}

// crosses reports whether a line passes through box. One of a single point does if that lies within.
func crosses(box vg.Rectangle, traces ...[]vg.Point) bool {
	clipper := draw.Canvas{Rectangle: box}
	return slices.ContainsFunc(traces, func(trace []vg.Point) bool {
		return clipper.Contains(trace[0]) || len(clipper.ClipLinesXY(trace)) > 0
	})
}

func nearestIn(box vg.Rectangle, to vg.Point) vg.Point {
	return vg.Point{X: min(max(to.X, box.Min.X), box.Max.X), Y: min(max(to.Y, box.Min.Y), box.Max.Y)}
}

func distance(way vg.Point) vg.Length { return vg.Length(math.Hypot(float64(way.X), float64(way.Y))) }

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
