// Package example asks when a map beats searching a slice.
package example

import (
	"fmt"
	"slices"
	"testing"
)

var found bool

func BenchmarkLookup(b *testing.B) {
	for _, n := range []int{2, 16, 128, 1024} {
		keys, set := make([]int, n), map[int]bool{}
		for i := range keys {
			keys[i], set[i] = i, true
		}
		b.Run(fmt.Sprintf("impl=slice/n=%d", n), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				found = slices.Contains(keys, i&(n-1))
			}
		})
		b.Run(fmt.Sprintf("impl=map/n=%d", n), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				found = set[i&(n-1)]
			}
		})
	}
}
