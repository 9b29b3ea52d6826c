package variants

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"puzzlebench/variants/elevator"
)

// blockDigits is what the vector variants take in one step.
const blockDigits = 64

// linear leaves out the plain recursion, which takes seconds for 30 digits.
var linear = slices.DeleteFunc(slices.Clone(elevatorSolvers),
	func(s solver[elevator.Storey]) bool { return s.Name == "recursive" })

func checkAll(t failer, s elevator.Storey) { agree(t, linear, s, elevator.Oracle(s)) }

func TestEveryLengthAroundWordsAndVectors(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for length := 1; length <= 4*blockDigits+3; length++ {
		for _, alphabet := range []string{"0123456789", "45", "456", "345", "09", "59", "4", "5", "9", "0"} {
			for range 5 {
				s := make(elevator.Storey, length)
				for i := range s {
					s[i] = alphabet[rng.IntN(len(alphabet))]
				}
				checkAll(t, s)
			}
		}
	}
}

func TestLongCarryChains(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s elevator.Storey
		for range rapid.IntRange(1, 6).Draw(t, "runs") {
			pattern := rapid.SampledFrom([]string{"45", "54", "9", "5", "4", "0", "6", "455"}).Draw(t, "pattern")
			s = append(s, strings.Repeat(pattern, rapid.IntRange(1, 700).Draw(t, "repeats"))...)
		}
		checkAll(t, s)
	})
}

func TestAChainIsDecidedByOneDigitAtEitherEnd(t *testing.T) {
	for pairs := range 2 * blockDigits {
		for first := '0'; first <= '9'; first++ {
			for last := '0'; last <= '9'; last++ {
				checkAll(t, elevator.Storey(string(first)+strings.Repeat("45", pairs)+string(last)))
			}
		}
	}
}

// The vector variants take twelve blocks at a time, and keep their sums in bytes meanwhile.
func TestEveryLengthAroundWholeBatches(t *testing.T) {
	const batch = 12 * blockDigits
	rng := rand.New(rand.NewPCG(2, 2))
	for length := batch - 3; length <= 3*batch+3; length++ {
		for _, alphabet := range []string{"0123456789", "45", "3456"} {
			s := make(elevator.Storey, length)
			for i := range s {
				s[i] = alphabet[rng.IntN(len(alphabet))]
			}
			checkAll(t, s)
		}
		checkAll(t, elevator.Storey(strings.Repeat("45", length)[length:]))
	}
}

// The widest variant takes eight blocks at a time, from 1,024 digits on, and passes a carry through whole lanes.
func TestEveryLengthAroundWholeGroups(t *testing.T) {
	const fewest, group = 1024, 8 * blockDigits
	rng := rand.New(rand.NewPCG(3, 3))
	for length := fewest - 2; length <= fewest+2*group+2; length++ {
		checkAll(t, elevator.Ties(length, rng))
		s := elevator.Random(length, rng)
		checkAll(t, s)
		copy(s[rng.IntN(length):], strings.Repeat("45", rng.IntN(length/2)))
		checkAll(t, s)
	}
}
