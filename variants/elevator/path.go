package elevator

import (
	"fmt"
	"iter"
	"math/big"
	"strings"

	"github.com/dustin/go-humanize"
)

// maxPathDigits bounds the output, which names a floor for every digit and so grows with the square of the length.
const maxPathDigits = 1_000

// rounding clears one digit with some presses of one button.
type rounding struct {
	up      bool
	presses int
}

// roundings yields a best choice for each power of ten, lowest first.
func roundings(s Storey) iter.Seq2[int, rounding] {
	return func(yield func(int, rounding) bool) {
		carry := 0
		for i := len(s) - 1; i >= 0; i-- {
			v := int(s[i]-'0') + carry
			move := rounding{v > 5 || v == 5 && i > 0 && s[i-1] >= '5', min(v, 10-v)}
			carry = 0
			if move.up {
				carry = 1
			}
			if !yield(len(s)-1-i, move) {
				return
			}
		}
	}
}

// Path spells out one shortest way, such as "16 +4 → 20 −20 → 0", where +4 is four presses of +1.
func Path(s Storey) (string, error) {
	if len(s) > maxPathDigits {
		return "", fmt.Errorf("a path is printed only for storeys of up to %s digits", humanize.Comma(maxPathDigits))
	}
	floor, _ := new(big.Int).SetString(string(s), 10)
	var text strings.Builder
	text.WriteString(floor.String())
	// The leading zero takes the last carry.
	for power, move := range roundings(append(Storey{'0'}, s...)) {
		if move.presses == 0 {
			continue
		}
		distance, _ := new(big.Int).SetString(fmt.Sprint(move.presses)+strings.Repeat("0", power), 10)
		if move.up {
			fmt.Fprintf(&text, " +%s → %s", distance, floor.Add(floor, distance))
		} else {
			fmt.Fprintf(&text, " −%s → %s", distance, floor.Sub(floor, distance))
		}
	}
	return text.String(), nil
}
