package convert

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// AtMost30MillionQueued is what a search with no visited check manages in seconds.
func AtMost30MillionQueued(in Input) error { return queuesAtMost(30_000_000, in) }

// AtMost1MillionQueued is what it manages if it also copies its queue down.
func AtMost1MillionQueued(in Input) error { return queuesAtMost(1_000_000, in) }

// queuesAtMost tests whether a search with no visited check stays within limit queued values. y says little about
// that (y = 1,000 needs a few thousand when reachable and billions when not), so the test counts the paths level by
// level without walking them.
func queuesAtMost(limit int, in Input) error {
	x, y, n := in.narrow()
	level := map[int32]int{x: 1}
	for queued := 1; len(level) > 0; {
		following := make(map[int32]int, len(level))
		for v, paths := range level {
			for _, next := range [...]int32{v + n, v * 2, v * 3} {
				if next <= y {
					following[next] += paths
					queued += paths
				}
			}
		}
		if queued > limit {
			return fmt.Errorf("at most %s queued values", humanize.Comma(int64(limit)))
		}
		if following[y] > 0 {
			break
		}
		level = following
	}
	return nil
}
