package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

// fixRange gives the axis of values the ends that an author wrote, as in "10ns..1s".
// It refuses ends that would hide a value, since the title and the labels speak of them all.
func fixRange(c *chart.Chart, text string) error {
	fromText, toText, _ := strings.Cut(text, "..")
	from, fromValid := parseValue(fromText)
	to, toValid := parseValue(toText)
	if !fromValid || !toValid || from >= to {
		return fmt.Errorf("the y-range %q must go from low to high, like 10ns..1s, 0..4MiB or 0.5..2", text)
	}
	values := valuesOf(c)
	if len(values) == 0 {
		return errors.New("this chart has no axis of values, and so takes no y-range")
	}
	if low, high := slices.Min(values), slices.Max(values); low < from || high > to {
		write := func(value float64) string {
			if c.Y.Unit == chart.Ratio {
				return words.Times(value, 3)
			}
			return words.Quantity(value, c.Y.Unit, 3)
		}
		return fmt.Errorf("the y-range %s would hide values, which run from %s to %s; "+
			"widen it, or show fewer variants or sizes", text, write(low), write(high))
	}
	c.Y.From, c.Y.To = from, to
	return nil
}

// parseValue reads a number, a time, a number of bytes or a ratio, as an axis writes them or a keyboard does.
func parseValue(text string) (float64, bool) {
	text = strings.TrimRight(strings.TrimSuffix(strings.ReplaceAll(text, " ", ""), "/s"), "x×")
	if number, found := strings.CutSuffix(text, "ns"); found { // a time.Duration has no fraction of these
		nanoseconds, err := strconv.ParseFloat(number, 64)
		return nanoseconds / 1e9, err == nil && math.Abs(nanoseconds) < math.MaxInt64
	}
	return naming.ParseSize(text)
}

func valuesOf(c *chart.Chart) (values []float64) {
	for _, curve := range c.Curves {
		for _, p := range curve.Points {
			values = append(values, p.Value)
		}
	}
	for _, bar := range c.Bars {
		if !bar.Absent {
			values = append(append(values, bar.Value), bar.Samples...)
		}
	}
	if c.Y.Unit == chart.Ratio && values != nil {
		values = append(values, 1) // where the line is drawn that all are held against
	}
	return values
}
