package naming

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
)

// A name is cut where the whole set of names says that it has a seam: the
// pieces that vary independently of each other, and fill a grid, are its keys.

// wordsOf splits a name at underscores and at changes of case, as in "Marshal", "By", "JSON".
func wordsOf(name string) (words []string) {
	for piece := range strings.SplitSeq(name, "_") {
		runes, start := []rune(piece), 0
		for i := 1; i < len(runes); i++ {
			endsCapitals := i+1 < len(runes) && unicode.IsLower(runes[i+1])
			if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || endsCapitals) {
				words, start = append(words, string(runes[start:i])), i
			}
		}
		if piece != "" {
			words = append(words, string(runes[start:]))
		}
	}
	return words
}

// reading is a function's name as a variant, and the rest of it.
type reading struct{ variant, rest string }

// readCompounds returns a reading for the functions that fill a grid, if there is one.
func readCompounds(functions []string) map[string]reading {
	const fewest, most = 4, 2000
	if len(functions) < fewest || len(functions) > most {
		return nil
	}
	readings, byLength := map[string]reading{}, map[int]map[string][]string{}
	for _, function := range functions {
		if pieces := strings.Split(function, "_"); len(pieces) > 1 && !slices.Contains(pieces, "") {
			if byLength[len(pieces)] == nil {
				byLength[len(pieces)] = map[string][]string{}
			}
			byLength[len(pieces)][function] = pieces
		}
	}
	for _, rows := range byLength {
		maps.Copy(readings, readGrid(rows, -1))
	}
	if len(readings) > 0 {
		return readings
	}
	rows, variantColumn := camelRows(functions)
	if 10*len(rows) < 7*len(functions) { // among many unrelated names, a few will make a grid by chance
		return nil
	}
	return readGrid(rows, variantColumn)
}

// readGrid is given each function's pieces, and the column of the variant or -1 to choose it.
func readGrid(rows map[string][]string, variantColumn int) map[string]reading {
	const fewestRows, leastFill = 4, 0.5
	var columns []map[string]bool
	for _, pieces := range rows {
		for i, piece := range pieces {
			if i == len(columns) {
				columns = append(columns, map[string]bool{})
			}
			columns[i][piece] = true
		}
	}
	cells, varying, likeliest := 1.0, 0, math.Inf(-1)
	chosen := variantColumn
	for i, values := range columns {
		if len(values) == 1 {
			continue
		}
		cells, varying = cells*float64(len(values)), varying+1
		// The variant is the column that sounds least like work to be done, and then the one with the most values.
		score := float64(len(values))/1e6 - shareOf(slices.Collect(maps.Keys(values)), workWords)
		if variantColumn < 0 && score > likeliest {
			chosen, likeliest = i, score
		}
	}
	if varying < 2 || len(rows) < fewestRows || float64(len(rows)) <= leastFill*cells || len(columns[chosen]) == 1 {
		return nil
	}
	readings := map[string]reading{}
	for function, pieces := range rows {
		readings[function] = reading{
			pieces[chosen],
			strings.Join(slices.Delete(slices.Clone(pieces), chosen, chosen+1), "_"),
		}
	}
	return readings
}

var connectors = []string{"By", "With", "Using", "Via"}

// seam is one way to cut a name in two.
type seam struct {
	head, tail string
	// connected is set if a word such as "By" stood between them, which says that the tail is the variant.
	connected bool
}

func seamsOf(function string) (seams []seam) {
	words := wordsOf(function)
	for i := 1; i < len(words); i++ {
		if slices.Contains(connectors, words[i]) && i+1 < len(words) {
			return []seam{{strings.Join(words[:i], ""), strings.Join(words[i+1:], ""), true}}
		}
		seams = append(seams, seam{strings.Join(words[:i], ""), strings.Join(words[i:], ""), false})
	}
	return seams
}

// camelRows cuts each name at the seam where it is a corner of the most
// rectangles: two heads, each with the same two tails.
func camelRows(functions []string) (rows map[string][]string, variantColumn int) {
	const mostHeads = 100
	heads := map[string][]string{}
	for _, function := range functions {
		for _, s := range seamsOf(function) {
			if len(heads[s.tail]) < mostHeads {
				heads[s.tail] = append(heads[s.tail], s.head)
			}
		}
	}
	sharedTails := map[[2]string]int{}
	for _, sharing := range heads {
		for _, one := range sharing {
			for _, other := range sharing {
				sharedTails[[2]string{one, other}]++
			}
		}
	}
	rows, variantColumn = map[string][]string{}, -1
	for _, function := range functions {
		most := 0
		for _, s := range seamsOf(function) {
			rectangles := 0
			for _, other := range heads[s.tail] {
				if other != s.head {
					rectangles += sharedTails[[2]string{s.head, other}] - 1
				}
			}
			if s.connected {
				rectangles, variantColumn = rectangles+1, 1
			}
			if rectangles > most {
				most, rows[function] = rectangles, []string{s.head, s.tail}
			}
		}
	}
	return rows, variantColumn
}

// unglue frees a variant that is written onto a key, as in hot_alpha_reads=9 and hot_beta_reads=9.
func unglue(all []*named) {
	type place struct {
		function, key string
		index         int
	}
	split := func(n *named, i int) (at place, glued string) {
		cut := strings.LastIndexByte(n.parts[i].key, '_')
		return place{n.parts[0].value, n.parts[i].key[cut+1:], i}, n.parts[i].key[:max(cut, 0)]
	}
	glued := map[place][]string{}
	for _, n := range all {
		for i := range n.parts {
			if at, prefix := split(n, i); prefix != "" && !slices.Contains(glued[at], prefix) {
				glued[at] = append(glued[at], prefix)
			}
		}
	}
	for _, n := range all {
		for i, p := range n.parts {
			at, prefix := split(n, i)
			if prefix == "" || len(glued[at]) < 2 || at.key == "" || n.part(variantKey).key != "" {
				continue
			}
			variant := strings.TrimPrefix(prefix, commonWords(glued[at]))
			n.parts[i] = newPart(at.key, p.value, at.key+"="+p.value)
			n.parts = slices.Insert(n.parts, i, part{key: variantKey, value: variant, text: variant})
			break
		}
	}
}

// commonWords is what all names begin with, up to an underscore.
func commonWords(names []string) string {
	common := names[0][:strings.LastIndexByte(names[0], '_')+1]
	for _, name := range names {
		for !strings.HasPrefix(name, common) {
			common = common[:strings.LastIndexByte(common[:len(common)-1], '_')+1]
		}
	}
	return common
}
