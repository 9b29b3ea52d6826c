package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"
)

// randomChart is hard on the layout: any number of series, long names, zeros, and curves that end anywhere.
func randomChart(rng *rand.Rand) *Chart {
	name := func() string {
		long := strings.Repeat("VeryLongName", 12)
		return []string{"a", "ring buffer", "q = q[1:]", "큐와 슬라이스", long, "a name of several short words"}[rng.IntN(6)]
	}
	c := &Chart{
		Title:    name() + " " + name(),
		Subtitle: name(),
		Footer:   name() + "\n" + name(),
		X:        Axis{Label: name()},
		Noise:    0.04,
	}
	c.Y = Axis{Label: name(), Unit: []string{"sec/op", "B/op", Ratio, "x"}[rng.IntN(4)]}
	sizes, spread, zeros := 1+rng.IntN(9), []float64{0, 0.01, 1, 8}[rng.IntN(4)], []float64{0, 0, 0.3, 1}[rng.IntN(4)]
	step, first, asBars := []float64{1.1, 2, 10}[rng.IntN(3)], float64(rng.IntN(2)), rng.IntN(3) == 0
	for i := range []int{1, 2, 5, 20, 31}[rng.IntN(5)] {
		curve := Curve{Label: name(), Note: "stops: time budget", Style: Style(i), Cut: rng.IntN(3) == 0}
		for j := range 1 + rng.IntN(sizes) {
			p := Point{
				X:     math.Pow(step, float64(j)) - first,
				Value: math.Exp(spread * rng.NormFloat64()),
				Low:   math.NaN(),
				High:  math.NaN(),
			}
			if rng.Float64() < zeros {
				p.Value = 0
			}
			if rng.IntN(4) > 0 {
				p.Low, p.High = p.Value/1.1, p.Value*1.1
			}
			curve.Points = append(curve.Points, p)
		}
		if asBars {
			c.Bars = append(
				c.Bars,
				Bar{
					Label:  curve.Label,
					Note:   "12.3 ms · 4.5×",
					Style:  curve.Style,
					Point:  curve.Points[0],
					Absent: rng.IntN(8) == 0,
				},
			)
		} else {
			c.Curves = append(c.Curves, curve)
		}
	}
	if rng.IntN(6) == 0 {
		return withGrid(c, rng, name)
	}
	if !asBars && sizes > 2 {
		points := c.Curves[0].Points
		c.Marks = []Mark{
			{points[0].X, points[len(points)-1].X, "lead changes"},
			{points[len(points)/2].X, points[len(points)-1].X, "lead changes"},
		}
	}
	return c
}

func withGrid(c *Chart, rng *rand.Rand, name func() string) *Chart {
	c.Curves, c.Bars, c.Grid = nil, nil, &Grid{}
	for range 1 + rng.IntN(14) {
		c.Grid.Columns = append(c.Grid.Columns, name())
	}
	for range 1 + rng.IntN(9) {
		var tiles []Tile
		for range c.Grid.Columns {
			tile := Tile{Label: name(), Note: "same as " + name(), Strength: rng.Float64(), InDoubt: rng.IntN(4) == 0}
			tiles = append(tiles, []Tile{tile, {}}[rng.IntN(5)/4])
		}
		c.Grid.Rows, c.Grid.Tiles = append(c.Grid.Rows, name()), append(c.Grid.Tiles, tiles)
	}
	return c
}

type textRecorder struct {
	recorder.Canvas
	boxes []vg.Rectangle
	texts []string
}

func (r *textRecorder) FillString(face font.Face, at vg.Point, text string) {
	width := pen{size: face.Font.Size, bold: face.Font.Weight != 0}.width(text)
	r.boxes, r.texts = append(r.boxes, rectangle(at.X, at.Y-0.15*face.Font.Size, at.X+width, at.Y+0.72*face.Font.Size)),
		append(r.texts, text)
}

