package convert

import (
	"math"
	"math/bits"
)

// The search of memo-map with no map. When n is coprime to 6, exactly one k fits
// each division, and a halvings and b thirdings lead to the same value in any
// order. The states then form a grid, swept one row at a time on the stack with
// no hashing, recursion or division. Any other n uses an open-addressed table
// that starts on the stack too.
//
// Cost: about log² y states when n is coprime to 6, and no allocation until the table must grow.
//
//puzzlebench:variant name=memo-table label="memo in a table" improves=memo-map counts=CountStates
func SolveMemoTable(in Input) int {
	if in.n%2 != 0 && in.n%3 != 0 {
		return memoAnswer(sweepGrid(in.x, in.y, in.n), 0)
	}
	return searchTable(in)
}

// searchTable is a function of its own so that its large frame does not grow the stack for a sweep.
func searchTable(in Input) int {
	var first [512]slot
	search := tableSearch{x: in.x, n: in.n, first: &first}
	steps := search.steps(in.y)
	return memoAnswer(steps, search.used)
}

func sweepGrid(x, y, n int64) int64 {
	// Cell a holds the value after a halvings and this row's thirdings,
	// and the cost of coming down to it from the row above.
	var cells [64]struct{ value, cost int64 }
	row := cells[:0]
	for v := y; v >= x; v = (v - v&1*n) >> 1 {
		row = row[:len(row)+1]
		row[len(row)-1].value, row[len(row)-1].cost = v, noSteps
	}
	cells[0].cost = 0

	// Multiplying by an odd number's inverse modulo 2^64 divides its multiples
	// exactly, and sends all other numbers above the largest quotient.
	const inverseOf3 = -0x5555555555555555
	inverse, maxQuotient := inverseOfOdd(uint64(n)), min(math.MaxUint64/uint64(n), noSteps)
	additions := [4]int64{0, n % 3, 2 * n % 3} // the k that makes v - k·n divisible by 3, by v mod 3
	best := int64(noSteps)
	for len(row) > 0 {
		fromLeft := int64(noSteps)
		for a := range row {
			v, cost := row[a].value, min(row[a].cost, fromLeft)
			if walk := uint64(v-x) * inverse; walk <= maxQuotient {
				best = min(best, cost+int64(walk))
			}
			k := additions[uint64(v)%3&3]
			row[a].value, row[a].cost = (v-k*n)*inverseOf3, cost+k+1
			fromLeft = cost + v&1 + 1
		}
		for len(row) > 0 && row[len(row)-1].value < x {
			row = row[:len(row)-1]
		}
	}
	return best
}

// inverseOfOdd uses Newton's iteration, which doubles the correct bits each time.
func inverseOfOdd(n uint64) uint64 {
	inverse := 3*n ^ 2 // right to five bits
	for range 4 {
		inverse *= 2 - n*inverse
	}
	return inverse
}

// slot is free while its value is 0.
type slot struct{ value, steps int64 }

type tableSearch struct {
	x, n  int64
	first *[512]slot
	grown []slot
	used  int
}

func (s *tableSearch) steps(v int64) int64 {
	if v < s.x || s.used > maxStates {
		return noSteps
	}
	if found := findSlot(s.slots(), v); found.value == v {
		return found.steps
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
	s.used++
	if 4*s.used > 3*len(s.slots()) {
		s.grow()
	}
	*findSlot(s.slots(), v) = slot{v, best}
	return best
}

func (s *tableSearch) slots() []slot {
	if s.grown != nil {
		return s.grown
	}
	return s.first[:]
}

func (s *tableSearch) grow() {
	grown := make([]slot, 4*len(s.slots()))
	for _, old := range s.slots() {
		if old.value != 0 {
			*findSlot(grown, old.value) = old
		}
	}
	s.grown = grown
}

// findSlot returns v's slot, or the free one where it belongs.
func findSlot(slots []slot, v int64) *slot {
	const goldenRatio = 0x9E3779B97F4A7C15
	i, _ := bits.Mul64(uint64(v)*goldenRatio, uint64(len(slots)))
	for slots[i].value != v && slots[i].value != 0 {
		i = (i + 1) & uint64(len(slots)-1)
	}
	return &slots[i]
}
