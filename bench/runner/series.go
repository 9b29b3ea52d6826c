package runner

import (
	"cmp"
	"slices"
	"time"

	"puzzlebench/bench/results"
)

// curve is what the pilot has learned of one variant across sizes.
type curve struct {
	measured []*estimate // ascending by size
	// stopped is the outcome that all sizes from stoppedAt up share, once one was too slow or too large.
	stopped   results.Outcome
	stoppedAt float64
}

func (c *curve) add(e *estimate) {
	c.measured = slices.Insert(c.measured, len(c.below(e.Size)), e)
}

func (c *curve) below(size float64) []*estimate {
	end, _ := slices.BinarySearchFunc(c.measured, size, func(e *estimate, size float64) int { return cmp.Compare(e.Size, size) })
	return c.measured[:end]
}

func (c *curve) stop(size float64, outcome results.Outcome) { c.stopped, c.stoppedAt = outcome, size }

// series is a curve's coarse cases, or its others, that are still to try, smallest first.
type series struct {
	waiting []Case
	*curve
}

func (s *series) predicted() time.Duration { return predict(s.waiting[0], s.below(s.waiting[0].Size)) }

// byUrgency puts fast cases first, of those the coarse ones, and then goes size by
// size, so that a tight budget costs all curves alike instead of dropping some.
func byUrgency(a, b *series) int {
	fine := func(s *series) int {
		if s.waiting[0].Coarse {
			return 0
		}
		return 1
	}
	return cmp.Or(cmp.Compare(max(a.predicted(), slowIteration), max(b.predicted(), slowIteration)), fine(a)-fine(b), len(a.measured)-len(b.measured))
}

// seriesOf sorts the optional cases that are not headline ones into series.
func seriesOf(cases []Case) []*series {
	type key struct {
		name   string
		coarse bool
	}
	var all []*series
	byKey, curves := map[key]*series{}, map[string]*curve{}
	for _, c := range cases {
		if c.Essential || c.Headline {
			continue
		}
		k := key{c.Series, c.Coarse}
		if byKey[k] == nil {
			curves[c.Series] = cmp.Or(curves[c.Series], &curve{})
			byKey[k] = &series{curve: curves[c.Series]}
			all = append(all, byKey[k])
		}
		byKey[k].waiting = append(byKey[k].waiting, c)
	}
	for _, s := range all {
		slices.SortStableFunc(s.waiting, func(a, b Case) int { return cmp.Compare(a.Size, b.Size) })
	}
	return all
}
