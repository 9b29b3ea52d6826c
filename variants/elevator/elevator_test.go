package elevator

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func checkAll(t interface{ Fatalf(string, ...any) }, s storey) {
	want := movesByPrefix(s)
	for _, v := range []variant{recursiveMemo, iterativeGreedy, iterativeDP, swar, avx2, avx2Carry, avx2Runs, avx512Runs, neon} {
		if v.Unavailable != "" {
			continue
		}
		if got := v.Solve(s); got != want {
			t.Fatalf("%s gives %d, not %d, for %.300s", v.Name, got, want, string(s))
		}
	}
}

func TestTheOraclesRecurrenceMatchesItsSearch(t *testing.T) {
	for s := range smallInputs {
		if movesByPrefix(s) != oracle(s) {
			t.Fatalf("they differ on %s", s)
		}
	}
}

func TestEveryLengthAroundWordsAndVectors(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for length := 1; length <= 4*blockDigits+3; length++ {
		for _, alphabet := range []string{"0123456789", "45", "456", "345", "09", "59", "4", "5", "9", "0"} {
			for range 5 {
				s := make(storey, length)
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
		var s storey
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
				checkAll(t, storey(string(first)+strings.Repeat("45", pairs)+string(last)))
			}
		}
	}
}

func TestPathsReplay(t *testing.T) {
	if got, _ := path(storey("16")); got != "16 +4 → 20 −20 → 0" {
		t.Errorf("got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		s := storey(rapid.StringMatching(`[0-9]{1,8}|[459]{1,40}`).Draw(t, "storey"))
		text, _ := path(s)
		words, presses := strings.Fields(strings.ReplaceAll(text, "−", "-")), 0
		floor, _ := new(big.Int).SetString(string(s), 10)
		for i := 1; i < len(words); i += 3 {
			move, _ := new(big.Int).SetString(words[i], 10)
			if floor.Add(floor, move); floor.Sign() < 0 || floor.String() != words[i+2] ||

				strings.Trim(words[i][2:], "0") != "" {
				t.Fatalf("%q goes wrong at word %d", text, i)
			}
			presses += int(words[i][1] - '0')
		}
		if floor.Sign() != 0 || presses != oracle(s) {
			t.Fatalf("%q takes %d presses to floor %v, want %d to 0", text, presses, floor, oracle(s))
		}
	})
}

// The vector variants take twelve blocks at a time, and keep their sums in bytes meanwhile.
func TestEveryLengthAroundWholeBatches(t *testing.T) {
	const batch = 12 * blockDigits
	rng := rand.New(rand.NewPCG(2, 2))
	for length := batch - 3; length <= 3*batch+3; length++ {
		for _, alphabet := range []string{"0123456789", "45", "3456"} {
			s := make(storey, length)
			for i := range s {
				s[i] = alphabet[rng.IntN(len(alphabet))]
			}
			checkAll(t, s)
		}
		checkAll(t, storey(strings.Repeat("45", length)[length:]))
	}
}
