package driver

import "time"

// RunUp brings a case's data back into the caches, and its branches back into the processor's predictor,
// before a turn of so many iterations is timed.
//
// While a process waits, its partners push its data out, and a cache may take dozens of passes to hold it
// again. So RunUp runs a few iterations twice, and goes on with twice as many for as long as the case gets
// quicker. A case that lost nothing is done after a small part of a turn.
func RunUp(turn int, run func(iterations int) time.Duration) {
	const firstShare, stillGaining, mostTurns = 64, 0.95, 4
	var latest time.Duration
	for count := (turn + firstShare - 1) / firstShare; count > 0 && count <= mostTurns*turn; count *= 2 {
		// The last gains come slowly, so they show only against the step before, which had half the count.
		before := run(count)
		if 2*latest > before {
			before = 2 * latest
		}
		latest = run(count)
		if float64(latest) > stillGaining*float64(before) {
			return
		}
	}
}
