package calibration

import (
	"crypto/sha256"
	"flag"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

var (
	planted = flag.Int("planted", 5,
		"how many percent more work the planted variant does; 0 leaves it out")
	copies = flag.Int("copies", 1, "how many copies of the base variant to run")
)

func threeWays(b *testing.B, unit func()) {
	const baseUnits = 100
	run := func(name string, units int) {
		b.Run("variant="+name, func(b *testing.B) {
			for b.Loop() {
				for range units {
					unit()
				}
			}
		})
	}
	run("base", baseUnits)
	for i := range *copies {
		run("same"+string(rune('A'+i)), baseUnits)
	}
	if *planted > 0 {
		run("planted", baseUnits+baseUnits**planted/100)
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

func BenchmarkTunedHash(b *testing.B) {
	data := make([]byte, 1024)
	threeWays(b, func() { keptSum = sha256.Sum256(data) })
}

func BenchmarkTunedSort(b *testing.B) {
	values, scratch := shuffled(500), make([]int, 500)
	threeWays(b, func() { copy(scratch, values); slices.Sort(scratch) })
}

func BenchmarkTunedChase(b *testing.B) {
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

func BenchmarkTunedAppend(b *testing.B) {
	threeWays(b, func() {
		keptInts = nil
		for i := range 1000 {
			keptInts = append(keptInts, i)
		}
	})
}

func BenchmarkTunedMap(b *testing.B) {
	threeWays(b, func() {
		keptMap = map[int]int{}
		for i := range 200 {
			keptMap[i] = i
		}
	})
}

func BenchmarkTunedStrings(b *testing.B) {
	threeWays(b, func() {
		for i := range 100 {
			keptText = "key-" + strconv.Itoa(i*1000)
		}
	})
}
