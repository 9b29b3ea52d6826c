// Package distinct counts the distinct words of a text.
package distinct

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// Scan looks for each word among those before it.
//
//puzzlebench:variant label="scan"
func Scan(words []string) (distinct int) {
	for i, word := range words {
		if !slices.Contains(words[:i], word) {
			distinct++
		}
	}
	return distinct
}

// Sorted brings equal words together, in place.
//
//puzzlebench:variant improves=Scan label="sort, then compact"
func Sorted(words []string) int {
	slices.Sort(words)
	return len(slices.Compact(words))
}

// WithMap remembers each word in a map.
//
//puzzlebench:variant baseline improves=Sorted label="map"
func WithMap(words []string) int {
	seen := map[string]struct{}{}
	for _, word := range words {
		seen[word] = struct{}{}
	}
	return len(seen)
}

// Random words, of which about a third are repeats.
//
//puzzlebench:workload sizes=10..1e5
func Random(size int, rng *rand.Rand) []string {
	words := make([]string, size)
	for i := range words {
		words[i] = "w" + strconv.Itoa(rng.IntN(size))
	}
	return words
}
