package password

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPrimeCountsAndEveryTestOfPrimality(t *testing.T) {
	for digits, want := range map[int64]int{2: 21, 3: 143, 4: 1061, 5: 8363, 6: 68906, 7: 586081} { // OEIS A006879
		limit := powerOfTen(digits)
		composite, count := sieve(limit), 0
		for v := limit/10 + 1; v < limit; v += 2 {
			if !composite[v] {
				count++
			}
			if isPrime(uint32(v)) == composite[v] || digits < 6 && isPrimeByTrial(v) == composite[v] {
				t.Fatalf("the tests disagree on %d", v)
			}
		}
		if count != want || len(oraclePrimes(int(limit))) != want {
			t.Errorf("%d digits: %d primes, want %d", digits, count, want)
		}
	}
}

func TestComponents(t *testing.T) {
	for digits, want := range map[int64]int{2: 1, 3: 1, 4: 1, 5: 1, 6: 7, 7: 38} { // OEIS A158576
		g := BuildGraph(int(digits))
		seen, components := make([]bool, len(g.primes)), 0
		for start := range g.primes {
			if seen[start] {
				continue
			}
			components++
			for waiting := []int32{int32(start)}; len(waiting) > 0; waiting = waiting[1:] {
				for _, next := range g.edges[g.first[waiting[0]]:g.first[waiting[0]+1]] {
					if !seen[next] {
						seen[next], waiting = true, append(waiting, next)
					}
				}
			}
		}
		if components != want {
			t.Errorf("%d digits: %d components, want %d", digits, components, want)
		}
	}
}

func TestFarthestPairs(t *testing.T) {
	for digits, steps := range map[int]int{2: 3, 3: 6, 4: 8, 5: 10, 6: 12, 7: 14} { // OEIS A353737
		if pair := farthest[digits]; Oracle(pair) != steps || SolveBidirectional(pair) != steps {
			t.Errorf("%v is not %d steps", pair, steps)
		}
	}
}

func TestLargeInputsAndTheirPaths(t *testing.T) {
	graphs := map[int64]*Graph{3: BuildGraph(3), 4: BuildGraph(4), 5: BuildGraph(5)}
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.Int64Range(3, 5).Draw(t, "digits")
		anyPassword := rapid.Int32Range(powerOfTen(digits-1), powerOfTen(digits)-1)
		prime := rapid.SampledFrom(graphs[digits].primes)
		in := Input{
			rapid.OneOf(prime, anyPassword).Draw(t, "from"),
			rapid.OneOf(prime, prime, anyPassword).Draw(t, "to"),
			digits,
		}
		want := Oracle(in)
		if got := graphs[digits].Query(in); got != want {
			t.Fatalf("a graph that has served other queries gives %d, not %d", got, want)
		}
		replay(t, in, want)
	})
}

func replay(t *rapid.T, in Input, steps int) {
	text, _ := Path(in)
	if (text == "") != (steps == NoWay) {
		t.Fatalf("%q for %d steps", text, steps)
	}
	if text == "" {
		return
	}
	passwords := strings.Split(text, " → ")
	if len(passwords) != steps+1 || passwords[0]+" "+passwords[steps] != in.String() {
		t.Fatalf("%q is not %d steps for %v", text, steps, in)
	}
	for i, password := range passwords[1:] {
		changed := 0
		for place := range password {
			if password[place] != passwords[i][place] {
				changed++
			}
		}
		v, _ := strconv.Atoi(password)
		if changed != 1 || len(password) != int(in.digits) || !isPrimeByTrial(int32(v)) {
			t.Fatalf("%q goes wrong at %s", text, password)
		}
	}
}

func TestAStarAgreesWithTheSearchFromBothEnds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	check := func(in Input) {
		if got, want := SolveAStar(in), SolveBidirectional(in); got != want {
			t.Fatalf("%v: %d, not %d", in, got, want)
		}
	}
	for digits, pairs := range map[int64]int{3: 5000, 4: 3000, 5: 1000, 6: 300, 7: 30} {
		check(farthest[digits])
		for range pairs {
			in := Random(int(digits), rng)
			check(in)
			lowest := powerOfTen(digits - 1)
			check(Input{lowest + rng.Int32N(9*lowest), in.to, digits})   // a start that is seldom prime
			check(Input{in.to/100*100 + rng.Int32N(100), in.to, digits}) // and one near the goal
		}
	}
	for _, alone := range []int32{294001, 505447, 584141, 604171, 929573, 971767} { // OEIS A158124
		check(Input{alone, 995833, 6})
		check(Input{995833, alone, 6})
	}
}

// The study says so, and a default run counts only six digits.
func TestAStarSavesOverHalfOfTheTestsFromFourDigitsOn(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for digits := 4; digits <= 6; digits++ {
		var star, both float64
		for range 100 {
			in := Random(digits, rng)
			star, both = star+CountAStar(in)["prime-tests"], both+CountBidirectional(in)["prime-tests"]
		}
		if 2*star >= both {
			t.Errorf("%d digits: %v tests against %v", digits, star, both)
		}
	}
}
