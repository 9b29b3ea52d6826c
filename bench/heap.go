package bench

import (
	"math/rand/v2"
	"runtime"
	"runtime/metrics"

	"puzzlebench/bench/driver"
)

// smallHeap is Go's smallest goal for a heap, and a little more.
const smallHeap = 5 << 20

// heapIsWarm is set while a small heap has its pages in use, and stands at no particular point between two collections.
// One case can then follow another with nothing done in between.
var heapIsWarm bool

// collectLeftovers keeps a large heap of the previous case from sparing the next one its collections.
func collectLeftovers() {
	var now runtime.MemStats
	runtime.ReadMemStats(&now)
	if now.NextGC > smallHeap {
		runtime.GC()
		heapIsWarm = false
	}
}

// warmHeap takes a small heap through a collection and on to a random point before the next. A case then
// finds its pages in use, as in a long run, and its turns meet their fair share of collections.
func warmHeap(now *runtime.MemStats) {
	const piece = 16 << 10
	if now.NextGC > 2*smallHeap {
		return
	}
	amount := now.NextGC + rand.Uint64N(now.NextGC-min(now.HeapAlloc, now.NextGC/2))
	for range amount / piece {
		driver.Touch(piece)
	}
	heapIsWarm = true
}

// runway is the bytes that can be allocated between two collections, as of the latest.
func runway() uint64 {
	heap := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	return growth(heap[1].Value.Uint64(), heap[0].Value.Uint64())
}
