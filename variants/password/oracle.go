package password

// Oracle grows the set of reached primes one step at a time. It works on
// patterns such as 1_33 instead of on neighbours: a prime is one step from the
// set when it fits a pattern that some member fits.
//
//puzzlebench:oracle
func Oracle(in Input) int {
	if in.from == in.to {
		return 0
	}
	var places []int
	limit := 1
	for range in.digits {
		places = append(places, limit)
		limit *= 10
	}
	// patterns[v with one digit zeroed] has that digit's bit set.
	patterns := make([]uint8, limit)
	pattern := func(v, place int) int { return v/(10*place)*10*place + v%place }
	waiting, reached := oraclePrimes(limit), []int{int(in.from)}
	for steps := 1; len(reached) > 0; steps++ {
		for _, v := range reached {
			for i, place := range places {
				patterns[pattern(v, place)] |= 1 << i
			}
		}
		reached = nil
		stillWaiting := waiting[:0]
		for _, prime := range waiting {
			fits := false
			for i, place := range places {
				fits = fits || patterns[pattern(prime, place)]&(1<<i) != 0
			}
			switch {
			case !fits:
				stillWaiting = append(stillWaiting, prime)
			case prime == int(in.to):
				return steps
			default:
				reached = append(reached, prime)
			}
		}
		waiting = stillWaiting
	}
	return NoWay
}

// oraclePrimes lists the primes from limit/10 up to limit by the sieve of Sundaram.
func oraclePrimes(limit int) []int {
	struck := make([]bool, limit/2)
	for i := 1; 2*i*(i+1) < len(struck); i++ {
		for k := 2 * i * (i + 1); k < len(struck); k += 2*i + 1 {
			struck[k] = true
		}
	}
	var primes []int
	for k := limit / 20; k < len(struck); k++ {
		if !struck[k] {
			primes = append(primes, 2*k+1)
		}
	}
	return primes
}
