package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// room is a plot, and what has been drawn in it.
type room struct {
	area   vg.Rectangle
	traces [][]vg.Point
	taken  []vg.Rectangle
}

// A label within touching of its curve's end needs no pointer.
const touching = cutOffset + gap + 0.5

// What a place costs, in points of distance from the curve's end.
const (
	// Beyond another curve, a label would seem to be that one's. Past a marker, it would seem to point there.
	crossingACurve, passingAMarker = 80, 240
	havingNoPlace                  = 2000
)

// placeAll finds a place for each label of a curve that stops early, or leaves it out.
// The first to choose may take another's only good place, so each gets a turn at being first.
func (r room) placeAll(labels []*endLabel) (best map[*endLabel]vg.Rectangle) {
	const mostTries = 6
	area := func(label *endLabel) vg.Length { return label.text.width() * label.text.height() }
	largestFirst := slices.SortedStableFunc(slices.Values(labels),
		func(a, b *endLabel) int { return cmp.Compare(area(b), area(a)) })
	least := vg.Length(math.Inf(1))
	for first := 0; first < min(len(labels), mostTries) && least > 0; first++ {
		places, cost := r.placeInOrder(slices.Concat(largestFirst[first:], largestFirst[:first]))
		if cost < least {
			best, least = places, cost
		}
	}
	return best
}

func (r room) placeInOrder(labels []*endLabel) (places map[*endLabel]vg.Rectangle, total vg.Length) {
	places = map[*endLabel]vg.Rectangle{}
	for _, label := range labels {
		box, cost := r.place(label)
		if total += cost; cost < havingNoPlace {
			places[label] = box
			r.taken = append(slices.Clip(r.taken), box)
			r.traces = append(slices.Clip(r.traces), []vg.Point{nearestIn(box, label.end), label.end})
		}
	}
	return places, total
}

// place returns the cheapest box for a label that touches no curve and no other label.
func (r room) place(label *endLabel) (best vg.Rectangle, least vg.Length) {
	const beside = cutOffset + gap
	width, height := label.text.width(), label.text.height()
	least = havingNoPlace
	for away := vg.Length(0); away < min(least, r.area.Size().X); away += gap {
		// Each is a top left corner: right of the end, above it, left of it, and below it.
		for _, corner := range []vg.Point{
			{X: beside + away, Y: label.firstMiddle() + away/2}, {X: beside + away, Y: height - 2 + away},
			{X: -gap, Y: height + gap + away}, {X: -width / 2, Y: height + gap + away},
			{X: gap/2 - width, Y: height + gap + away}, {X: -width - gap - away, Y: height + 2 + away},
			{X: -width - gap - away, Y: height / 2}, {X: beside + away, Y: -2 - away},
			{X: -width / 2, Y: -gap - away}, {X: -width - away, Y: -gap - away},
		} {
			left := max(min(label.end.X+corner.X, r.area.Max.X-gap-width), r.area.Min.X)
			top := max(min(label.end.Y+corner.Y, r.area.Max.Y+gap), r.area.Min.Y+height)
			box := rectangle(left, top-height, left+width, top)
			if cost := r.cost(label.end, box); cost < least {
				best, least = box, cost
			}
		}
	}
	return best, least
}

func (r room) cost(end vg.Point, box vg.Rectangle) vg.Length {
	const clear = 5
	padded := rectangle(box.Min.X-clear, box.Min.Y-clear/2.0, box.Max.X+clear, box.Max.Y+clear/2.0)
	near := nearestIn(box, end)
	isInTheWay := func(other vg.Rectangle) bool { // a pointer may pass a cross
		return overlap(other, padded) || other.Size().Y > clear && crosses(other, []vg.Point{end, near})
	}
	if box.Max.X > r.area.Max.X || slices.ContainsFunc(r.taken, isInTheWay) || crosses(padded, r.traces...) {
		return havingNoPlace
	}
	cost := max(distance(near.Sub(end))-touching, 0)
	for _, trace := range r.traces {
		isOwn := trace[len(trace)-1] == end
		for i, p := range trace {
			if !isOwn && i > 0 && meet(end, near, trace[i-1], p) {
				cost += crossingACurve
			}
			marker := rectangle(p.X-clear, p.Y-clear, p.X+clear, p.Y+clear)
			if nearestIn(marker, end) != end && crosses(marker, []vg.Point{end, near}) {
				cost += passingAMarker
			}
		}
	}
	return cost
}

// meet reports whether the segment from a to b crosses that from c to d.
func meet(a, b, c, d vg.Point) bool {
	side := func(from, to, p vg.Point) vg.Length { return (to.X-from.X)*(p.Y-from.Y) - (to.Y-from.Y)*(p.X-from.X) }
	return side(a, b, c)*side(a, b, d) < 0 && side(c, d, a)*side(c, d, b) < 0
}

// crosses reports whether a line passes through box. One of a single point does if that lies within.
func crosses(box vg.Rectangle, traces ...[]vg.Point) bool {
	for _, trace := range traces {
		for i, to := range trace {
			from := trace[max(i-1, 0)]
			if !overlap(box, rectangle(from.X, from.Y, to.X, to.Y)) {
				continue
			}
			// What passes through a box with no end in it crosses a diagonal.
			if nearestIn(box, to) == to || meet(from, to, box.Min, box.Max) ||
				meet(from, to, vg.Point{X: box.Min.X, Y: box.Max.Y}, vg.Point{X: box.Max.X, Y: box.Min.Y}) {
				return true
			}
		}
	}
	return false
}

func nearestIn(box vg.Rectangle, to vg.Point) vg.Point {
	return vg.Point{X: min(max(to.X, box.Min.X), box.Max.X), Y: min(max(to.Y, box.Min.Y), box.Max.Y)}
}

func distance(way vg.Point) vg.Length { return vg.Length(math.Hypot(float64(way.X), float64(way.Y))) }

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
