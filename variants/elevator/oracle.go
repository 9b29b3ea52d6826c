package elevator

import (
	"strconv"
	"sync"
)

// searchedFloors is the number of storeys that the oracle answers by plain search.
const searchedFloors = 100_000

// Oracle searches the floors themselves when there are few. Longer storeys use
// a recurrence that the tests hold to that search.
//
//puzzlebench:oracle
func Oracle(s Storey) int {
	if floor, err := strconv.Atoi(string(s)); err == nil && floor < searchedFloors {
		return movesByFloor()[floor]
	}
	return movesByPrefix(s)
}

// movesByFloor is a BFS from floor 0 that knows nothing of digits. Moves are reversible.
var movesByFloor = sync.OnceValue(func() []int {
	moves := make([]int, 2*searchedFloors+1)
	for waiting := []int{0}; len(waiting) > 0; waiting = waiting[1:] {
		floor := waiting[0]
		for button := 1; button < len(moves); button *= 10 {
			for _, next := range []int{floor - button, floor + button} {
				if next > 0 && next < len(moves) && moves[next] == 0 {
					moves[next] = moves[floor] + 1
					waiting = append(waiting, next)
				}
			}
		}
	}
	return moves
})

// movesByPrefix reads from the first digit, keeping the moves for the prefix so far and for one more than it.
func movesByPrefix(s Storey) int {
	prefix, prefixPlusOne := 0, 1
	for _, c := range s {
		d := int(c - '0')
		prefix, prefixPlusOne = min(prefix+d, prefixPlusOne+10-d), min(prefix+d+1, prefixPlusOne+9-d)
	}
	return prefix
}
