package elevator

// CountRecursive follows from the code: every call but the last level's makes two more.
func CountRecursive(s Storey) map[string]float64 {
	return map[string]float64{"calls": float64(int(2)<<len(s) - 1), "depth": float64(len(s) + 1)}
}

// CountRecursiveMemo likewise: each of the 2·digits - 1 states is worked out once, with two calls.
func CountRecursiveMemo(s Storey) map[string]float64 {
	return map[string]float64{"calls": float64(1 + 2*(2*len(s)-1)), "depth": float64(len(s) + 1)}
}

// CountGreedy counts the digits that round the other way from the digit two
// places before. A predictor copes with a steady or an alternating branch, and
// these are the breaks in both patterns.
func CountGreedy(s Storey) map[string]float64 {
	surprises := 0
	var earlier [2]bool
	for i, move := range roundings(s) {
		if i >= 2 && move.up != earlier[i%2] {
			surprises++
		}
		earlier[i%2] = move.up
	}
	return map[string]float64{"branch-surprises": float64(surprises)}
}