func TestTextNeverCollidesOrClips(t *testing.T) {
	for seed := range uint64(600) {
		d := &drawing{
			Chart: randomChart(rand.New(rand.NewPCG(seed, 0))),
			theme: Light,
			width: []vg.Length{wideWidth, narrowWidth}[seed%2],
		}
		var r textRecorder
		height := d.render(func(_, _ vg.Length) vg.Canvas { return &r })
		for i, box := range r.boxes {
			if !(box.Min.X >= 0 && box.Min.Y >= 0 && box.Max.X <= d.width && box.Max.Y <= height) {
				t.Fatalf("seed %d: %q is clipped at %v", seed, r.texts[i], box)
			}
			for j, other := range r.boxes[:i] {
				if overlap(box, other) {
					t.Fatalf("seed %d: %q collides with %q", seed, r.texts[i], r.texts[j])
				}
			}
		}
		for _, spot := range d.hotspots {
			if !(spot.at.X > 0 && spot.at.X < d.width && spot.at.Y > 0 && spot.at.Y < height) {
				t.Fatalf("seed %d: a point is drawn at %v", seed, spot.at)
			}
		}
	}
}

func TestNoLineLeadsFromAnEarlyEndToTheEdge(t *testing.T) {
	for seed := range uint64(300) {
		c := randomChart(rand.New(rand.NewPCG(seed, 2)))
		furthest, whole := 0.0, 0
		for _, curve := range c.Curves {
			furthest = max(furthest, curve.Points[len(curve.Points)-1].X)
		}
		for _, curve := range c.Curves {
			if curve.Points[len(curve.Points)-1].X == furthest {
				whole++
			}
		}
		if leaders := strings.Count(string(c.SVG(Light)), "stroke-dasharray:1.5,2"); leaders != whole {
			t.Fatalf("seed %d: %d leaders, for %d curves that reach the edge", seed, leaders, whole)
		}
	}
}

func TestACurveIsLabelledWhereItStops(t *testing.T) {
	at := func(x, value float64) Point { return Point{X: x, Value: value, Low: math.NaN(), High: math.NaN()} }
	d := &drawing{theme: Light, width: wideWidth, Chart: &Chart{Curves: []Curve{
		{Label: "broken", Note: "stops at 100", Cut: true, Points: []Point{at(1, 1), at(100, 1e3)}},
		{Label: "whole", Points: []Point{at(1, 1), at(100, 300), at(1e6, 1e8)}},
	}}}
	var r textRecorder
	d.render(func(_, _ vg.Length) vg.Canvas { return &r })
	end, note := d.hotspots[1].at, r.boxes[slices.Index(r.texts, "stops at 100")]
	if away := distance(nearestIn(note, end).Sub(end)); away > 40 {
		t.Errorf("the label is %v from the end", away)
	}
}

func TestCurvesThatStopSideBySideAreEachLabelledInThePlot(t *testing.T) {
	for seed := range uint64(60) {
		rng, c := rand.New(rand.NewPCG(seed, 3)), &Chart{}
		for i, sizes := range []int{6, 6, 5, 5, 3 + rng.IntN(3)} {
			curve := Curve{Label: fmt.Sprint("a variant of number ", i), Note: "9 ms at 6 digits\ntoo slow"}
			for x, slope := 1.0, float64(i)/2+1+rng.Float64()/2; x <= float64(sizes); x++ {
				curve.Points = append(curve.Points, Point{X: x, Value: math.Exp(slope * x), Low: math.NaN()})
			}
			curve.Cut, c.X.Linear = sizes < 6, true
			c.Curves = append(c.Curves, curve)
		}
		d, r := &drawing{theme: Light, width: wideWidth, Chart: c}, textRecorder{}
		d.render(func(_, _ vg.Length) vg.Canvas { return &r })
		for _, curve := range c.Curves[2:] {
			if box := r.boxes[slices.Index(r.texts, curve.Label)]; box.Min.X > d.hotspots[5].at.X {
				t.Errorf("seed %d: %s is named in the margin", seed, curve.Label)
			}
		}
	}
}

func TestATitleHasAtMostTwoLines(t *testing.T) {
	for letters := 1; letters < 300; letters += 7 {
		name := strings.Repeat("Wide/name_", letters)[:letters]
		title := fmt.Sprintf("At n = 1,000, %[1]sA is 12× as fast as %[1]sB, but its lead over %[1]sC is in doubt",
			name)
		d := &drawing{Chart: &Chart{Title: title}, theme: Light, width: wideWidth}
		d.rewording = strings.NewReplacer()
		lines := d.layOut().title
		if len(lines) > 2 || !strings.HasSuffix(lines[len(lines)-1].text, "C is in doubt") {
			t.Errorf("with names of %d letters: %v", letters, lines)
		}
	}
}

