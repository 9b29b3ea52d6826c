package calibration

import (
	"bytes"
	"crypto/sha512"
	"runtime"
	"slices"
	"sync"
	"testing"
)

// Each idiom runs beside a plain loop, and their ratio is held against that of long runs.
func beside(b *testing.B, idiom func(*testing.B)) {
	b.Run("variant=base", func(b *testing.B) {
		values := shuffled(64)
		for i := range b.N {
			keptIndex += slices.Index(values, i&63)
		}
	})
	b.Run("variant=idiom", idiom)
}

func BenchmarkIdiomSetUpInTheTimer(b *testing.B) {
	beside(b, func(b *testing.B) {
		values := shuffled(100_000)
		for i := range b.N {
			keptIndex += slices.Index(values[:64], values[i&63])
		}
	})
}

var table = sync.OnceValue(func() []int { return shuffled(2_000_000) })

func BenchmarkIdiomOnce(b *testing.B) {
	beside(b, func(b *testing.B) {
		for i := range b.N {
			keptIndex += slices.Index(table()[:64], table()[i&63])
		}
	})
}

func BenchmarkIdiomParallel(b *testing.B) {
	beside(b, func(b *testing.B) {
		b.RunParallel(func(pb *testing.PB) {
			values, found := shuffled(64), 0
			for i := 0; pb.Next(); i++ {
				found += slices.Index(values, i&63)
			}
			runtime.KeepAlive(found)
		})
	})
}

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return depth(n-1) ^ n
}

func BenchmarkIdiomDeepStack(b *testing.B) {
	beside(b, func(b *testing.B) {
		for range b.N {
			keptIndex += depth(50_000)
		}
	})
}

func BenchmarkIdiomGarbage(b *testing.B) {
	beside(b, func(b *testing.B) {
		for range b.N {
			keptInts = make([]int, 100)
		}
	})
}

// The partner is slow, so that the idiom's input has time to leave the cache between its turns.
func BenchmarkIdiomCachedInput(b *testing.B) {
	input := bytes.Repeat([]byte("0123456789"), 100_000)
	b.Run("variant=base", func(b *testing.B) {
		for range b.N {
			for range 8 {
				keptIndex += int(sha512.Sum512(input)[0])
			}
		}
	})
	b.Run("variant=idiom", func(b *testing.B) {
		for b.Loop() {
			keptIndex += bytes.Count(input, []byte{'5'})
		}
	})
}
