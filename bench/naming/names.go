package naming

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// part is one piece of a benchmark's name, or one fact about where its samples came from.
type part struct {
	key, value string
	text       string // as it stands in a group's name
	bare       bool   // the name gave no key
	size       float64
	// scale is 0 unless the value is a size.
	scale Scale
}

const sizePattern = `\d+(?:\.\d+)?(?:[eE]\+?\d+)?(?:_?(?:[kKMGT]i?[bB]?|[mg]b|[bB])|%)?`

// lazily compiles an expression when it is first used. One with all of Unicode's letters takes 0.1 ms, and each of
// the thousands of processes that time the puzzles would pay that as it starts.
func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	keyStart   = lazily(`[_,;&:]+(\pL[\pL\d]*)=`)
	wordNumber = lazily(`^(\pL.*?)([-_:]*)(` + sizePattern + `)$`)
	numberWord = lazily(`^(` + sizePattern + `)([-_]*)(\pL.*)$`)
	// numberInside is a function's name such as Sort100Items, and twoNumbers a segment such as 32_4.
	numberInside = lazily(`^(\pL.*?)_?(` + sizePattern + `)(\p{Lu}\p{Ll}[\pL_]*|_[\pL_]+)$`)
	twoNumbers   = lazily(`^(` + sizePattern + `)[-_,:]+(\d.*)$`)
	bitWidth     = lazily(`(?i)(?:int|float|complex|sha|crc|md|fnv|utf|base|aes|avx|v)_?$`)

	sizeWords = strings.Fields(
		"size n len length count num bytes items elements elems entries keys rows nodes digits y",
	)
	// variantKeys are the keys by which an author says that their values are rivals.
	variantKeys = strings.Fields("variant impl implementation algo algorithm lib library version")
)

// IsSizeWord reports whether a word, such as "len", says that the number beside it is a size.
func IsSizeWord(word string) bool { return slices.Contains(sizeWords, strings.ToLower(word)) }

func isVariantKey(key string) bool { return slices.Contains(variantKeys, strings.ToLower(key)) }

// declaresRivals reports whether the author has said that cases which differ only in p do one job on one input.
func (p part) declaresRivals() bool { return p.key == fileKey || isVariantKey(p.key) && !p.bare }

func (p part) numeric() bool { return p.scale != 0 }

// splitName returns a case's function and the parts of its sub-benchmark names.
// A bare number gets the key "size", and a bare word its position, from "1".
func splitName(name string) (function string, parts []part) {
	segments := strings.Split(name, "/")
	for i, segment := range segments[1:] {
		for _, p := range splitSegment(segment) {
			for p.key == "" || slices.ContainsFunc(parts, func(q part) bool { return q.key == p.key }) {
				p.key += strconv.Itoa(i + 1)
			}
			parts = append(parts, p)
		}
	}
	return segments[0], parts
}

func newPart(key, value, text string) part {
	size, scale := parseSize(value)
	return part{key: key, value: value, text: text, size: size, scale: scale}
}

func barePart(word string) part { return part{value: word, text: word, bare: true} }

func splitSegment(segment string) []part {
	if key, _, keyed := strings.Cut(segment, "="); keyed && key != "" {
		bare := strings.Trim(segment, ":,;")
		if strings.ContainsAny(segment[:1], ":,;") && !strings.HasSuffix(bare, "=") {
			segment = bare // the separator stands around its keys
		}
		return splitKeys(segment)
	}
	if p := newPart("size", segment, segment); p.scale == Words {
		return []part{{value: segment, text: segment, bare: true, size: p.size, scale: Words}}
	} else if p.numeric() {
		return []part{p}
	}
	if match := twoNumbers().FindStringSubmatch(segment); match != nil {
		return append([]part{newPart("size", match[1], match[1])}, splitSegment(match[2])...)
	}
	if match := numberWord().FindStringSubmatch(segment); match != nil {
		value, separator, word := match[1], match[2], match[3]
		switch {
		case IsSizeWord(word), strings.HasSuffix(value, "%"):
			return []part{newPart(word, value, segment)}
		case separator != "": // as in 32B-md5
			return []part{newPart("size", value, value), barePart(word)}
		}
	}
	if match := wordNumber().FindStringSubmatch(segment); match != nil && !bitWidth().MatchString(match[1]) {
		word, separator, value := match[1], match[2], match[3]
		switch {
		case IsSizeWord(word), strings.HasSuffix(value, "%"):
			return []part{newPart(word, value, segment)}
		case separator != "" && wordSize(word) > 0:
			return []part{newPart("size", value, segment)}
		// As in map_1000, workers-4 or ZipSize1k; the word tells such segments apart.
		case separator != "", strings.HasSuffix(word, "Size"):
			return []part{barePart(word), newPart("size", value, value)}
		}
	}
	return []part{barePart(segment)}
}

// splitKeys takes apart a segment such as "l=256_n=100" or "Bin:size=10:ratio=1".
func splitKeys(segment string) []part {
	key, value, _ := strings.Cut(segment, "=")
	if i := strings.IndexAny(key, ":,;"); i > 0 && strings.Trim(key[i:], ":,;") != "" {
		return append([]part{barePart(key[:i])}, splitKeys(strings.TrimLeft(segment[i:], ":,;"))...)
	}
	if next := keyStart().FindStringSubmatchIndex(value); next != nil {
		first := value[:next[0]]
		return append([]part{newPart(key, first, key+"="+first)}, splitKeys(value[next[2]:])...)
	}
	return []part{newPart(key, value, segment)}
}

// functionSize splits a name such as Sort1000 or Hash_1K. It is a size only if other names agree.
func functionSize(function string) (stem string, size part, ok bool) {
	if words := wordsOf(function); len(words) > 1 && wordSize(words[len(words)-1]) > 0 {
		last := words[len(words)-1]
		return strings.TrimRight(function[:strings.LastIndex(function, last)], "_"), newPart("size", last, last), true
	}
	if match := numberInside().FindStringSubmatch(function); match != nil && !bitWidth().MatchString(match[1]) {
		if size = newPart("size", match[2], match[2]); IsSizeWord(strings.Trim(match[3], "_")) {
			return match[1], size, size.numeric()
		}
		return match[1] + match[3], size, size.numeric()
	}
	match := wordNumber().FindStringSubmatch(function)
	if match == nil || bitWidth().MatchString(match[1]) {
		return "", part{}, false
	}
	size = newPart("size", match[3], match[3])
	return match[1], size, size.numeric()
}
