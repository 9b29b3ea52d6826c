package password

import "math/bits"

type guidedSearch struct {
	digits int
	// settled has a bit for each odd number that was tested.
	settled []uint64
	// having[place][digit] has a bit for each prime of the perimeter with that digit in that place.
	having    [maxDigits][10]uint64
	perimeter uint64
	// open holds waiting numbers by their bound on the whole way, modulo 3, since a step raises that by 2 at most.
	open  [3][]waiting
	tests int
}

type waiting struct{ number, steps uint32 }

// A* toward a perimeter around the goal. A step changes one digit, so the number of
// digits in which two passwords differ is a lower bound on the steps between them. Taken to
// the goal itself that bound is weak, so a short BFS from the goal first finds all primes
// at one distance from it, and the search heads for the nearest of those. A number is
// tested only when it is taken from the queue, and most never are.
//
// Cost: a few hundred tests of primality on the farthest pairs, and a bit for every number.
//
//puzzlebench:variant name=a-star label="A* to a perimeter" improves=bfs-bidirectional counts=CountAStar
func SolveAStar(in Input) int {
	var search guidedSearch
	return search.run(in)
}

func (s *guidedSearch) run(in Input) int {
	from, to := uint32(in.from), uint32(in.to)
	if from == to {
		return 0
	}
	s.digits, s.settled = int(in.digits), make([]uint64, powerOfTen(in.digits)/128+1)
	if markShift[to%10] < 0 || !s.settle(to) {
		return NoWay
	}
	depth, ended := s.surround(from, to)
	if ended {
		return depth
	}
	const usual = 512
	room := make([]waiting, len(s.open)*usual)
	for i := range s.open {
		s.open[i] = room[i*usual:][:0:usual]
	}
	// The start need not be prime, so it is expanded without a test.
	nearest := s.expand(waiting{from, 0})
	for bound := nearest; len(s.open[0])+len(s.open[1])+len(s.open[2]) > 0; bound++ {
		// The newest first: it has come furthest.
		for queue := &s.open[bound%3]; len(*queue) > 0; {
			next := (*queue)[len(*queue)-1]
			*queue = (*queue)[:len(*queue)-1]
			if int(next.steps) == bound { // no digit differs, so it is on the perimeter
				return bound + depth
			}
			if s.settle(next.number) {
				s.expand(next)
			}
		}
	}
	return NoWay
}

// settle reports whether an odd number is a prime that was not met before.
func (s *guidedSearch) settle(v uint32) bool {
	word, bit := &s.settled[v/128], uint64(1)<<(v/2%64)
	if *word&bit != 0 {
		return false
	}
	*word |= bit
	s.tests++
	return isPrime(v)
}

// surround grows levels around the goal for as long as one fits a word, and makes the last the perimeter.
// It returns that level's distance, or with ended set, the answer.
func (s *guidedSearch) surround(from, to uint32) (depth int, ended bool) {
	const enough, most = 12, 64
	var neighbours neighbourList
	level := []uint32{to}
	for ; len(level) < enough; depth++ {
		next := make([]uint32, 0, most)
		for _, v := range level {
			for _, n := range neighbours.fill(int32(v), powerOfTen(int64(s.digits))) {
				if uint32(n) == from {
					return depth + 1, true
				}
				if markShift[n%10] >= 0 && lacksSmallFactor(uint32(n)) == 1 && s.settle(uint32(n)) {
					next = append(next, uint32(n))
				}
			}
		}
		if len(next) == 0 {
			return NoWay, true
		}
		if len(next) > most { // the search must still be able to pass through these
			for _, v := range next {
				s.settled[v/128] &^= 1 << (v / 2 % 64)
			}
			break
		}
		level = next
	}
	for i, v := range level {
		for place := range s.digits {
			s.having[place][v%10] |= 1 << i
			v /= 10
		}
		s.perimeter |= 1 << i
	}
	return depth, false
}

// expand queues the neighbours of a number, and returns the fewest digits in
// which it differs from a prime of the perimeter.
func (s *guidedSearch) expand(at waiting) (nearest int) {
	// within[k] is the primes that differ from it in k digits at most.
	var digits [maxDigits]uint32
	var within [maxDigits + 2]uint64
	for k := range within {
		within[k] = s.perimeter
	}
	for place, rest := 0, at.number; place < s.digits; place, rest = place+1, rest/10 {
		digits[place] = rest % 10
		same := s.having[place][rest%10]
		for k := place; k > 0; k-- {
			within[k] = within[k]&same | within[k-1]
		}
		within[0] &= same
	}
	for within[nearest] == 0 {
		nearest++
	}
	bound := int(at.steps) + nearest
	queues := [3]*[]waiting{&s.open[bound%3], &s.open[(bound+1)%3], &s.open[(bound+2)%3]}
	for place, value := 0, uint32(1); place < s.digits; place, value = place+1, value*10 {
		if place > 0 && markShift[digits[0]] < 0 {
			break
		}
		// A new digit brings it nearer to the primes that have that digit, and further from those that had the old one.
		keeps := within[nearest] &^ s.having[place][digits[place]]
		cleared := at.number - digits[place]*value
		for left := hopefulDigits(cleared, place, s.digits) &^ (1 << digits[place]); left != 0; left &= left - 1 {
			digit := uint32(bits.TrailingZeros16(left))
			next := cleared + digit*value
			gains := s.having[place][digit]
			rise := 2 - asInt(within[nearest]&gains != 0) - asInt(within[nearest+1]&gains|keeps != 0)
			*queues[rise] = append(*queues[rise], waiting{next, at.steps + 1})
		}
	}
	return nearest
}

func CountAStar(in Input) map[string]float64 {
	var search guidedSearch
	search.run(in)
	return map[string]float64{
		"prime-tests": float64(search.tests),
		"perimeter":   float64(bits.OnesCount64(search.perimeter)),
	}
}
