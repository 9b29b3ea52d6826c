package convert

import (
	"puzzlebench/variants"
	"puzzlebench/variants/internal/queue"
)

func countSearch(in input) variants.Counts       { return tallySearch(in, true).Counts() }
func countShift(in input) variants.Counts        { return tallySearch(in, true).ShiftCounts() }
func countRevisit(in input) variants.Counts      { return tallySearch(in, false).Counts() }
func countShiftRevisit(in input) variants.Counts { return tallySearch(in, false).ShiftCounts() }

func countCells(in input) variants.Counts {
	return variants.Counts{"states": float64(max(in.y-in.x+1, 0))}
}

func tallySearch(in input, skipVisited bool) *queue.Tally {
	x, y, n := in.narrow()
	return tally(x, y, skipVisited, func(v int32) [3]int32 { return [...]int32{v + n, v * 2, v * 3} })
}

func countBackward(in input) variants.Counts {
	x, y, n := in.narrow()
	return tally(y, x, true, func(v int32) [3]int32 { return predecessors(v, n) }).Counts()
}

// tally repeats a BFS, in either direction, on a counting queue.
func tally(from, to int32, skipVisited bool, neighbours func(int32) [3]int32) *queue.Tally {
	low, high := min(from, to), max(from, to)
	seen := make([]bool, high+1)
	q := new(queue.Tally)
	for q.Push(from); q.Len() > 0 && from != to; {
		for _, next := range neighbours(q.Pop()) {
			if next == to {
				return q
			}
			if low < next && next < high && !seen[next] {
				seen[next] = skipVisited
				q.Push(next)
			}
		}
	}
	return q
}

// queuesAtMost returns a test of whether a search with no visited check stays
// within limit queued values. y says little about that (y = 1,000 needs a few
// thousand when reachable and billions when not), so the test counts the
// paths level by level without walking them.
func queuesAtMost(limit int) func(input) bool {
	return func(in input) bool {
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
				return false
			}
			if following[y] > 0 {
				break
			}
			level = following
		}
		return true
	}
}

// countStates serves both memo variants, which reach the same values.
func countStates(in input) variants.Counts {
	search := newMapSearch(in)
	search.steps(in.y)
	return variants.Counts{"states": float64(len(search.known))}
}
