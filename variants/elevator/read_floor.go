package elevator

import "bytes"

var readsWide = NeedsAVX512() == nil

// Not a solution: it merely reads every digit, with vectors as wide as any variant's.
// That is bytes.Count, unless the processor has AVX-512. On long storeys no variant can be much faster.
//
// Cost: O(digits) time, at about the speed of the cache that holds them.
//
//puzzlebench:variant name=read-floor label="just reading the digits" floor
func ReadDigits(s Storey) int {
	if pairs := len(s) / (2 * blockDigits); readsWide && pairs > 0 {
		readPairs(&s[0], pairs)
		s = s[pairs*2*blockDigits:]
	}
	return bytes.Count(s, []byte{'5'})
}
