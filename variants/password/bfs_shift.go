// BFS with arithmetic digits and a sieve, dequeuing by copying the rest of the
// queue down one place.
//
// Cost: quadratic in the number of primes, which grows about ninefold with each digit.

package password

import (
	"puzzlebench/variants"
	"puzzlebench/variants/internal/queue"
)

var bfsShift = variant{
	Name: "bfs-shift", Label: "sieve + copy-down shift", MaxSize: maxDigits,
	Solve: solveShift, Count: countShift, Support: queue.Source("shift.go"),
}

func solveShift(in input) int {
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
	return variants.NoWay
}
