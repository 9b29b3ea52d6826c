package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Frame is one box of a flame graph. It hangs below its caller.
type Frame struct {
	// Name stands alone where Label does not fit, since a figure that is cut short would be a wrong one.
	Name, Label, Tip string
	Depth            int
	// From and To are shares of the width, and Strength, from 0 to 1, how deep its colour is.
	From, To, Strength float64
	Style              Style
}

type flame struct{ *drawing }

const frameHeight = 22

func (f flame) height() vg.Length {
	deepest := slices.MaxFunc(f.Frames, func(a, b Frame) int { return a.Depth - b.Depth })
	return vg.Length(deepest.Depth+1) * frameHeight
}

func (f flame) fit(height vg.Length) bool { return height >= f.height() }

func (f flame) draw(c draw.Canvas) {
	const palest, deepest, inset, narrowestLabel = 0x28, 0x98, 4, 34
	for _, frame := range f.Frames {
		top := c.Max.Y - vg.Length(frame.Depth)*frameHeight
		box := rectangle(c.X(frame.From)+0.5, top-frameHeight+1, c.X(frame.To)-0.5, top)
		fill(c, faded(f.theme.colour(frame.Style), uint8(palest+frame.Strength*(deepest-palest))), box.Path())
		if room := box.Size().X - 2*inset; room > narrowestLabel {
			label, ink := frame.Label, pen{11.5, false, f.theme.ink}
			if ink.width(label) > room {
				label = frame.Name
			}
			f.set(label, ink, room, 1).draw(c, vg.Point{X: box.Min.X + inset, Y: top - 3}, left)
		}
		f.hotspots = append(f.hotspots,
			hotspot{box.Min.Add(box.Max).Scale(0.5), frame.Tip, frame.Depth, float64(len(f.hotspots))})
	}
}
