package elevator

// One pass from the last digit with two running costs: without a carry into the
// next digit, and with one.
//
// Cost: O(digits) time and no memory. Both minimums compile to conditional moves, so no branch depends on the digits.
//
//puzzlebench:variant name=iterative-dp label="DP loop" baseline improves=iterative-greedy profile=1e6
func SolveDP(s Storey) int {
	down, up := 0, 10 // no carry comes into the last digit, so up starts too dear to be chosen
	for i := len(s) - 1; i >= 0; i-- {
		d := int(s[i] - '0')
		down, up = min(down+d, up+d+1), min(down+10-d, up+9-d)
	}
	return min(down, up+1)
}
