// From the last digit up, tries rounding down and rounding up, and takes the cheaper.
//
// Cost: 2^(digits+1) calls, with no memory beyond a shallow stack.

package elevator

var recursive = variant{
	Name: "recursive", Label: "plain recursion", MaxSize: 30, Solve: solveRecursive, Count: countRecursive,
	MostInputs: func(digits int64) int { return max(poolDigits>>digits, 1) },
}

func solveRecursive(s storey) int { return movesFrom(s, 0) }

func movesFrom(s storey, carry int) int {
	if len(s) == 0 {
		return carry
	}
	v, rest := int(s[len(s)-1]-'0')+carry, s[:len(s)-1]
	return min(v+movesFrom(rest, 0), 10-v+movesFrom(rest, 1))
}