func TestChartsWithOneRangeDrawAValueAtOneHeight(t *testing.T) {
	var heights []vg.Length
	for _, other := range []float64{2e-6, 0.5} {
		points := []Point{{X: 1, Value: 1e-3, Low: 1e-9, High: 9}, {X: 2, Value: other, Low: other, High: other}}
		c := &Chart{Y: Axis{Unit: "sec/op", From: 1e-6, To: 1}, Curves: []Curve{{Label: "a", Points: points}}}
		d := &drawing{Chart: c, theme: Light, width: wideWidth}
		var r textRecorder
		d.render(func(_, _ vg.Length) vg.Canvas { return &r })
		if heights = append(heights, d.hotspots[0].at.Y); !slices.Contains(r.texts, "1 µs") ||
			!slices.Contains(r.texts, "1 s") {
			t.Errorf("the ends are not among %q", r.texts)
		}
	}
	if heights[0] != heights[1] {
		t.Errorf("1 ms is drawn at %v", heights)
	}
}

func TestNoBarStartsFromAnythingButZero(t *testing.T) {
	for from, dots := range map[float64]bool{0: false, 5: true} {
		c := &Chart{Y: Axis{Linear: true, From: from, To: 10}, Bars: []Bar{{Point: Point{Value: 6, Low: 6, High: 6}}}}
		if got := newBars(&drawing{Chart: c, theme: Light, width: wideWidth}, wideWidth).dots(); got != dots {
			t.Errorf("on an axis from %v, dots is %t", from, got)
		}
	}
}

func TestAMapDrawsEveryTileOnceHoweverItIsTurnedOrWrapped(t *testing.T) {
	for _, shape := range [][2]int{{2, 3}, {2, 13}, {12, 11}} {
		grid := &Grid{Rows: make([]string, shape[0]), Columns: make([]string, shape[1])}
		for i := range grid.Rows {
			grid.Rows[i], grid.Tiles = fmt.Sprint("r", i), append(grid.Tiles, nil)
			for j := range grid.Columns {
				grid.Columns[j] = fmt.Sprint("c", j)
				grid.Tiles[i] = append(grid.Tiles[i], Tile{Label: "x", Tip: fmt.Sprintf("r%d c%d", i, j)})
			}
		}
		d := &drawing{Chart: &Chart{Grid: grid}, theme: Light, width: wideWidth}
		var r textRecorder
		d.render(func(_, _ vg.Length) vg.Canvas { return &r })
		for _, spot := range d.hotspots {
			for name := range strings.FieldsSeq(spot.tip) {
				inLine := false
				for i, box := range r.boxes {
					near := nearestIn(box, spot.at)
					inLine = inLine || r.texts[i] == name && (near.X == spot.at.X || near.Y == spot.at.Y)
				}
				if !inLine {
					t.Fatalf("%v: the tile %s is not in line with %s", shape, spot.tip, name)
				}
			}
		}
		if len(d.hotspots) != shape[0]*shape[1] {
			t.Errorf("%v: %d tiles", shape, len(d.hotspots))
		}
	}
}

func TestEveryFormatGivesTheSameBytesTwice(t *testing.T) {
	for seed := range uint64(4) {
		c := randomChart(rand.New(rand.NewPCG(seed, 1)))
		draw := func() []byte {
			picture, pngErr := c.PNG(Dark)
			document, pdfErr := c.PDF(Dark)
			decoded, decodeErr := png.Decode(bytes.NewReader(picture))
			if err := errors.Join(pngErr, pdfErr, decodeErr); err != nil {
				t.Fatal(err)
			}
			r, g, b, _ := decoded.At(0, 0).RGBA()
			if decoded.Bounds().Dx() != 2*wideWidth || rgb(r>>8<<16|g>>8<<8|b>>8) != Dark.paper {
				t.Errorf("the PNG is %v, on %v", decoded.Bounds(), decoded.At(0, 0))
			}
			if fonts := bytes.Count(document, []byte("/BaseFont")); fonts != 1 {
				t.Errorf("the PDF names %d fonts, but vgpdf can embed only one", fonts)
			}
			return bytes.Join([][]byte{c.SVG(Dark), picture, document}, nil)
		}
		if first := draw(); !bytes.Equal(first, draw()) {
			t.Errorf("seed %d drew differently the second time", seed)
		}
	}
}

