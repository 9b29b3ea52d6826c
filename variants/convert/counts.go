package convert

import "puzzlebench/variants/internal/queue"

func CountSearch(in Input) map[string]float64       { return tallySearch(in, true).Counts() }
func CountShift(in Input) map[string]float64        { return tallySearch(in, true).ShiftCounts() }
func CountRevisit(in Input) map[string]float64      { return tallySearch(in, false).Counts() }
func CountShiftRevisit(in Input) map[string]float64 { return tallySearch(in, false).ShiftCounts() }

func CountCells(in Input) map[string]float64 {
	return map[string]float64{"states": float64(max(in.y-in.x+1, 0))}
}

func tallySearch(in Input, skipVisited bool) *queue.Tally {
	x, y, n := in.narrow()
	return tally(x, y, skipVisited, func(v int32) [3]int32 { return [...]int32{v + n, v * 2, v * 3} })
}

func CountBackward(in Input) map[string]float64 {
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

// CountStates serves both memo variants, which reach the same values.
func CountStates(in Input) map[string]float64 {
	search := newMapSearch(in)
	search.steps(in.y)
	return map[string]float64{"states": float64(len(search.known))}
}
