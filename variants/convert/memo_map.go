package convert

const (
	maxStates = 250_000
	// StateLimit is where the memo variants give up.
	StateLimit = "at most 250,000 remembered values"
	noSteps    = 1 << 62 // above any answer, with room to add to it
)

type mapSearch struct {
	x, n  int64
	known map[int64]int64
}

func newMapSearch(in Input) mapSearch { return mapSearch{in.x, in.n, map[int64]int64{}} }

// Recursion from y backward that jumps straight to the last multiplication.
// For p = 2 and 3 it tries every k < p for which p divides v - k·n, at a cost
// of k + 1; or it walks down to x by n's alone. A map remembers each value.
//
// This is exact because ×p followed by p additions reaches the same value as one
// addition followed by ×p, which is shorter. So in a shortest way, fewer than p
// additions follow each ×p. Every such k must be tried: when n shares a factor
// with p, several fit, and the smallest is not always best (3 to 8 with n = 2).
//
// Cost: about log² y states when n is coprime to 6, and more otherwise.
//
//puzzlebench:variant name=memo-map label="memo in a map" improves=bfs-backward counts=CountStates profile=1e6
func SolveMemoMap(in Input) int {
	search := newMapSearch(in)
	steps := search.steps(in.y)
	return memoAnswer(steps, len(search.known))
}

func (s *mapSearch) steps(v int64) int64 {
	if v < s.x || len(s.known) > maxStates {
		return noSteps
	}
	if best, ok := s.known[v]; ok {
		return best
	}
	best := int64(noSteps)
	if (v-s.x)%s.n == 0 {
		best = (v - s.x) / s.n
	}
	for k := range int64(3) {
		rest := v - k*s.n
		if k < 2 && rest%2 == 0 {
			best = min(best, s.steps(rest/2)+k+1)
		}
		if rest%3 == 0 {
			best = min(best, s.steps(rest/3)+k+1)
		}
	}
	s.known[v] = best
	return best
}

func memoAnswer(steps int64, states int) int {
	switch {
	case states > maxStates:
		return Refused
	case steps >= noSteps:
		return NoWay
	default:
		return int(steps)
	}
}
