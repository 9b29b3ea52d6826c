package naming

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// part is one piece of a benchmark's name, or one fact about where its samples came from.
type part struct {
	key, value string
	text       string // as it stands in a group's name
	bare       bool   // the name gave no key
	size       float64
	numeric    bool
}

const sizePattern = `\d+(?:\.\d+)?(?:[eE]\+?\d+)?(?:_?(?:[kKMGT]i?[bB]?|[mg]b|[bB]))?`

var (
	sizeValue   = regexp.MustCompile(`^(\d+(?:\.\d+)?(?:[eE]\+?\d+)?)_?(?:([kKmMgGT])(i?[bB]?)|[bB])?$`)
	groupedSize = regexp.MustCompile(`^\d{1,3}(?:[_,]\d{3})+$`)
	powerSize   = regexp.MustCompile(`^(?:2\^|1<<)(\d\d?)$`)
	keyStart    = regexp.MustCompile(`[_,;&]+(\pL[\pL\d]*)=`)
	wordNumber  = regexp.MustCompile(`^(\pL.*?)([-_:]*)(` + sizePattern + `)$`)
	numberWord  = regexp.MustCompile(`^(` + sizePattern + `)[-_]+(\pL[\pL_-]*)$`)
	bitWidth    = regexp.MustCompile(`(?i)(?:int|float|complex|sha|crc|md|fnv|utf|base|aes|avx|v)_?$`)

	sizeWords    = strings.Fields("size n len length count num bytes items elements elems entries keys rows nodes digits y")
	scaleWords   = strings.Fields("tiny small medium large big huge")
	variantWords = strings.Fields("variant impl implementation algo algorithm method lib library kind version")
)

// IsSizeWord reports whether a word, such as "len", says that the number beside it is a size.
func IsSizeWord(word string) bool { return slices.Contains(sizeWords, strings.ToLower(word)) }

// parseSize reads 1000, 1e6, 10k, 1_000, 2^10 and 1kB. Go's own benchmarks
// write 1kB for 1024 bytes, so a prefix is binary when a B or an i follows it.
func parseSize(text string) (float64, bool) {
	if groupedSize.MatchString(text) {
		text = strings.NewReplacer("_", "", ",", "").Replace(text)
	}
	if match := powerSize.FindStringSubmatch(text); match != nil {
		size, _ := strconv.ParseFloat("0x1p"+match[1], 64)
		return size, true
	}
	match := sizeValue.FindStringSubmatch(text)
	if match == nil || match[3] == "" && (match[2] == "m" || match[2] == "g") {
		return 0, false
	}
	size, err := strconv.ParseFloat(match[1], 64)
	base := 1000.0
	if match[3] != "" {
		base = 1024
	}
	if match[2] != "" {
		for range 1 + strings.Index("KMGT", strings.ToUpper(match[2])) {
			size *= base
		}
	}
	return size, err == nil && size < 1e100 && (size == 0 || size > 1e-100)
}

// splitName returns a case's function and the parts of its sub-benchmark names.
// A bare number gets the key "size", and a bare word its position, from "1".
func splitName(name string) (function string, parts []part) {
	segments := strings.Split(name, "/")
	for i, segment := range segments[1:] {
		for _, p := range splitSegment(segment) {
			if p.key == "" || slices.ContainsFunc(parts, func(q part) bool { return q.key == p.key }) {
				p.key += strconv.Itoa(i + 1)
			}
			parts = append(parts, p)
		}
	}
	return segments[0], parts
}

func newPart(key, value, text string) part {
	size, numeric := parseSize(value)
	return part{key: key, value: value, text: text, size: size, numeric: numeric}
}

func splitSegment(segment string) []part {
	if key, value, keyed := strings.Cut(segment, "="); keyed && key != "" {
		if next := keyStart.FindStringSubmatchIndex(value); next != nil { // as in l=256_n=100
			first := value[:next[0]]
			return append([]part{newPart(key, first, key+"="+first)}, splitSegment(value[next[2]:])...)
		}
		return []part{newPart(key, value, segment)}
	}
	if p := newPart("size", segment, segment); p.numeric {
		return []part{p}
	}
	if match := numberWord.FindStringSubmatch(segment); match != nil {
		return []part{newPart(match[2], match[1], segment)}
	}
	if match := wordNumber.FindStringSubmatch(segment); match != nil && !bitWidth.MatchString(match[1]) {
		word, separator, value := match[1], match[2], match[3]
		switch {
		case IsSizeWord(word):
			return []part{newPart(word, value, segment)}
		case separator != "" && slices.Contains(scaleWords, strings.ToLower(word)):
			return []part{newPart("size", value, segment)}
		case separator != "": // as in map_1000 or workers-4; the word tells such segments apart
			return []part{{value: word, text: word, bare: true}, newPart("size", value, value)}
		}
	}
	return []part{{value: segment, text: segment, bare: true}}
}

// functionSize splits a name such as Sort1000 or Hash_1K. It is a size only if other names agree.
func functionSize(function string) (stem string, size part, ok bool) {
	match := wordNumber.FindStringSubmatch(function)
	if match == nil || bitWidth.MatchString(match[1]) {
		return "", part{}, false
	}
	size = newPart("size", match[3], match[3])
	return match[1], size, size.numeric
}
