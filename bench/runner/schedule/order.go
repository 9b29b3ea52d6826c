package schedule

import (
	"cmp"
	"slices"
)

// balance returns a row of a Williams design: over n rounds, each of n steps takes
// every position once, and its predecessor keeps changing.
func balance(steps []*step, round int) []*step {
	n := len(steps)
	row := make([]*step, n)
	for i := range row {
		offset := (i + 1) / 2
		if i%2 == 0 {
			offset = n - offset
		}
		row[i] = steps[(offset+round)%n]
	}
	if n%2 == 1 && round/n%2 == 1 {
		slices.Reverse(row)
	}
	return row
}

// Turns lists a round's turns in order, by the index of their step. Each step's turns are spread
// evenly over the round, so a short case is sampled on both sides of a long partner.
func (r Round) Turns() []int {
	type turn struct {
		step int
		at   float64
	}
	var turns []turn
	for i, s := range r.Steps {
		for j := range s.Turns {
			turns = append(turns, turn{i, (float64(j) + 0.5) / float64(s.Turns)})
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.at, b.at) })
	order := make([]int, len(turns))
	for i, t := range turns {
		order[i] = t.step
	}
	return order
}

// Relays lists the steps that take glimpses together, by their indexes and in the round's order.
func (r Round) Relays() (relays [][]int) {
	type length struct{ laps, iterations int }
	known := map[length]int{}
	for i, s := range r.Steps {
		if s.Glimpses == 0 {
			continue
		}
		own := length{s.Glimpses, s.Glimpse}
		if _, begun := known[own]; !begun {
			known[own], relays = len(relays), append(relays, nil)
		}
		relays[known[own]] = append(relays[known[own]], i)
	}
	return slices.DeleteFunc(relays, func(relay []int) bool { return len(relay) < 2 })
}
