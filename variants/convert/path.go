package convert

import (
	"errors"
	"fmt"
	"strings"
)

// longestSpelledWalk bounds the output: a walk of additions can be 10^18 steps long.
const longestSpelledWalk = 1_000_000

// Path spells out one shortest way, such as "10 ×2 → 20 ×2 → 40".
func Path(in Input) (string, error) {
	search := newMapSearch(in)
	steps := search.steps(in.y)
	switch memoAnswer(steps, len(search.known)) {
	case Refused:
		return "", errors.New("a path is found only with " + StateLimit)
	case NoWay:
		return "", nil
	}
	var text strings.Builder
	fmt.Fprint(&text, in.x)
	search.spell(&text, in.y)
	return text.String(), nil
}

// spell writes the operations that lead from x to v.
func (s *mapSearch) spell(text *strings.Builder, v int64) {
	for _, p := range []int64{2, 3} {
		for k := range p {
			if rest := v - k*s.n; rest%p == 0 && s.steps(rest/p)+k+1 == s.steps(v) {
				s.spell(text, rest/p)
				fmt.Fprintf(text, " ×%d → %d", p, rest)
				s.spellWalk(text, rest, v)
				return
			}
		}
	}
	s.spellWalk(text, s.x, v)
}

func (s *mapSearch) spellWalk(text *strings.Builder, from, to int64) {
	if count := (to - from) / s.n; count > longestSpelledWalk {
		fmt.Fprintf(text, " +%d (%d times) → %d", s.n, count, to)
		return
	}
	for v := from + s.n; v <= to; v += s.n {
		fmt.Fprintf(text, " +%d → %d", s.n, v)
	}
}
