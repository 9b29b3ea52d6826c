package password

// smallPrimes are those that rule a number out before it is queued. Larger ones cost more than the tests that they save.
var smallPrimes = [...]uint32{3, 7, 11, 13, 17, 19, 23, 29}

// spoilers[i][place][r] has a bit for each digit that makes a multiple of the i-th small prime
// when it is put in an empty place of a number whose remainder is r.
var spoilers = func() (table [len(smallPrimes)][maxDigits][32]uint16) {
	for i, p := range smallPrimes {
		for place := range maxDigits {
			for digit := range uint32(10) {
				added := digit * uint32(powerOfTen(int64(place))) % p
				table[i][place][(p-added)%p] |= 1 << digit
			}
		}
	}
	return table
}()

// hopefulDigits has a bit for each digit that may make a prime when it is put in an empty place of a number.
// One remainder rules on all ten at once, and leaves no branch to guess.
func hopefulDigits(v uint32, place, length int) uint16 {
	hopeful := uint16(0b11_1111_1111)
	switch place {
	case 0:
		hopeful = 0b10_1000_1010
	case length - 1:
		hopeful &^= 1
	}
	if length == minDigits { // it may be one of the small primes
		return hopeful
	}
	t := &spoilers
	return hopeful &^ (t[0][place][v%3] | t[1][place][v%7] | t[2][place][v%11] | t[3][place][v%13] |
		t[4][place][v%17] | t[5][place][v%19] | t[6][place][v%23] | t[7][place][v%29])
}
