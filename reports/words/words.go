// Package words writes numbers and lists as a reader expects them: "10 µs",
// "3.8 MiB", "100k", "a, b and c".
//
// Every sentence, tick and table cell goes through it, so one value reads the
// same everywhere, and [Digits] keeps it from showing more than was measured.
package words

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/perf/benchunit"
)

// Digits returns the significant digits, two or three, that an interval around value supports.
func Digits(value, low, high float64) int {
	margin := (high - low) / 2
	if margin > 0 && math.Floor(math.Log10(math.Abs(value)))-math.Floor(math.Log10(margin)) < 2 {
		return 2
	}
	return 3
}

// Round keeps the given number of significant digits.
func Round(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64)
	return rounded
}

// Number writes value to the given significant digits, with thousands separated.
func Number(value float64, digits int) string {
	rounded := Round(value, digits)
	switch magnitude := math.Abs(rounded); {
	case magnitude == 0:
		return "0"
	case magnitude >= 1e19 || magnitude < 1e-9:
		return strconv.FormatFloat(rounded, 'g', digits, 64)
	case magnitude >= 1000:
		return humanize.Commaf(rounded)
	default:
		return strconv.FormatFloat(rounded, 'f', max(digits-1-int(math.Floor(math.Log10(magnitude))), 0), 64)
	}
}

// Exact writes a size or a count in full.
func Exact(value float64) string { return trimZeros(Number(value, 15)) }

func trimZeros(number string) string {
	if !strings.Contains(number, ".") || strings.Contains(number, "e") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// IsBytes reports whether a unit counts bytes, and so steps by 1024.
func IsBytes(unit string) bool { return benchunit.ClassOf(unit) == benchunit.Binary }

// IsTime reports whether a unit's values are seconds.
func IsTime(unit string) bool {
	numerator, _, _ := strings.Cut(unit, "/")
	return numerator == "sec" || strings.HasSuffix(numerator, "-sec")
}

// scale returns value in the largest step that leaves it at 1 or more, and that step's suffix.
func scale(value float64, unit string, digits int) (float64, string) {
	step, suffixes := 1000.0, []string{"", "k", "M", "G", "T"}
	switch {
	case value == 0 && IsTime(unit):
		return 0, " s"
	case IsTime(unit):
		value, suffixes = value*1e9, []string{" ns", " µs", " ms", " s"}
	case IsBytes(unit):
		step, suffixes = 1024, []string{" B", " KiB", " MiB", " GiB", " TiB"}
	}
	for len(suffixes) > 1 && (math.Abs(value) >= step || math.Abs(Round(value, digits)) >= step) {
		value, suffixes = value/step, suffixes[1:]
	}
	if IsBytes(unit) && strings.HasSuffix(unit, "/s") {
		return value, suffixes[0] + "/s"
	}
	return value, suffixes[0]
}

// Quantity writes a value of a benchmark unit, such as "5.4 ms" for sec/op. Counts carry no unit.
func Quantity(value float64, unit string, digits int) string {
	scaled, suffix := scale(value, unit, digits)
	if scaled == value && value == math.Trunc(value) && !IsTime(unit) {
		return Exact(value) + suffix
	}
	return Number(scaled, digits) + suffix
}

// Tick writes a round value as briefly as it can: "10 µs", "100k".
func Tick(value float64, unit string) string {
	const digits = 5
	scaled, suffix := scale(value, unit, digits)
	return trimZeros(Number(scaled, digits)) + suffix
}

// Times writes a ratio, with a further digit if it would otherwise read as 1.
func Times(ratio float64, digits int) string {
	if digits < 3 && Round(ratio, digits) == 1 && Round(ratio, 3) != 1 {
		digits = 3
	}
	return Number(ratio, digits) + "×"
}

// Percent writes a fraction as a percentage with two significant digits.
func Percent(fraction float64) string { return trimZeros(Number(100*fraction, 2)) + "%" }

// Name sets a label apart in a sentence, if its own punctuation would seem to be the sentence's.
func Name(label string) string {
	if strings.ContainsAny(label, ",;") || strings.Contains(label, " and ") {
		return "“" + label + "”"
	}
	return label
}

// List joins items as "a, b and c". Past six it counts the rest.
func List(items []string) string {
	const most = 6
	if len(items) > most {
		return strings.Join(items[:most-1], ", ") + " and " + Exact(float64(len(items)-most+1)) + " more"
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Count writes "1 case" or "2 cases".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Exact(float64(n)) + " " + noun
}

// IsRate reports whether a unit counts something a second.
func IsRate(unit string) bool {
	return strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec")
}
