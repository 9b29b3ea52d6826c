package password

import "puzzlebench/variants/internal/queue"

// BFS with arithmetic digits and a sieve, dequeuing by advancing a head index.
//
// Cost: a sieve of 10^digits numbers, then 9 look-ups a digit for each prime reached.
//
//puzzlebench:variant name=bfs-index label="sieve + head index" baseline improves=trial-division
//puzzlebench:variant counts=CountSearch show=../internal/queue/index.go
func SolveIndex(in Input) int {
	limit := powerOfTen(in.digits)
	composite := sieve(limit)
	seen := make([]bool, limit)
	seen[in.from] = true
	var neighbours neighbourList
	var q queue.Index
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
