package elevator

import "puzzlebench/variants"

// countRecursive follows from the code: every call but the last level's makes two more.
func countRecursive(s storey) variants.Counts {
	return variants.Counts{"calls": float64(int(2)<<len(s) - 1), "depth": float64(len(s) + 1)}
}

// countRecursiveMemo likewise: each of the 2·digits - 1 states is worked out once, with two calls.
func countRecursiveMemo(s storey) variants.Counts {
	return variants.Counts{"calls": float64(1 + 2*(2*len(s)-1)), "depth": float64(len(s) + 1)}
}

// countGreedy counts the digits that round the other way from the digit two
// places before. A predictor copes with a steady or an alternating branch, and
// these are the breaks in both patterns.
func countGreedy(s storey) variants.Counts {
	surprises := 0
	var earlier [2]bool
	for i, move := range roundings(s) {
		if i >= 2 && move.up != earlier[i%2] {
			surprises++
		}
		earlier[i%2] = move.up
	}
	return variants.Counts{"branch-surprises": float64(surprises)}
}
