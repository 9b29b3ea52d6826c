package calibration

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func threeWays(b *testing.B, unit func()) {
	for _, variant := range []struct {
		name  string
		units int
	}{{"base", 10}, {"same", 10}, {"planted", 13}} {
		b.Run("variant="+variant.name, func(b *testing.B) {
			for b.Loop() {
				for range variant.units {
					unit()
				}
			}
		})
	}
}

// Results go here, so that the compiler keeps the work and its allocations.
var (
	keptSum   [sha256.Size]byte
	keptInts  []int
	keptMap   map[int]int
	keptText  string
	keptIndex int
)

func shuffled(n int) []int { return rand.New(rand.NewPCG(1, 2)).Perm(n) }

func BenchmarkHash(b *testing.B) {
	data := make([]byte, 1024)
	threeWays(b, func() { keptSum = sha256.Sum256(data) })
}

func BenchmarkSort(b *testing.B) {
	values, scratch := shuffled(2000), make([]int, 2000)
	threeWays(b, func() { copy(scratch, values); slices.Sort(scratch) })
}

func BenchmarkChase(b *testing.B) {
	order, next := shuffled(4096), make([]int, 4096)
	for i, from := range order {
		next[from] = order[(i+1)%len(order)]
	}
	threeWays(b, func() {
		for range 1000 {
			keptIndex = next[keptIndex]
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	threeWays(b, func() {
		keptInts = nil
		for i := range 1000 {
			keptInts = append(keptInts, i)
		}
	})
}

func BenchmarkMap(b *testing.B) {
	threeWays(b, func() {
		keptMap = map[int]int{}
		for i := range 200 {
			keptMap[i] = i
		}
	})
}

func BenchmarkStrings(b *testing.B) {
	threeWays(b, func() {
		for i := range 100 {
			keptText = "key-" + strconv.Itoa(i*1000)
		}
	})
}
