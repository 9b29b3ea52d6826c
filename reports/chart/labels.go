package chart

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// endLabel names a curve where it ends.
type endLabel struct {
	text  block
	style Style
	cut   bool
	end   vg.Point
	top   vg.Length
}

// Room between the data and a label in the gutter, for a leader and a marker, and between labels.
const leaderRoom, labelSpacing = 24, 3

// setLabels sets the labels' text, and makes the chart large enough for all of them to stand in the gutter.
func (l *lines) setLabels(width vg.Length) {
	const fewCurves = 8
	size, needed := vg.Length(13), vg.Length(0)
	if l.narrow() || len(l.Curves) > fewCurves {
		size = 11.5
	}
	for _, curve := range l.Curves {
		text := l.set(curve.Label, pen{size, true, l.theme.colour(curve.Style)}, width, 3)
		if len(l.Curves) <= fewCurves || curve.Cut {
			text = append(text, l.set(curve.Note, pen{11, false, l.theme.muted}, width, 3)...)
		}
		l.labels = append(l.labels, &endLabel{text: text, style: curve.Style, cut: curve.Cut})
		l.gutter, needed = max(l.gutter, text.width()+leaderRoom), needed+text.height()+labelSpacing
	}
	l.leastHeight = needed + 3*tickSize
	l.dataHeight = max(l.dataHeight, l.leastHeight)
}

// drawLabels puts a curve's label beside its end if that is inside the chart
// and there is room, and otherwise in the gutter.
func (l *lines) drawLabels(c draw.Canvas, traces [][]vg.Point, taken []vg.Rectangle) {
	var gutter []*endLabel
	for i, label := range l.labels {
		label.end = traces[i][len(traces[i])-1]
	}
	// The shortest curves choose first, since theirs would be the longest leaders.
	leftToRight := slices.SortedStableFunc(slices.Values(l.labels),
		func(a, b *endLabel) int { return cmp.Compare(a.end.X, b.end.X) })
	for _, label := range leftToRight {
		if box, found := findRoom(label, c.Rectangle, traces, taken); found && label.end.X < c.X(0.85) {
			label.text.draw(c, vg.Point{X: box.Min.X, Y: box.Max.Y}, left)
			taken = append(taken, box)
			continue
		}
		if label.cut {
			label.end.X += cutOffset
		}
		gutter = append(gutter, label)
	}
	stack(gutter, c.Min.Y, c.Max.Y)
	for _, label := range gutter {
		colour := l.theme.colour(label.style)
		key := vg.Point{X: c.Max.X + leaderRoom - gap, Y: label.top - label.firstMiddle()}
		bend := vg.Point{X: max(c.Max.X-gap, label.end.X+6), Y: label.end.Y}
		stroke(c, draw.LineStyle{Color: faded(colour, 0xA0), Width: 0.8, Dashes: []vg.Length{1.5, 2}},
			label.end.Add(vg.Point{X: 6}), bend, bend, key)
		var marker vg.Path
		addMarker(&marker, label.style, key)
		fill(c, colour, marker)
		label.text.draw(c, vg.Point{X: c.Max.X + leaderRoom, Y: label.top}, left)
	}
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

// findRoom tries the places around a curve's end for one that touches no curve and no other label.
func findRoom(label *endLabel, area vg.Rectangle, traces [][]vg.Point, taken []vg.Rectangle) (vg.Rectangle, bool) {
	width, height := label.text.width(), label.text.height()
	const beside, clear = cutOffset + gap, 6
	for _, corner := range []vg.Point{
		{X: beside, Y: label.firstMiddle()}, {X: beside, Y: height - label.firstMiddle()},
		{X: beside, Y: height + 2}, {X: beside, Y: -2},
		{X: -width - gap, Y: height + 2}, {X: -width / 2, Y: height + gap}, {X: -gap, Y: height + gap},
		{X: gap - width, Y: height + gap}, {X: -width - gap, Y: height / 2}, {X: -width / 2, Y: -gap},
	} {
		at := label.end.Add(corner)
		box := rectangle(at.X, at.Y-height, at.X+width, at.Y)
		padded := rectangle(box.Min.X-clear, box.Min.Y-clear/2, box.Max.X+clear, box.Max.Y+clear/2)
		inside := box.Min.X >= area.Min.X && box.Max.X <= area.Max.X-gap && box.Min.Y >= area.Min.Y &&
			box.Max.Y <= area.Max.Y+gap
		if inside && !slices.ContainsFunc(taken, func(r vg.Rectangle) bool { return overlap(r, padded) }) &&
			!crossed(padded, traces, label.end) {
			return box, true
		}
	}
	return vg.Rectangle{}, false
}

// crossed reports whether a curve passes through box, or the leader that may follow another curve's end.
func crossed(box vg.Rectangle, traces [][]vg.Point, own vg.Point) bool {
	clipper := draw.Canvas{Rectangle: box}
	for _, trace := range traces {
		end := trace[len(trace)-1]
		if end != own {
			trace = append(slices.Clone(trace), vg.Point{X: max(end.X, box.Max.X), Y: end.Y})
		}
		if len(clipper.ClipLinesXY(trace)) > 0 {
			return true
		}
	}
	return false
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
