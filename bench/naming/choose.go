package naming

import (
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
	// jobs spells out the operations or inputs that its names go through, if they hold no variant.
	jobs string
}

// column is one key across a family.
type column struct {
	key           string
	distinct      int
	numeric, bare bool
	scale         Scale
	// jobs has its values, if they name operations or inputs.
	jobs []string
}

func columnsOf(family []*named) []column {
	var columns []column
	for i, first := range family[0].parts {
		c, values := column{key: first.key, numeric: true, bare: first.bare, scale: first.scale}, map[string]bool{}
		for _, n := range family {
			values[n.parts[i].value] = true
			c.numeric = c.numeric && n.parts[i].numeric() && (n.parts[i].scale == Words) == (first.scale == Words)
		}
		if names := slices.Sorted(maps.Keys(values)); !c.numeric && areJobs(c.key, names) {
			c.jobs = names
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

func choose(family []*named, layout results.Layout) choice {
	const preferred = 1 << 20 // above any count of values
	all := columnsOf(family)
	inName, source := all[1:len(all)-3], all[len(all)-1]
	has := func(key string) bool { return slices.ContainsFunc(all, func(c column) bool { return c.key == key }) }

	c := choice{x: layout.X, series: layout.Series, fallback: functionKey}
	if !has(c.x) {
		c.x = best(inName, func(k column) int {
			switch {
			case !k.numeric || k.key == layout.Series || isVariantWord(k.key):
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
			case isVariantWord(k.key):
				return 2 * preferred
			case k.numeric || k.distinct == 1 || k.jobs != nil:
				return 0
			case k.bare:
				return preferred
			default:
				return k.distinct
			}
		})
	}
	c.followers = followersOf(family, inName, c)
	another := best(inName, func(k column) int {
		if k.key == c.x || slices.Contains(c.followers, k.key) {
			return 0
		}
		if k.jobs != nil && c.series == "" {
			c.jobs += "\n" + strings.Join(k.jobs, "/")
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

func isVariantWord(key string) bool { return slices.Contains(variantWords, strings.ToLower(key)) }
