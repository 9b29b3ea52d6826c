// Not a solution: bytes.Count merely reads every digit, with the standard
// library's vector code. On long storeys no variant can be much faster.
//
// Cost: O(digits) time, at about the speed of the cache that holds them.

package elevator

import (
	"bytes"

	"puzzlebench/variants"
)

var readFloor = variant{
	Name:    "read-floor",
	Label:   "just reading the digits",
	Role:    variants.Floor,
	MaxSize: maxDigits,
	Solve:   countFives,
}

func countFives(s storey) int { return bytes.Count(s, []byte{'5'}) }
