package password

import (
	"math"
	"math/bits"
)

// isPrime runs Miller-Rabin on an odd v > 5 with the bases 2, 3 and 5, which no
// composite below 25,326,001 passes (OEIS A014233). The three chains of
// multiplications are independent, so the processor overlaps them.
func isPrime(v uint32) bool {
	m := modulus{uint64(v), math.MaxUint64 / uint64(v)}
	twos := bits.TrailingZeros32(v - 1)
	odd := uint64(v-1) >> twos
	a, b, c := uint64(2), uint64(3), uint64(5)
	for bit := bits.Len64(odd) - 2; bit >= 0; bit-- {
		set := odd >> (bit & 63) & 1
		a = m.reduce(a * a * (1 + set))
		b = m.reduce(b * b * (1 + 2*set))
		c = m.reduce(c * c * (1 + 4*set))
	}
	return m.passes(a, twos) && m.passes(b, twos) && m.passes(c, twos)
}

// modulus divides by multiplying with a reciprocal (Barrett reduction).
type modulus struct{ n, reciprocal uint64 }

// reduce returns a number below 2n that is congruent to v.
func (m modulus) reduce(v uint64) uint64 {
	quotient, _ := bits.Mul64(v, m.reciprocal)
	return v - quotient*m.n
}

// passes reports whether power is 1, or reaches -1 in fewer than twos squarings.
func (m modulus) passes(power uint64, twos int) bool {
	if power == 1 || power == m.n+1 {
		return true
	}
	for range twos {
		if power == m.n-1 || power == 2*m.n-1 {
			return true
		}
		power = m.reduce(power * power)
	}
	return false
}
