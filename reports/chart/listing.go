package chart

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// CodeLine is one line of a listing, with its cost beside it and any remark below it.
type CodeLine struct {
	// Number is 0 for a heading.
	Number             int
	Text, Cost, Remark string
	// Share, from 0 to 1, is the length of the tint behind it.
	Share float64
}

type listing struct {
	*drawing
	rows []listingRow
}

type listingRow struct {
	CodeLine
	code, remark block
}

const (
	codeSize, costWidth, numberWidth = 11, 54, 34
	// monoAdvance is the width of a character of the code's font, as a share of its size.
	monoAdvance = 0.6
)

func newListing(d *drawing, width vg.Length) *listing {
	l, room := &listing{drawing: d}, width-costWidth-numberWidth
	columns := int(room / (monoAdvance * codeSize))
	for _, code := range d.Code {
		row := listingRow{
			CodeLine: code,
			remark:   d.set(code.Remark, pen{codeSize, false, d.theme.colour(Plain)}, room, 4),
		}
		text := []rune(d.legible(strings.ReplaceAll(code.Text, "\t", "  ")))
		for piece := range slices.Chunk(append(text, ' '), max(columns, 1)) {
			row.code = append(row.code, line{pen: pen{codeSize, false, d.theme.ink}, text: string(piece), mono: true})
		}
		if code.Number == 0 {
			row.code = d.set(code.Text, pen{13, true, d.theme.ink}, room, 2)
		}
		l.rows = append(l.rows, row)
	}
	return l
}

func (r listingRow) height() vg.Length { return r.code.height() + r.remark.height() + 2 }

func (l *listing) height() (height vg.Length) {
	for _, row := range l.rows {
		height += row.height()
	}
	return height
}

func (l *listing) fit(height vg.Length) bool { return height >= l.height() }

func (l *listing) draw(c draw.Canvas) {
	top, codeAt := c.Max.Y, c.Min.X+costWidth+numberWidth
	for _, row := range l.rows {
		if row.Share > 0 {
			fill(c, faded(l.theme.colour(Bad), 0x40),
				rectangle(c.Min.X, top-row.code.height()-1, c.X(row.Share), top+1).Path())
		}
		l.set(row.Cost, pen{codeSize, true, l.theme.ink}, costWidth, 1).
			draw(c, vg.Point{X: c.Min.X + costWidth, Y: top}, right)
		if row.Number > 0 {
			l.set(strconv.Itoa(row.Number), pen{codeSize, false, l.theme.muted}, numberWidth, 1).
				draw(c, vg.Point{X: codeAt - gap, Y: top}, right)
		}
		// Spaces are drawn as distance, since SVG would close them up.
		indent := vg.Length(0)
		for i, piece := range row.code {
			indent = vg.Length(len(piece.text)-len(strings.TrimLeft(piece.text, " "))) * monoAdvance * codeSize
			piece.text = strings.TrimSpace(piece.text)
			block{piece}.draw(c, vg.Point{X: codeAt + indent, Y: top - vg.Length(i)*leading*piece.size}, left)
		}
		row.remark.draw(c,
			vg.Point{X: codeAt + min(indent, c.Max.X-codeAt-row.remark.width()), Y: top - row.code.height()}, left)
		top -= row.height()
	}
}
