// Package elevator is the magic elevator puzzle (Programmers 148653, AtCoder
// ABC155 E): the fewest moves of ±10^c floors that bring a storey to 0.
//
// Each digit is either rounded down, at a cost of its value, or rounded up, at
// a cost of ten less its value and a carry into the next digit. The variants go
// from trying both at every digit to settling 64 digits with one addition.
//
//puzzlebench:problem title="Magic elevator" key=digits axis="Digits in the storey" element=digit
//puzzlebench:problem summary="The fewest moves of ±1, ±10, ±100 and so on that bring a storey to 0."
//puzzlebench:question recursion ask="Recursive or iterative?" first
//puzzlebench:question recursion of=recursive,recursive-memo,iterative-greedy,iterative-dp
//puzzlebench:question fastest ask="How fast can it go?"
//puzzlebench:question fastest of=iterative-greedy,iterative-dp,swar,avx2,avx2-carry,avx2-runs,avx512-runs
//puzzlebench:question fastest of=avx512-planes,neon,read-floor
package elevator

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

const maxDigits = 10_000_000

// Storey is one or more ASCII digits, most significant first. No variant changes it.
type Storey []byte

// Size is the number of digits.
func (s Storey) Size() int64 { return int64(len(s)) }

func (s Storey) String() string { return string(s) }

// Parse reads a storey.
func Parse(words []string) (Storey, error) {
	word := words[0]
	if word == "" {
		return nil, errors.New("the storey is empty; it must be decimal digits")
	}
	if rest := strings.TrimLeft(word, "0123456789"); rest != "" {
		return nil, fmt.Errorf("the storey must be decimal digits only (0 or more), but has %.40q at position %d",
			rest, len(word)-len(rest)+1)
	}
	if len(word) > maxDigits {
		return nil, fmt.Errorf("the storey is too long; the limit is %s digits", humanize.Comma(maxDigits))
	}
	return Storey(word), nil
}
