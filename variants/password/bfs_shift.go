package password

import "puzzlebench/variants/internal/queue"

// BFS with arithmetic digits and a sieve, dequeuing by copying the rest of the
// queue down one place.
//
// Cost: quadratic in the number of primes, which grows about ninefold with each digit.
//
//puzzlebench:variant name=bfs-shift label="sieve + copy-down shift"
//puzzlebench:variant counts=CountShift show=../internal/queue/shift.go
func SolveShift(in Input) int {
	limit := powerOfTen(in.digits)
	composite := sieve(limit)
	seen := make([]bool, limit)
	seen[in.from] = true
	var neighbours neighbourList
	var q queue.Shift
	q.Push(in.from)
	for steps := 0; q.Len() > 0; steps++ {
		for range q.Len() {
			v := q.Pop()
			if v == in.to {
				return steps
			}
			for _, next := range neighbours.fill(v, limit) {
				if !seen[next] && !composite[next] {
					seen[next] = true
					q.Push(next)
				}
			}
		}
	}
	return NoWay
}
