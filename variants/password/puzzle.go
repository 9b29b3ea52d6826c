// Package password is the prime password puzzle (POJ 3126, "Prime Path"): the
// fewest one-digit changes from one password to another, where every new
// password is a prime of the same length.
//
// The variants remove one cost at a time from the textbook solution: strings,
// then trial division, then the queue. The tuned ones shrink the search itself,
// by meeting in the middle or by keeping the graph between queries.
//
//puzzlebench:problem title="Prime password" key=digits axis="Password digits" base=10 element=number
//puzzlebench:problem summary="The fewest one-digit changes from one password to another, through primes only."
//puzzlebench:question costs ask="What do strings and trial division cost?" of=string-digits,trial-division,bfs-index
//puzzlebench:question queue ask="Which queue?" of=bfs-shift,bfs-reslice,bfs-index,bfs-ring
//puzzlebench:question fastest ask="How fast can it go?" baseline=string-digits
//puzzlebench:question fastest of=string-digits,trial-division,bfs-index,bfs-bidirectional,a-star
//puzzlebench:question prepared ask="When does building the graph pay?"
//puzzlebench:question prepared of=bfs-index,bfs-bidirectional,a-star,prepared-build,prepared-query
package password

import (
	"fmt"
	"strconv"
	"strings"
)

// NoWay is the answer to an input that has no solution.
const NoWay = -1

const minDigits, maxDigits = 2, 7

// Input is two passwords of one length.
type Input struct {
	from, to int32
	digits   int64
}

// Size is the number of digits.
func (in Input) Size() int64 { return in.digits }

func (in Input) String() string { return fmt.Sprintf("%d %d", in.from, in.to) }

func powerOfTen(exponent int64) int32 {
	power := int32(1)
	for range exponent {
		power *= 10
	}
	return power
}

// Parse reads two passwords.
func Parse(words []string) (Input, error) {
	var values [2]int32
	for i, word := range words {
		value, err := strconv.ParseUint(word, 10, 31)
		if err != nil || len(word) < minDigits || len(word) > maxDigits {
			return Input{}, fmt.Errorf("a password must be %d to %d decimal digits, not %.40q",
				minDigits, maxDigits, word)
		}
		if strings.HasPrefix(word, "0") {
			return Input{}, fmt.Errorf("password %q has a leading zero; the first digit must be 1 to 9", word)
		}
		values[i] = int32(value)
	}
	if len(words[0]) != len(words[1]) {
		return Input{}, fmt.Errorf("the passwords must have the same length, but have %d and %d digits",
			len(words[0]), len(words[1]))
	}
	return Input{values[0], values[1], int64(len(words[0]))}, nil
}
