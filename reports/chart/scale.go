package chart

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"puzzlebench/reports/words"
)

// scale maps values onto an axis and labels it. It is a plot.Normalizer and a plot.Ticker.
type scale struct {
	unit      string
	low, high float64
	log       bool
	// zeroSlot gives zero a place of its own, apart from a log axis.
	zeroSlot bool
	binary   bool
	most     int // ticks
	// whole keeps ticks off fractions, where every value is a whole number.
	whole bool
	names map[float64]string
}

const zeroAt, logFrom = 0.03, 0.12

// newScale covers values with a little room to spare. NaNs are passed over.
func newScale(axis Axis, values []float64, mostTicks int) scale {
	s := scale{unit: axis.Unit, most: mostTicks, names: axis.Names, binary: words.IsBytes(axis.Unit)}
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	s.whole = !words.IsTime(s.unit) && s.unit != Ratio &&
		!slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	if axis.From < axis.To {
		s.low, s.high, s.log = axis.From, axis.To, !axis.Linear && axis.From > 0
		return s
	}
	positive := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v <= 0 })
	if len(positive) > 0 && !axis.Linear && slices.Min(values) >= 0 {
		s.log, s.zeroSlot = true, len(positive) < len(values)
		s.low, s.high = slices.Min(positive), slices.Max(positive)
		room := max(math.Pow(s.high/s.low, 0.04), 1.02)
		if s.high < 1.2*s.low {
			room = 1.3
		}
		s.low, s.high = s.low/room, s.high*room
		return s
	}
	if len(values) > 0 {
		s.low, s.high = slices.Min(values), slices.Max(values)
	}
	if s.low == s.high {
		s.high = s.low + max(math.Abs(s.low), 1)
	}
	room := 0.04 * (s.high - s.low)
	s.low, s.high = s.low-room, s.high+room
	return s
}

// raised returns the scale with a share more of its length at the top.
func (s scale) raised(share float64) scale {
	if s.log {
		s.high *= math.Pow(s.high/s.low, share)
	} else {
		s.high += share * (s.high - s.low)
	}
	return s
}

// Normalize implements plot.Normalizer.
func (s scale) Normalize(_, _, value float64) float64 { return s.position(value) }

func (s scale) position(value float64) float64 {
	switch {
	case value > s.high:
		return 1
	case value < s.low && !s.zeroSlot:
		return 0
	case !s.log:
		return plot.LinearScale{}.Normalize(s.low, s.high, value)
	case !s.zeroSlot:
		return plot.LogScale{}.Normalize(s.low, s.high, value)
	case value <= 0:
		return zeroAt
	default:
		return logFrom + (1-logFrom)*plot.LogScale{}.Normalize(s.low, s.high, value)
	}
}

// Ticks implements plot.Ticker.
func (s scale) Ticks(_, _ float64) []plot.Tick {
	var ticks []plot.Tick
	for i, value := range slices.Sorted(maps.Keys(s.names)) {
		if s.low <= value && value <= s.high && i%((len(s.names)-1)/s.most+1) == 0 {
			ticks = append(ticks, plot.Tick{Value: value, Label: s.names[value]})
		}
	}
	if len(ticks) > 0 {
		return ticks
	}
	if s.zeroSlot {
		ticks = append(ticks, plot.Tick{Label: "0"})
	}
	for _, value := range s.tickValues() {
		if !s.whole || value == math.Trunc(value) {
			ticks = append(ticks, plot.Tick{Value: value, Label: s.label(value)})
		}
	}
	return ticks
}

// binarySizes is the unit of an X axis whose sizes are all powers of two.
const binarySizes = "2^n"

func (s scale) label(value float64) string {
	switch s.unit {
	case Ratio:
		return words.Exact(words.Round(value, 4)) + Ratio
	case Share:
		return words.Tick(value, "") + Share
	case binarySizes:
		for i, prefix := range []string{"Ti", "Gi", "Mi", "Ki"} {
			if step := math.Pow(1024, float64(4-i)); value >= step {
				return words.Exact(words.Round(value/step, 4)) + prefix
			}
		}
	}
	return words.Tick(value, s.unit)
}

// tickValues returns the finest round values that are few enough.
func (s scale) tickValues() []float64 {
	type ladder struct {
		base  float64
		rungs []float64
	}
	ladders := []ladder{
		{10, []float64{1, 2, 5}},
		{10, []float64{1, 3}},
		{10, []float64{1}},
		{100, []float64{1}},
		{1e3, []float64{1}},
	}
	if s.binary {
		ladders = []ladder{
			{2, []float64{1}},
			{4, []float64{1}},
			{1024, []float64{1, 10, 100}},
			{32, []float64{1}},
			{1024, []float64{1}},
		}
	}
	if s.unit == binarySizes {
		ladders = []ladder{
			{2, []float64{1}},
			{4, []float64{1}},
			{16, []float64{1}},
			{32, []float64{1}},
			{1024, []float64{1}},
		}
	}
	const hair = 1 + 1e-9 // so that rounding loses no tick at the very end of an axis
	for i := 0; s.log; i++ {
		if i == len(ladders) {
			ladders = append(ladders, ladder{ladders[i-1].base * ladders[i-1].base, []float64{1}})
		}
		var values []float64
		l := ladders[i]
		for power := math.Floor(math.Log(s.low) / math.Log(l.base)); math.Pow(l.base, power) <= s.high; power++ {
			for _, rung := range l.rungs {
				if value := rung * math.Pow(l.base, power); s.low <= value*hair && value <= s.high*hair {
					values = append(values, min(max(value, s.low), s.high))
				}
			}
		}
		if i == 0 && len(values) < 3 {
			break
		}
		if len(values) <= s.most {
			return values
		}
	}
	return s.evenTicks()
}

func (s scale) evenTicks() []float64 {
	unit := 1.0
	if s.binary && s.high >= 1024 {
		unit = math.Pow(1024, math.Floor(math.Log2(s.high)/10))
	}
	least := (s.high - s.low) / float64(s.most) / unit
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < least {
			step *= factor
		}
	}
	var values []float64
	first := math.Ceil(s.low / (step * unit))
	for i := range s.most + 1 {
		if value := words.Round((first+float64(i))*step, 12) * unit; value <= s.high {
			values = append(values, value)
		}
	}
	return values
}

func (s scale) caption(axis Axis) string {
	switch {
	case s.zeroSlot:
		return axis.Label + " (log scale, with 0 set apart)"
	case s.log:
		return axis.Label + " (log scale)"
	default:
		return axis.Label
	}
}
