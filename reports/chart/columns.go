package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// columns are the figures at the right of a chart of rows, each on one line.
type columns []column

// column has its heading first.
type column struct {
	cells []block
	width vg.Length
}

func newColumns(d *drawing) (all columns) {
	const widest, fitOnAPhone = 130, 2
	for i, heading := range d.Headings {
		if d.narrow() && i == fitOnAPhone {
			break
		}
		c := column{cells: []block{d.set(heading, pen{11, true, d.theme.muted}, widest, 1)}}
		for _, bar := range d.Bars {
			c.cells = append(c.cells, d.set(bar.Columns[i], pen{12, false, d.theme.ink}, widest, 1))
		}
		for _, cell := range c.cells {
			c.width = max(c.width, cell.width()+2*gap)
		}
		all = append(all, c)
	}
	return all
}

func (all columns) width() (width vg.Length) {
	for _, c := range all {
		width += c.width
	}
	return width
}

func (all columns) headingHeight() vg.Length { return vg.Length(min(len(all), 1)) * 2.5 * gap }

func (all columns) draw(c draw.Canvas, row int, middle vg.Length) {
	edge := c.Max.X - all.width()
	for _, column := range all {
		edge += column.width
		column.cells[row].draw(c, vg.Point{X: edge, Y: middle + column.cells[row].height()/2}, right)
	}
}
