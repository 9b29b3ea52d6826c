package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Grid is a map: a tile for each row and column. The chart's X and Y name what the columns and the rows vary.
type Grid struct {
	Columns, Rows []string
	// Tiles are by row, and then by column.
	Tiles [][]Tile
}

// Tile is one place of a map. One with no Label is empty.
type Tile struct {
	Label, Note, Tip string
	Style            Style
	// Strength, from 0 to 1, is how deep its colour is.
	Strength float64
	// InDoubt tiles have a dashed rim, and only a hint of their colour.
	InDoubt bool
}

// Table returns the map as rows of text, the first of which has the columns' names.
func (g *Grid) Table() [][]string {
	table := [][]string{append([]string{""}, g.Columns...)}
	for i, tiles := range g.Tiles {
		row := []string{g.Rows[i]}
		for _, tile := range tiles {
			if tile.Label != "" {
				tile.Label += ": " + tile.Note
			}
			row = append(row, tile.Label)
		}
		table = append(table, row)
	}
	return table
}

func (g *Grid) turned() *Grid {
	turned := &Grid{Columns: g.Rows, Rows: g.Columns, Tiles: make([][]Tile, len(g.Columns))}
	for _, tiles := range g.Tiles {
		for j, tile := range tiles {
			turned.Tiles[j] = append(turned.Tiles[j], tile)
		}
	}
	return turned
}

// tiles is the body of a map. Columns that do not fit side by side go on in a further band below.
type tiles struct {
	*drawing
	caption               block
	labelWidth, tileWidth vg.Length
	bands                 []tileRow
}

// tileRow is a row of tiles or, if it has none, the headings of a band.
type tileRow struct {
	label  block
	texts  []block
	tiles  []Tile
	height vg.Length
}

const narrowestTile, widestTile, tileSeam, tileInset = 80, 190, 3, 5

func newTiles(d *drawing, width vg.Length) *tiles {
	t, grid, across, down := &tiles{drawing: d}, d.Grid, d.X.Label, d.Y.Label
	heading := pen{tickSize, false, d.theme.muted}
	labelOf := func(row string) block { return d.set(row, pen{13, false, d.theme.ink}, width/4, 3) }
	fitting := func() int {
		t.labelWidth = d.set(down, heading, width/4, 3).width() + 1.5*gap
		for _, row := range grid.Rows {
			t.labelWidth = max(t.labelWidth, labelOf(row).width()+1.5*gap)
		}
		return max(int((width-t.labelWidth)/narrowestTile), 1)
	}
	if len(grid.Columns) > max(fitting(), len(grid.Rows)) {
		grid, across, down = grid.turned(), down, across
	}
	bands := (len(grid.Columns)-1)/fitting() + 1
	perBand := (len(grid.Columns)-1)/bands + 1
	t.tileWidth = min((width-t.labelWidth)/vg.Length(perBand), widestTile)
	t.caption = d.set(across, heading, width-t.labelWidth, 2)
	for from := 0; from < len(grid.Columns); from += perBand {
		to := min(from+perBand, len(grid.Columns))
		headings := tileRow{label: d.set(down, heading, width/4, 3)}
		for _, column := range grid.Columns[from:to] {
			headings.texts = append(headings.texts, d.set(column, pen{13, false, d.theme.ink}, t.textWidth(), 3))
		}
		t.add(headings, gap)
		for i, name := range grid.Rows {
			row := tileRow{label: labelOf(name), tiles: grid.Tiles[i][from:to]}
			for _, tile := range row.tiles {
				row.texts = append(row.texts, t.textOf(tile))
			}
			t.add(row, 2.25*gap)
		}
	}
	return t
}

func (t *tiles) textWidth() vg.Length { return t.tileWidth - tileSeam - 2*tileInset }

func (t *tiles) textOf(tile Tile) block {
	if tile.Label == "" {
		return t.set("–", pen{12, false, t.theme.muted}, t.textWidth(), 1)
	}
	// Smaller type reads better than a name that is broken in two.
	name := pen{13, !tile.InDoubt, t.theme.ink}
	for name.size > 10 && name.width(tile.Label) > t.textWidth() {
		name.size--
	}
	return slices.Concat(t.set(tile.Label, name, t.textWidth(), 3),
		t.set(tile.Note, pen{12, false, t.theme.ink}, t.textWidth(), 3))
}

func (t *tiles) add(row tileRow, padding vg.Length) {
	row.height = row.label.height() + padding
	for _, text := range row.texts {
		row.height = max(row.height, text.height()+padding)
	}
	t.bands = append(t.bands, row)
}

func (t *tiles) height() vg.Length {
	height := t.caption.height()
	for _, row := range t.bands {
		height += row.height
	}
	return height
}

func (t *tiles) fit(height vg.Length) bool {
	const mostSpace = 40
	spare := height - t.height()
	for i, row := range t.bands {
		if row.tiles != nil {
			t.bands[i].height += min(spare/vg.Length(len(t.bands)), mostSpace)
		}
	}
	return spare >= 0
}

func (t *tiles) draw(c draw.Canvas) {
	start := c.Min.X + t.labelWidth
	span := t.tileWidth * vg.Length(len(t.bands[0].texts))
	t.caption.draw(c, vg.Point{X: start + max(span, t.caption.width())/2, Y: c.Max.Y}, centre)
	top := c.Max.Y - t.caption.height()
	for i, row := range t.bands {
		middle := top - row.height/2
		row.label.draw(c, vg.Point{X: start - 1.5*gap, Y: middle + row.label.height()/2}, right)
		for j, text := range row.texts {
			edge := start + vg.Length(j)*t.tileWidth
			box := rectangle(edge, top-row.height+tileSeam/2.0, edge+t.tileWidth-tileSeam, top-tileSeam/2.0)
			at := vg.Point{X: (box.Min.X + box.Max.X) / 2, Y: middle}
			if row.tiles != nil && row.tiles[j].Label != "" {
				t.paint(c, row.tiles[j], box)
				t.hotspots = append(t.hotspots, hotspot{at, row.tiles[j].Tip, i, float64(j)})
			}
			text.draw(c, at.Add(vg.Point{Y: text.height() / 2}), centre)
		}
		top -= row.height
	}
}

func (t *tiles) paint(c draw.Canvas, tile Tile, box vg.Rectangle) {
	const palest, deepest = 0x28, 0x90 // ink stays readable on both
	colour := t.theme.colour(tile.Style)
	if !tile.InDoubt {
		fill(c, faded(colour, uint8(palest+(deepest-palest)*tile.Strength)), box.Path())
		return
	}
	fill(c, faded(colour, palest/3), box.Path())
	c.SetLineStyle(draw.LineStyle{Color: colour, Width: 1.2, Dashes: []vg.Length{4, 3}})
	c.Stroke(rectangle(box.Min.X+1, box.Min.Y+1, box.Max.X-1, box.Max.Y-1).Path())
}
