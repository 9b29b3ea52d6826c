// Not a solution: it merely reads every digit, with vectors as wide as any variant's.
// That is bytes.Count, unless the processor has AVX-512. On long storeys no variant can be much faster.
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
	Solve:   readDigits,
}

var readsWide = whyNoAVX512() == ""

func readDigits(s storey) int {
	if pairs := len(s) / (2 * blockDigits); readsWide && pairs > 0 {
		readPairs(&s[0], pairs)
		s = s[pairs*2*blockDigits:]
	}
	return bytes.Count(s, []byte{'5'})
}
