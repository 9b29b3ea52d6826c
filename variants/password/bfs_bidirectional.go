package password

// The marks. A prime ends in 1, 3, 7 or 9, so one byte holds those of a decade.
const (
	untested = iota
	forward
	backward
	notPrime
)

// markShift gives the position of a number's mark by its last digit, or -1 if it cannot be prime.
var markShift = [10]int8{-1, 0, -1, 2, -1, -1, -1, 4, -1, 6}

type meeting struct {
	marks   []uint8
	reached []uint32 // the level being built
}

// BFS from both ends, always growing the smaller frontier, so the search stops
// long before it floods the graph. There is no sieve: a number is tested when it
// is first met, by a few small primes and then by Miller-Rabin, and two bits
// remember the outcome.
//
// Cost: about the square root of the one-way search's primes, and a byte for every ten numbers.
//
//puzzlebench:variant name=bfs-bidirectional label="bidirectional BFS" improves=bfs-index
//puzzlebench:variant counts=CountBidirectional profile=6
func SolveBidirectional(in Input) int {
	var search meeting
	return search.run(in)
}

func (m *meeting) run(in Input) int {
	from, to := uint32(in.from), uint32(in.to)
	if from == to {
		return 0
	}
	if markShift[to%10] < 0 || !isPrime(to) {
		return NoWay
	}
	m.marks = make([]uint8, powerOfTen(in.digits-1))
	m.marks[to/10] |= backward << markShift[to%10]
	if markShift[from%10] >= 0 {
		m.marks[from/10] |= forward << markShift[from%10]
	}
	// The start goes first: it may be composite, and then the other side would never find it.
	near, far, side := []uint32{from}, []uint32{to}, uint8(forward)
	for steps := 1; len(near) > 0; steps++ {
		if len(near) > len(far) {
			near, far, side = far, near, forward+backward-side
		}
		for _, v := range near {
			if m.expand(v, side) {
				return steps
			}
		}
		near, m.reached = m.reached, near[:0]
	}
	return NoWay
}

// expand visits v's neighbours, and reports whether one belongs to the other side.
func (m *meeting) expand(v uint32, side uint8) bool {
	// Candidates are collected without branching on them: which survive is unpredictable.
	var candidates [10 * maxDigits]uint32
	count, met := 0, uint8(0)
	consider := func(decade, last uint32, shift uint8) {
		mark := m.marks[decade] >> shift & 3
		met |= 1 << mark
		next := decade*10 + last
		candidates[count] = next
		count += asInt(mark == untested) & lacksSmallFactor(next)
	}
	decade, last := v/10, v%10
	for i, digit := range [...]uint32{1, 3, 7, 9} {
		consider(decade, digit, uint8(2*i))
	}
	if shift := markShift[last]; shift >= 0 {
		decades := uint32(len(m.marks))
		for place := uint32(1); place < decades; place *= 10 {
			cleared := decade - decade/place%10*place
			for digit := uint32(asInt(place*10 == decades)); digit <= 9; digit++ {
				consider(cleared+digit*place, last, uint8(shift))
			}
		}
	}
	if met&(1<<(forward+backward-side)) != 0 {
		return true
	}
	for _, next := range candidates[:count] {
		mark := uint8(notPrime)
		if isPrime(next) {
			mark = side
			m.reached = append(m.reached, next)
		}
		m.marks[next/10] |= mark << markShift[next%10]
	}
	return false
}

func asInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// lacksSmallFactor is 1 unless v is a proper multiple of 3, 7, 11 or 13.
func lacksSmallFactor(v uint32) int {
	return asInt(v%3 != 0)&asInt(v%7 != 0)&asInt(v%11 != 0)&asInt(v%13 != 0) | asInt(v <= 13)
}
