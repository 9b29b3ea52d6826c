package driver

import "time"

// RunUp brings a case's data back into the caches before a turn of so many iterations is timed.
//
// While a process waits, its partners push its data out, and a cache may take dozens of passes to hold it
// again. So RunUp runs a few iterations twice, and goes on with twice as many for as long as the second go is
// the quicker. A case that lost nothing is done after a small part of a turn.
func RunUp(turn int, run func(iterations int) time.Duration) {
	const firstShare, stillGaining = 64, 0.95
	for count := (turn + firstShare - 1) / firstShare; count > 0 && count <= turn; count *= 2 {
		first := run(count)
		if float64(run(count)) > stillGaining*float64(first) {
			return
		}
	}
}
