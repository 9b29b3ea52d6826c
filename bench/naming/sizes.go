package naming

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Scale is how a size was written.
type Scale int

// The scales.
const (
	Number Scale = iota + 1
	Bytes
	// Seconds are durations such as 10ms.
	Seconds
	Percent
	// Area is a product such as 64x64.
	Area
	// Words such as Small and Large have an order, and no amount: their size is only their place in it.
	Words
)

var (
	sizeValue   = regexp.MustCompile(`^(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)_?(?:([kKmMgGT])(i?[bB]?)|([bB]))?$`)
	groupedSize = regexp.MustCompile(`^\d{1,3}(?:[_,]\d{3})+$`)
	powerSize   = regexp.MustCompile(`^(?:2\^|1<<)(\d\d?)$`)
	areaSize    = regexp.MustCompile(
		`^[1-9]\d{0,8}(?:[x×][1-9]\d{0,8}){1,3}$|^[\[({]\d{1,9}(?:[x×_,]+\d{1,9}){0,5}[\])}]$`,
	)
	// Package testing numbers a name that it has seen before.
	repeatMark = regexp.MustCompile(`#\d\d+$`)

	scaleWords = strings.Fields(
		"empty tiny xs xsmall small short medium med mid long large big xl xlarge huge xxl giant massive",
	)
)

// wordSize is a word's place among the words for sizes, from 1, or 0.
func wordSize(word string) float64 {
	return float64(slices.Index(scaleWords, strings.ToLower(word)) + 1)
}

// parseSize reads a size as people write it. The scale is 0 for anything else.
func parseSize(text string) (float64, Scale) {
	text = repeatMark.ReplaceAllString(text, "")
	if size := wordSize(text); size > 0 {
		return size, Words
	}
	if number, found := strings.CutSuffix(text, "%"); found {
		if size, scale := parseAmount(number); scale == Number {
			return size, Percent
		}
	}
	if areaSize.MatchString(text) {
		area := 1.0
		for _, side := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
			length, _ := strconv.ParseFloat(side, 64)
			area *= length
		}
		return area, Area
	}
	// A lone m is not taken for minutes, since it may as well mean a million.
	if duration, err := time.ParseDuration(text); err == nil && text != "0" && !strings.HasSuffix(text, "m") {
		return duration.Seconds(), Seconds
	}
	return parseAmount(text)
}

// parseAmount reads 1000, -2, 1e-05, 10k, 1_000, 2^10 and 1kB. Go's own benchmarks
// write 1kB for 1024 bytes, so a prefix is binary when a B or an i follows it.
func parseAmount(text string) (float64, Scale) {
	if joined := strings.NewReplacer("_", "", ",", "").Replace(text); groupedSize.MatchString(text) {
		// 32_256 is two numbers, where 32_000 and 32_768 are one.
		n, _ := strconv.ParseUint(joined, 10, 64)
		if text[len(text)-3] == '0' || n&(n-1) == 0 || strings.Contains(text, ",") {
			text = joined
		}
	}
	if match := powerSize.FindStringSubmatch(text); match != nil {
		size, _ := strconv.ParseFloat("0x1p"+match[1], 64)
		return size, Number
	}
	match := sizeValue.FindStringSubmatch(text)
	if match == nil || match[3] == "" && (match[2] == "m" || match[2] == "g") {
		return 0, 0
	}
	size, err := strconv.ParseFloat(match[1], 64)
	base, scale := 1000.0, Number
	if match[3] != "" {
		base = 1024
	}
	if strings.ContainsAny(match[3]+match[4], "bB") {
		scale = Bytes
	}
	if match[2] != "" {
		size *= math.Pow(base, float64(1+strings.Index("KMGT", strings.ToUpper(match[2]))))
	}
	if err != nil || math.Abs(size) >= 1e100 || size != 0 && math.Abs(size) <= 1e-100 {
		return 0, 0
	}
	return size + 0, scale // adding 0 clears a negative zero
}

// areSizes tells sizes at the ends of function names, as in Sort10, Sort100 and Sort1000,
// from labels. Two that are close, as in Parse1 and Parse2, are more often versions, and 1, 2, 3 only count.
func areSizes(endings map[string]part) bool {
	const fewestSizes, farApart, large = 3, 8, 1000
	var sizes []float64
	words := 0
	for _, p := range endings {
		sizes = append(sizes, p.size)
		if p.scale == Words {
			words++
		}
	}
	if words > 0 {
		return words == len(sizes) && words > 1
	}
	return (len(sizes) >= fewestSizes || slices.Max(sizes) >= min(farApart*max(slices.Min(sizes), 1), large) &&
		len(sizes) > 1) &&
		!(slices.Min(sizes) <= 2 && slices.Max(sizes)-slices.Min(sizes) == float64(len(sizes)-1))
}

// ParseSize reads a size as a benchmark's name may give it.
func ParseSize(text string) (float64, bool) {
	size, scale := parseSize(text)
	return size, scale != 0 && scale != Words
}
