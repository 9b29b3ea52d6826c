package elevator

// One pass from the last digit: round up above 5, down below it, and at a 5 let
// the next digit decide.
//
// Cost: O(digits) time and no memory, with a branch on every digit's value.
//
//puzzlebench:variant name=iterative-greedy label="greedy loop" improves=recursive-memo counts=CountGreedy
func SolveGreedy(s Storey) int {
	moves, carry := 0, 0
	for i := len(s) - 1; i >= 0; i-- {
		v := int(s[i]-'0') + carry
		if v > 5 || v == 5 && i > 0 && s[i-1] >= '5' {
			moves, carry = moves+10-v, 1
		} else {
			moves, carry = moves+v, 0
		}
	}
	return moves + carry
}
