package password

import "math/rand/v2"

// farthest holds, by length, two primes that are the most steps apart (OEIS A353737).
var farthest = [...]Input{
	2: {97, 53, 2},
	3: {389, 761, 3},
	4: {4651, 6983, 4},
	5: {88259, 99721, 5},
	6: {440497, 995833, 6},
	7: {3038459, 7755547, 7},
}

// Between the two primes that are the most steps apart.
//
//puzzlebench:workload name=farthest sizes=2,3,4,5,6,7 min=2 quick=2,3,4
func Farthest(digits int, _ *rand.Rand) Input { return farthest[digits] }

// Between random primes.
//
//puzzlebench:workload name=random sizes=2,3,4,5,6 min=2 inputs=4
func Random(digits int, rng *rand.Rand) Input {
	lowest := powerOfTen(int64(digits - 1))
	prime := func() int32 {
		for {
			if v := lowest + rng.Int32N(9*lowest); isPrimeByTrial(v) {
				return v
			}
		}
	}
	return Input{prime(), prime(), int64(digits)}
}

// SmallInputs are all of two digits.
//
//puzzlebench:examples
func SmallInputs(try func(digits int, in Input)) {
	for from := int32(10); from < 100; from++ {
		for to := int32(10); to < 100; to++ {
			try(2, Input{from, to, 2})
		}
	}
}
