package naming

import (
	"maps"
	"slices"
	"strconv"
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
		maps.Copy(readings, readGrid(rows))
	}
	if len(readings) > 0 {
		return readings
	}
	rows := camelRows(functions)
	if 10*len(rows) < 7*len(functions) { // among many unrelated names, a few will make a grid by chance
		return nil
	}
	return readGrid(rows)
}

// gridOf counts the values in each column of some rows, and reports whether those vary independently.
func gridOf(rows map[string][]string) (counts []int, filled bool) {
	var columns []map[string]bool
	for _, pieces := range rows {
		for i, piece := range pieces {
			if i == len(columns) {
				columns = append(columns, map[string]bool{})
			}
			columns[i][piece] = true
		}
	}
	cells, varying := 1.0, 0
	for _, values := range columns {
		counts, cells = append(counts, len(values)), cells*float64(len(values))
		if len(values) > 1 {
			varying++
		}
	}
	return counts, varying > 1 && float64(len(rows)) > cells/2
}

// readGrid is given each function's pieces. The variant is the first column that varies, as in Gin_Static,
// unless a later one has half as many values again, as in Encode_JSON beside Gob and XML.
func readGrid(rows map[string][]string) map[string]reading {
	const fewestRows = 4
	counts, filled := gridOf(rows)
	if !filled || len(rows) < fewestRows {
		return nil
	}
	chosen := slices.IndexFunc(counts, func(count int) bool { return count > 1 && 3*count > 2*slices.Max(counts) })
	readings := map[string]reading{}
	for function, pieces := range rows {
		readings[function] = reading{
			pieces[chosen],
			strings.Join(slices.Delete(slices.Clone(pieces), chosen, chosen+1), "_"),
		}
	}
	return readings
}

// seam is one way to cut a name in two.
type seam struct{ head, tail string }

func seamsOf(function string) (seams []seam) {
	words := wordsOf(function)
	for i := 1; i < len(words); i++ {
		seams = append(seams, seam{strings.Join(words[:i], ""), strings.Join(words[i:], "")})
	}
	return seams
}

// camelRows cuts each name at the last seam where it is a corner of the most
// rectangles: two heads, each with the same two tails.
func camelRows(functions []string) map[string][]string {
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
	rows := map[string][]string{}
	for _, function := range functions {
		most := 1
		for _, s := range seamsOf(function) {
			rectangles := 0
			for _, other := range heads[s.tail] {
				if other != s.head {
					rectangles += sharedTails[[2]string{s.head, other}] - 1
				}
			}
			if rectangles >= most {
				most, rows[function] = rectangles, []string{s.head, s.tail}
			}
		}
	}
	return rows
}

// cutVariant is a variant that was cut out of a longer word.
func cutVariant(name string) part { return part{key: variantKey, value: name, text: name, bare: true} }

// joinPaths makes one word of segments that are no keys of their own, as in Log/zap, Log/apex/log and Log/rs/zerolog.
func joinPaths(all []*named) {
	pathOf := func(n *named) (path []string) {
		for i, p := range n.parts[1:] {
			if p.key != strconv.Itoa(i+1) || p.numeric() {
				break
			}
			path = append(path, p.value)
		}
		return path
	}
	byLength := map[string]map[int]map[string][]string{}
	for _, n := range all {
		function, path := n.parts[0].value, pathOf(n)
		if byLength[function] == nil {
			byLength[function] = map[int]map[string][]string{}
		}
		if byLength[function][len(path)] == nil {
			byLength[function][len(path)] = map[string][]string{}
		}
		byLength[function][len(path)][strings.Join(path, "/")] = path
	}
	joined := map[string]bool{}
	for function, lengths := range byLength {
		for _, paths := range lengths {
			counts, filled := gridOf(paths)
			oneVaries := len(lengths) == 1 && len(slices.DeleteFunc(counts, func(n int) bool { return n == 1 })) < 2
			for path := range paths {
				joined[function+"/"+path] = !filled && !oneVaries
			}
		}
	}
	for _, n := range all {
		path := pathOf(n)
		if word := strings.Join(path, "/"); len(path) > 1 && joined[n.parts[0].value+"/"+word] {
			n.parts = slices.Replace(n.parts, 1, len(path)+1, part{key: "1", value: word, text: word, bare: true})
		}
	}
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
			n.parts = slices.Insert(n.parts, i, cutVariant(variant))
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
