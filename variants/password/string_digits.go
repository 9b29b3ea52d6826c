package password

import (
	"strconv"
	"strings"

	"puzzlebench/variants/internal/queue"
)

// The textbook solution: BFS on a head-index queue, digits split and joined
// through strings, and each candidate tested by trial division.
//
// Cost: for each prime reached, 9 candidates a digit, each with an allocation and up to √v / 2 divisions.
//
//puzzlebench:variant name=string-digits label="strings + trial division"
//puzzlebench:variant counts=CountTrials profile=6 show=../internal/queue/index.go
func SolveStringDigits(in Input) int {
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
			for _, next := range neighbours.fillThroughStrings(v) {
				if !seen[next] && isPrimeByTrial(next) {
					seen[next] = true
					q.Push(next)
				}
			}
		}
	}
	return NoWay
}

func (list *neighbourList) fillThroughStrings(v int32) []int32 {
	digits := strings.Split(strconv.Itoa(int(v)), "")
	count := 0
	for i := len(digits) - 1; i >= 0; i-- {
		original := digits[i]
		for digit := range 10 {
			digits[i] = strconv.Itoa(digit)
			if digits[i] != original && digits[0] != "0" {
				next, _ := strconv.Atoi(strings.Join(digits, "")) // digits always parse
				list[count] = int32(next)
				count++
			}
		}
		digits[i] = original
	}
	return list[:count]
}
