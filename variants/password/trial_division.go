package password

import "puzzlebench/variants/internal/queue"

// The textbook solution with its digits changed by arithmetic instead of strings.
//
// Cost: for each prime reached, 9 candidates a digit, each with up to √v / 2 divisions.
//
//puzzlebench:variant name=trial-division label="trial division" improves=string-digits
//puzzlebench:variant counts=CountTrials profile=6 show=../internal/queue/index.go
func SolveTrialDivision(in Input) int {
	limit := powerOfTen(in.digits)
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
				if !seen[next] && isPrimeByTrial(next) {
					seen[next] = true
					q.Push(next)
				}
			}
		}
	}
	return NoWay
}
