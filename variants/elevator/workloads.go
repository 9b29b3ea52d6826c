package elevator

import (
	"math/rand/v2"
	"strconv"
)

// Random digits.
//
//puzzlebench:workload name=random sizes=1,2,3,4,6,9,12,15,20,24,100,1e3,1e4,1e5,1e6 quick=9,1e3,1e5
func Random(digits int, rng *rand.Rand) Storey {
	s := make(Storey, digits)
	var supply uint64 // one draw serves many digits, since every sample's process makes its inputs anew
	for i := range s {
		if i%16 == 0 {
			supply = rng.Uint64()
		}
		s[i], supply = '0'+byte(supply%10), supply/10
	}
	s[0] = '1' + byte(rng.UintN(9))
	return s
}

// Long runs of 4545…, along which a carry travels.
//
//puzzlebench:workload name=ties sizes=1,2,3,4,6,9,12,15,20,24,100,1e3,1e4,1e5,1e6
func Ties(digits int, rng *rand.Rand) Storey {
	s := make(Storey, digits)
	// The digits alternate, and one is repeated about once in a hundred.
	for i := 0; i < len(s); {
		phase := rng.IntN(2)
		for end := min(i+1+rng.IntN(100), len(s)); i < end; i++ {
			s[i] = '4' + byte(i+phase)&1
		}
	}
	return s
}

// SmallInputs are all the storeys that the oracle answers by plain search.
//
//puzzlebench:examples
func SmallInputs(try func(Storey)) {
	for floor := range int64(searchedFloors) {
		try(strconv.AppendInt(nil, floor, 10))
	}
}
