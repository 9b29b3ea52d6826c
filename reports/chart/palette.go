package chart

import (
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"slices"
)

// paletted reduces a chart to 256 colours, which makes its PNG a third of the size and
// several times faster to write. Flat areas keep their exact colour; only edges are rounded.
func paletted(img *image.RGBA) *image.Paletted {
	type run struct{ shade, length int32 }
	var runs []run
	var shades []shade
	known := map[uint32]int32{}
	for pixels := img.Pix; len(pixels) > 0; {
		pixel, end := binary.LittleEndian.Uint32(pixels), 4
		twice := uint64(pixel)<<32 | uint64(pixel)
		for end+8 <= len(pixels) && binary.LittleEndian.Uint64(pixels[end:]) == twice {
			end += 8
		}
		i, seen := known[pixel]
		if !seen {
			i, shades = int32(len(shades)),
				append(shades, shade{colour: color.RGBA{pixels[0], pixels[1], pixels[2], 0xFF}})
			known[pixel] = i
		}
		shades[i].pixels += end / 4
		runs, pixels = append(runs, run{i, int32(end / 4)}), pixels[end:]
	}
	out := image.NewPaletted(img.Rect, choosePalette(shades))
	rest := out.Pix
	for _, r := range runs {
		if index := shades[r.shade].index; index != 0 {
			for i := range rest[:r.length] {
				rest[i] = index
			}
		}
		rest = rest[r.length:]
	}
	return out
}

type shade struct {
	colour color.RGBA
	pixels int
	index  uint8
}

// choosePalette takes the commonest shades that are not close to one already taken, and sets every shade's index.
func choosePalette(shades []shade) color.Palette {
	const flatArea, size = 2000, 256
	order := make([]*shade, len(shades))
	for i := range shades {
		order[i] = &shades[i]
	}
	slices.SortStableFunc(order, func(a, b *shade) int { return cmp.Compare(b.pixels, a.pixels) })
	var taken []color.RGBA
	for tolerance := 150; len(taken) == 0 || len(taken) > size; tolerance *= 2 {
		taken = taken[:0]
		for i := 0; i < len(order) && len(taken) <= size; i++ {
			index, distance := nearest(taken, order[i].colour)
			if distance > tolerance || order[i].pixels > flatArea && i < size/2 {
				index, taken = len(taken), append(taken, order[i].colour)
			}
			order[i].index = uint8(index)
		}
	}
	palette := make(color.Palette, len(taken))
	for i, c := range taken {
		palette[i] = c
	}
	return palette
}

func nearest(colours []color.RGBA, to color.RGBA) (index, distance int) {
	distance = 1 << 30
	for i, c := range colours {
		r, g, b := int(c.R)-int(to.R), int(c.G)-int(to.G), int(c.B)-int(to.B)
		if d := r*r + g*g + b*b; d < distance {
			index, distance = i, d
		}
	}
	return index, distance
}
