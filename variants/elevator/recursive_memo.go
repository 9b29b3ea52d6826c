package elevator

// The same recursion, remembering the answer for each position and carry.
//
// Cost: O(digits) time.
// The recursion is as deep as the number is long, so most of its memory is stack, which B/op does not show.
//
//puzzlebench:variant name=recursive-memo label="memoised recursion" improves=recursive max=1e6
//puzzlebench:variant counts=CountRecursiveMemo profile=1e6
func SolveRecursiveMemo(s Storey) int {
	search := memoSearch{s, make([][2]int32, len(s))}
	return search.moves(len(s)-1, 0)
}

type memoSearch struct {
	digits Storey
	known  [][2]int32 // moves + 1, so that 0 means unknown
}

func (m *memoSearch) moves(i, carry int) int {
	if i < 0 {
		return carry
	}
	if known := m.known[i][carry]; known != 0 {
		return int(known) - 1
	}
	v := int(m.digits[i]-'0') + carry
	best := min(v+m.moves(i-1, 0), 10-v+m.moves(i-1, 1))
	m.known[i][carry] = int32(best) + 1
	return best
}
