package runner

import (
	"fmt"
	"math"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

// smallestHeap is the bytes at which Go collects a heap with little alive in it.
const smallestHeap = 4 << 20

// hungry is the bytes a call from which code loses pages to the system in a long run too.
const hungry = smallestHeap / 4

// longestLeadIn caps the untimed iterations before a turn.
const longestLeadIn = 25 * time.Millisecond

// spanCollections lengthens a turn of code that a long run would often interrupt to collect garbage.
// Each turn starts just after a collection, so a short one would never meet any.
func (l *ladder) spanCollections(turn worker.Sample, heap driver.Heap) worker.Sample {
	const notableShare, collections, longestCycle = 0.1, 1.25, 25 * time.Millisecond
	perCollection := float64(heap.Runway) / (turn.Value(worker.Bytes) * l.calls) // iterations
	between := perCollection * turn.PerOp() * l.calls
	needed := collections * perCollection
	// Where pages are handed back, a collection also costs the faults that follow it, which its own time does not show.
	notable := float64(heap.Collection) >= notableShare*between || l.releasing && between <= float64(longestCycle)
	if heap.Runway == 0 || l.untimed || !notable {
		return turn
	}
	l.spanning = powerOfTwo(needed)
	if needed <= float64(turn.Iterations) {
		return turn
	}
	if collections*between > float64(min(longRun, l.left()/8)) {
		l.caution(results.Unchecked,
			"allocates, and its turns are too short to meet the collections that a long run would; raise --budget")
		return turn
	}
	return l.count(needed)
}

// outlastFaults lengthens a turn of code that allocates much in a process that hands pages back.
// Each turn first takes its heap from the system again, as a long run does once. A quick
// turn among a few is one that was spared this, so the ladder's own test would not show it.
func (l *ladder) outlastFaults(turn worker.Sample, heap driver.Heap) worker.Sample {
	const collections, longEnough = 64, schedule.SlowTurn / 4
	bytes := turn.Value(worker.Bytes) * l.calls
	for l.releasing && bytes >= hungry && !l.untimed && len(l.cautions) == 0 && l.err == nil {
		// The faults make a short turn's iterations seem longer than they are, so this may take a second step.
		needed := min(collections*float64(heap.Runway)/bytes, float64(longEnough)/(turn.PerOp()*l.calls))
		if needed <= float64(turn.Iterations) {
			break
		}
		turn = l.count(needed)
	}
	return turn
}

// cycle is the iterations between two collections, or 0 for code that does not allocate.
func (l *ladder) cycle(turn worker.Sample, heap driver.Heap) int {
	bytes := turn.Value(worker.Bytes) * l.calls
	if bytes == 0 {
		return 0
	}
	return int(math.Ceil(float64(heap.Runway) / bytes))
}

func (e *estimate) isHungry() bool {
	return e.turn.Value(worker.Bytes)*float64(max(e.Calls, 1)) >= hungry
}

// cyclesQuickly reports whether a case goes through its heap so fast that it shows
// when those pages have fallen out of the cache, or were handed back, while it waited.
func (e *estimate) cyclesQuickly() bool {
	const fewCalls = 8
	quick := 4 * shortestTurn
	if e.driver == worker.Continuous && e.cycle > fewCalls { // its lead-in costs several times a plain turn
		quick = shortestTurn
	}
	return e.cycle > 0 && (e.isHungry() || e.iteration*time.Duration(e.cycle) <= quick)
}

// leadIn is how many untimed iterations open each turn of such a case, for it to use its whole heap again.
// It goes by the case's own speed: the turn that it shares with close rivals may be that of a far slower one.
func (e *estimate) leadIn() int {
	const cycles = 2
	switch {
	case !e.quickCycle:
		return 0
	case e.driver == worker.Continuous:
		return min(cycles*e.cycle+1, int(longestLeadIn/max(e.iteration, 1)))
	case e.turn.Wall < longestLeadIn: // its turn already spans a cycle
		return e.turn.Iterations
	default:
		return 0
	}
}

// collectorCautions has one for a package's case whose time is largely the collector's. The driver's own objects make
// each collection a quarter dearer, and the first ones of a turn wait for a sleeping core. No length of turn mends both.
func (e *estimate) collectorCautions() []results.Caution {
	const often = 2 * time.Millisecond
	between := e.iteration * time.Duration(e.cycle)
	if e.driver != worker.Repeating || e.cycle == 0 || between > often {
		return nil
	}
	text := fmt.Sprintf(
		"meets a garbage collection every %s, so it may read up to half again as slow as under go test; "+
			"compare it only with code that allocates as much, or by B/op",
		timeText(float64(between)),
	)
	return []results.Caution{{Kind: results.CollectsOften, Text: text}}
}