func TestAWhiskerShowsOnABarOfEveryColour(t *testing.T) {
	for _, theme := range []*Theme{Light, Dark} {
		for style := range Style(Colours) {
			picture := func(low float64) image.Image {
				c := &Chart{Bars: []Bar{{Style: style, Point: Point{Value: 10, Low: low, High: 11}}}}
				encoded, encodeErr := c.PNG(theme)
				decoded, err := png.Decode(bytes.NewReader(encoded))
				if err := errors.Join(encodeErr, err); err != nil {
					t.Fatal(err)
				}
				return decoded
			}
			short, long, contrast := picture(9), picture(5), 0.0
			for y := range short.Bounds().Dy() {
				grey := func(img image.Image) float64 {
					return float64(color.GrayModel.Convert(img.At(img.Bounds().Dx()*6/10, y)).(color.Gray).Y)
				}
				contrast = max(contrast, math.Abs(grey(short)-grey(long)))
			}
			if contrast < 80 {
				t.Errorf("%s theme, style %d: the whisker stands out by only %v of 255", theme.Name, style, contrast)
			}
		}
	}
}

func TestNamesStayTextInSVG(t *testing.T) {
	const name = `<b>&" style="fill:#0062A3`
	c := &Chart{
		Title:       name,
		Description: name,
		Curves: []Curve{
			{
				Label:  "<b>",
				Style:  Plain,
				Points: []Point{{1, 1, 0.9, 1.1, false, name, ""}, {2, 2, 1.9, 2.1, true, name, "<b>"}},
			},
		},
	}
	for _, svg := range []string{string(c.SVG(Light)), c.InlineSVG(false)} {
		found := 0
		for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			if text, ok := token.(xml.CharData); ok && string(text) == name {
				found++
			}
		}
		if found < 2 || strings.Contains(svg, "<b>") {
			t.Errorf("the name is intact %d times in\n%s", found, svg)
		}
	}
	fixed := strings.Count(c.InlineSVG(false), ":#")
	if fixed != 5 { // the name's own: label, description, title and two points
		t.Errorf("%d colours of an inline chart do not follow the theme", fixed-5)
	}
}

func TestTicks(t *testing.T) {
	for want, s := range map[string]scale{
		"[1 µs 10 µs 100 µs 1 ms 10 ms]": newScale(Axis{Unit: "sec/op"}, []float64{1e-6, 1e-2}, 8),
		"[10 100 1k 10k 100k 1M]":        newScale(Axis{}, []float64{10, 1e6}, 8),
		"[20 30 40 50 60 70 80]":         newScale(Axis{}, []float64{20, 80}, 8),
		"[0 1 KiB 2 KiB 4 KiB]":          newScale(Axis{Unit: "B/op"}, []float64{0, 1024, 4096}, 8),
		"[0.5× 1× 2× 5×]":                newScale(Axis{Unit: Ratio}, []float64{0.5, 5}, 8),
	} {
		var labels []string
		for _, tick := range s.Ticks(0, 0) {
			labels = append(labels, tick.Label)
		}
		if fmt.Sprint(labels) != want {
			t.Errorf("got %v, want %v", labels, want)
		}
	}
}

func TestWhatAFontLacksIsSpelledOut(t *testing.T) {
	if got := (typesetter{canDraw: hasGlyph}).legible("5 µs 큐"); got != "5 µs <U+D050>" {
		t.Errorf("got %q", got)
	}
}

func TestEveryStyleLooksDifferent(t *testing.T) {
	looks := map[[2]int]bool{}
	for s := range Style(Colours * Colours) {
		looks[[2]int{s.Colour(), s.Marker()}] = true
	}
	if len(looks) != Colours*Colours {
		t.Errorf("only %d looks", len(looks))
	}
}

func TestAChartOfAGivenSizeHasExactlyThosePixels(t *testing.T) {
	for _, size := range [][2]int{{1280, 720}, {1920, 1080}, {333, 901}, {3000, 300}} {
		c := &Chart{
			Title:  "A title",
			Width:  size[0],
			Height: size[1],
			Bars:   slices.Repeat([]Bar{{Label: "a", Point: Point{Value: 1, Low: 1, High: 2}}}, 12),
		}
		content, err := c.PNG(Light)
		config, decodeErr := png.DecodeConfig(bytes.NewReader(content))
		if err != nil || decodeErr != nil || [2]int{config.Width, config.Height} != size {
			t.Errorf("%v gives %d×%d: %v, %v", size, config.Width, config.Height, err, decodeErr)
		}
	}
}
