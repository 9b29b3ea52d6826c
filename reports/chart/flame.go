package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Frame is one box of a flame graph. It hangs below its caller, and its callees follow it in the list.
type Frame struct {
	// Name stands alone where Label does not fit, since a figure that is cut short would be a wrong one.
	Name, Label string
	Depth       int
	// From and To are shares of the width, and Strength, from 0 to 1, how deep its colour is.
	From, To, Strength float64
	Style              Style
	// Meaning is what the key says of its colour.
	Meaning string
	// Function, the Side of a pair that has it, and its Values on each side are not drawn.
	Function string
	Side     int
	Values   []float64
}

// Key returns one frame for each colour that has a meaning.
func (c *Chart) Key() (key []Frame) {
	for _, frame := range c.Frames {
		if frame.Meaning != "" && !slices.ContainsFunc(key, func(f Frame) bool { return f.Meaning == frame.Meaning }) {
			key = append(key, frame)
		}
	}
	return key
}

// Opacity is that of the frame's colour.
func (f Frame) Opacity() float64 { return 0.16 + 0.44*f.Strength }

type flame struct {
	*drawing
	// key has each entry's text, and where it stands from the key's top left corner.
	key []keyEntry
}

type keyEntry struct {
	Frame
	text block
	at   vg.Point
}

const frameHeight, swatch = 22, 12

func newFlame(d *drawing, width vg.Length) flame {
	f, at := flame{drawing: d}, vg.Point{}
	for _, frame := range d.Key() {
		text := d.set(frame.Meaning, pen{12, false, d.theme.muted}, width, 1)
		if at.X+swatch+gap+text.width() > width {
			at = vg.Point{Y: at.Y + frameHeight}
		}
		f.key = append(f.key, keyEntry{frame, text, at})
		at.X += swatch + 3*gap + text.width()
	}
	return f
}

func (f flame) keyHeight() vg.Length {
	if len(f.key) == 0 {
		return 0
	}
	return f.key[len(f.key)-1].at.Y + frameHeight
}

func (f flame) height() vg.Length {
	deepest := slices.MaxFunc(f.Frames, func(a, b Frame) int { return a.Depth - b.Depth })
	return f.keyHeight() + vg.Length(deepest.Depth+1)*frameHeight
}

func (f flame) fit(height vg.Length) bool { return height >= f.height() }

func (f flame) paint(c draw.Canvas, frame Frame, box vg.Rectangle) {
	fill(c, faded(f.theme.colour(frame.Style), uint8(0xFF*frame.Opacity())), box.Path())
}

func (f flame) draw(c draw.Canvas) {
	const inset, narrowestLabel = 4, 34
	for _, entry := range f.key {
		x, y := c.Min.X+entry.at.X, c.Max.Y-entry.at.Y
		f.paint(c, entry.Frame, rectangle(x, y-1, x+swatch, y-1-swatch))
		entry.text.draw(c, vg.Point{X: x + swatch + gap/2, Y: y}, left)
	}
	for _, frame := range f.Frames {
		top := c.Max.Y - f.keyHeight() - vg.Length(frame.Depth)*frameHeight
		box := rectangle(c.X(frame.From)+0.5, top-frameHeight+1, c.X(frame.To)-0.5, top)
		f.paint(c, frame, box)
		if room := box.Size().X - 2*inset; room > narrowestLabel {
			label, ink := frame.Label, pen{11.5, false, f.theme.ink}
			if ink.width(f.rewording.Replace(label)) > room {
				label = frame.Name
			}
			f.set(label, ink, room, 1).draw(c, vg.Point{X: box.Min.X + inset, Y: top - 3}, left)
		}
	}
}
