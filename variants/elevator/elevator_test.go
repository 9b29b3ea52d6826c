package elevator

import (
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheOraclesRecurrenceMatchesItsSearch(t *testing.T) {
	SmallInputs(func(s Storey) {
		if movesByPrefix(s) != Oracle(s) {
			t.Fatalf("they differ on %s", s)
		}
	})
}

func TestPathsReplay(t *testing.T) {
	if got, _ := Path(Storey("16")); got != "16 +4 → 20 −20 → 0" {
		t.Errorf("got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		s := Storey(rapid.StringMatching(`[0-9]{1,8}|[459]{1,40}`).Draw(t, "storey"))
		text, _ := Path(s)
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
		if floor.Sign() != 0 || presses != Oracle(s) {
			t.Fatalf("%q takes %d presses to floor %v, want %d to 0", text, presses, floor, Oracle(s))
		}
	})
}
