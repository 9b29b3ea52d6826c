package naming

import (
	"go/token"
	"maps"
	"slices"
	"strings"

	"puzzlebench/bench/results"
)

// choice is which keys of a family are the size and the variant.
type choice struct {
	x string
	// series is empty if neither the names nor the user give one. The function
	// then serves if others share the family's keys, and fallback if none does.
	series, fallback string
	// followers are keys that only repeat the size, as writes=10% does reads=90%.
	followers []string
}

// column is one key across a family.
type column struct {
	key           string
	distinct      int
	numeric, bare bool
	scale         Scale
}

func columnsOf(family []*named) []column {
	var columns []column
	for i, first := range family[0].parts {
		c, values := column{key: first.key, numeric: true, bare: first.bare, scale: first.scale}, map[string]bool{}
		for _, n := range family {
			values[n.parts[i].value] = true
			c.numeric = c.numeric && n.parts[i].numeric() && (n.parts[i].scale == Words) == (first.scale == Words)
		}
		c.distinct = len(values)
		columns = append(columns, c)
	}
	return columns
}

// best returns the key of the first column with the highest positive score.
func best(columns []column, score func(column) int) string {
	key, highest := "", 0
	for _, c := range columns {
		if s := score(c); s > highest {
			key, highest = c.key, s
		}
	}
	return key
}

// choose leaves the variant of a transposed family to its function, unless the author has said otherwise.
func choose(family []*named, layout results.Layout, transposed bool) choice {
	const preferred = 1 << 20 // above any count of values
	all := columnsOf(family)
	inName, source := all[1:len(all)-3], all[len(all)-1]
	has := func(key string) bool { return slices.ContainsFunc(all, func(c column) bool { return c.key == key }) }

	c := choice{x: layout.X, series: layout.Series, fallback: functionKey}
	if !has(c.x) {
		c.x = best(inName, func(k column) int {
			switch {
			case !k.numeric || k.key == layout.Series || isVariantKey(k.key):
				return 0
			case k.scale == Percent && k.distinct < 3,
				k.scale == Words && k.distinct == 1: // two mixes are two workloads
				return 0
			case k.scale == Words: // a number that varies tells more
				return 1
			case IsSizeWord(k.key) && k.distinct > 1:
				return preferred + k.distinct
			case IsSizeWord(k.key):
				return 1
			default:
				return 2 * (k.distinct - 1)
			}
		})
	}
	if !has(c.series) {
		c.series = best(inName, func(k column) int {
			switch {
			case k.key == c.x:
				return 0
			case isVariantKey(k.key):
				return 2 * preferred
			case k.numeric || k.distinct == 1 || transposed:
				return 0
			case k.bare:
				return preferred + k.distinct
			default:
				return k.distinct
			}
		})
	}
	if family[0].cell.Place.Problem == "" { // a problem's parameters are all its own
		c.followers = followersOf(family, inName, c)
	}
	another := best(inName, func(k column) int {
		if k.key == c.x || slices.Contains(c.followers, k.key) {
			return 0
		}
		return k.distinct - 1
	})
	switch {
	case source.distinct > 1 || family[0].parts[0].value == "":
		c.fallback = fileKey
	case another != "":
		c.fallback = another
	}
	return c
}

func followersOf(family []*named, columns []column, c choice) (keys []string) {
	const fewestSizes = 3
	for _, k := range columns {
		if k.key == c.x || k.key == c.series || !k.numeric || k.distinct < fewestSizes || c.x == "" {
			continue
		}
		pairs, sizes := map[[2]string]bool{}, map[string]bool{}
		for _, n := range family {
			pairs[[2]string{n.part(c.x).value, n.part(k.key).value}], sizes[n.part(c.x).value] = true, true
		}
		if len(pairs) == len(sizes) && len(pairs) == k.distinct {
			keys = append(keys, k.key)
		}
	}
	return keys
}

// transposedFamilies finds the functions that are guessed to be the variants, as in Tree/Get, Tree/Put, List/Get and
// so on: they all have the same sub-benchmarks, named as methods are, and they outnumber those.
func transposedFamilies(families map[string][]*named) map[string]bool {
	sharing, methods := map[string][]string{}, map[string]int{}
	for id, family := range families {
		names := map[string]bool{}
		for _, n := range family {
			names[n.part("1").value] = true
		}
		sorted := slices.Sorted(maps.Keys(names))
		if !slices.ContainsFunc(sorted, func(name string) bool { return !token.IsExported(name) }) {
			shared := family[0].shape() + "\n" + strings.Join(sorted, "/")
			sharing[shared], methods[shared] = append(sharing[shared], id), len(sorted)
		}
	}
	transposed := map[string]bool{}
	for shared, ids := range sharing {
		for _, id := range ids {
			transposed[id] = len(ids) > methods[shared]
		}
	}
	return transposed
}
