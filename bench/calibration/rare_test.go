package calibration

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"testing"
)

var (
	keptState uint64
	keptSlab  []byte
)

// churn takes some hundred nanoseconds.
//
//go:noinline
func churn() {
	state := keptState
	for range 100 {
		state = (state ^ state>>9) * 0x2545f4914f6cdd1d
	}
	keptState = state + 1
}

// Once in so many calls, the planted variant does a fifth of their work again, and takes 32 bytes for each.
// The longest period lasts about half a second.
func BenchmarkRare(b *testing.B) {
	for _, period := range []int{1000, 30_000, 300_000, 2_000_000} {
		for _, variant := range []string{"base", "planted"} {
			b.Run(fmt.Sprintf("every=%dcalls/variant=%s", period, variant), func(b *testing.B) {
				for calls := 1; b.Loop(); calls++ {
					churn()
					if calls%period != 0 || variant == "base" {
						continue
					}
					keptSlab = make([]byte, 32*period)
					for range period / 5 {
						churn()
					}
				}
			})
		}
	}
}

func BenchmarkSweep(b *testing.B) {
	counters := map[string]func(values []int) int{
		"pairs": func(values []int) (distinct int) {
			for i, value := range values {
				if !slices.Contains(values[:i], value) {
					distinct++
				}
			}
			return distinct
		},
		"map": func(values []int) int {
			seen := map[int]bool{}
			for _, value := range values {
				seen[value] = true
			}
			return len(seen)
		},
		"compact": func(values []int) int { return len(slices.Compact(slices.Sorted(slices.Values(values)))) },
		"interface": func(values []int) int {
			sorted := slices.Clone(values)
			sort.Sort(sort.IntSlice(sorted)) //nolint:staticcheck // the slow way is the point
			return len(slices.Compact(sorted))
		},
	}
	for _, name := range slices.Sorted(maps.Keys(counters)) {
		for size := 10; size <= 1_000_000; size *= 10 {
			b.Run(fmt.Sprintf("variant=%s/n=%d", name, size), func(b *testing.B) {
				values := shuffled(size)
				for b.Loop() {
					counters[name](values)
				}
			})
		}
	}
}
