package elevator

// From the last digit up, tries rounding down and rounding up, and takes the cheaper.
//
// Cost: 2^(digits+1) calls, with no memory beyond a shallow stack.
//
//puzzlebench:variant name=recursive label="plain recursion" max=30 counts=CountRecursive
func SolveRecursive(s Storey) int { return movesFrom(s, 0) }

func movesFrom(s Storey, carry int) int {
	if len(s) == 0 {
		return carry
	}
	v, rest := int(s[len(s)-1]-'0')+carry, s[:len(s)-1]
	return min(v+movesFrom(rest, 0), 10-v+movesFrom(rest, 1))
}
