package password

// isPrimeByTrial divides by odd numbers up to √v. Passwords are at least 10.
func isPrimeByTrial(v int32) bool {
	if v%2 == 0 {
		return false
	}
	for divisor := int32(3); divisor*divisor <= v; divisor += 2 {
		if v%divisor == 0 {
			return false
		}
	}
	return true
}

// sieve marks the composite numbers below limit.
func sieve(limit int32) []bool {
	composite := make([]bool, limit)
	for p := int32(2); p*p < limit; p++ {
		if !composite[p] {
			for multiple := p * p; multiple < limit; multiple += p {
				composite[multiple] = true
			}
		}
	}
	return composite
}
