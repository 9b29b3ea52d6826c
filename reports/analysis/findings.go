package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"puzzlebench/bench/results"
	"puzzlebench/reports/words"
)

// Answer is the question's main finding, with its intervals.
func (q *Question) Answer() string {
	if payoff := q.mainPayoff(); payoff != "" {
		return payoff
	}
	var sentences []string
	clauses := []string{q.changeOfLead(), q.leaderThatStops(inFull), q.standing(inFull.field), q.earlyEnd(inFull)}
	for _, clause := range clauses {
		if clause != "" {
			sentences = append(sentences, clause+".")
		}
	}
	if q.ofBuilds {
		sentences = append(sentences, q.retained()...)
	} else if len(q.Ranking) > 1 {
		sentences = append(sentences, payoffSentence(q.Ranking[0], q.Ranking[1]))
	}
	return results.JoinNonEmpty(" ", append(sentences, lossText(q.Upset()))...)
}

// Findings are the sentences that follow the answer.
func (q *Question) Findings() []string {
	var sentences []string
	if q.Group.Guessed && len(q.Series) > 1 {
		sentences = append(sentences, q.Group.guessNote())
	}
	sentences = append(sentences, q.payoffs()...)
	sentences = append(sentences, q.standing(inFull.field)+".")
	for _, c := range q.Crossovers {
		if len(q.Crossovers) > 1 || q.hasOnlyAHeadStart() { // or the answer has said it
			sentences = append(sentences, c.Sentence())
		}
	}
	answer := q.Answer()
	return slices.DeleteFunc(slices.Concat(
		sentences, q.onOneCore(), q.retained(), q.changedInputs(),
		q.memoryTradeOff(), q.bytesMoved(), q.firstCalls(), q.stops(),
	), func(sentence string) bool { return strings.Contains(answer, strings.TrimSuffix(sentence, ".")) })
}

// Confirmation is the flag that says that a group's series are rivals.
func (g *Group) Confirmation() string { return "--series " + shellquote.Join(g.SeriesKey) }

func (g *Group) guessNote() string {
	return "Nothing says that these do one job on one input, so they are not ranked. If they do, " +
		g.Confirmation() + " ranks them."
}

// onOneCore states the comparisons with the leader that were also made on one core.
func (q *Question) onOneCore() (sentences []string) {
	for i := 1; i < len(q.Ranking) && q.Unit == Time && q.Ranking[0].OneCore != nil; i++ {
		p, best := q.Ranking[i], q.Ranking[0]
		if r := q.Behind(p); r.OneCore != nil {
			sentences = append(sentences, at(p, "%s on one core; with all cores, %s.",
				inFull.longer(p, best, *r.OneCore), r.WithInterval()))
		}
	}
	return sentences
}

// changedInputs names the variants whose callers must copy their input if they still need it.
func (q *Question) changedInputs() []string {
	var names []string
	for _, s := range q.Series {
		if s.ChangesInput {
			names = append(names, words.Name(s.Label))
		}
	}
	switch len(names) {
	case 0:
		return nil
	case 1:
		return []string{names[0] + " changes its input."}
	default:
		return []string{"These change their input: " + strings.Join(names, ", ") + "."}
	}
}

// memoryTradeOff speaks up when the fastest variant is far from the leanest.
func (q *Question) memoryTradeOff() []string {
	const notable, negligible = 1.25, 1 << 10
	unit := q.Group.Unit("B/op")
	for _, better := range []string{results.PeakUnit, results.RetainedUnit} {
		if q.Has(better) {
			unit = q.Group.Unit(better)
		}
	}
	lean := q.rank(q.Size(), unit)
	if len(lean) == 0 || len(q.Ranking) == 0 || !q.Ranking[0].Has(unit.Name) || q.Unit != Time || q.Group.Guessed {
		return nil
	}
	fastest, leanest := q.Ranking[0], lean[0]
	if !leanest.Has(results.TimeUnit) || !slower(leanest, fastest) ||
		fastest.Values[unit.Name].Value <= notable*leanest.Values[unit.Name].Value+negligible {
		return nil
	}
	return []string{fmt.Sprintf("Time and memory disagree: %s is faster but %s, while %s %s.",
		fastest.name(), spending(fastest, unit.Name), leanest.name(), spending(leanest, unit.Name))}
}

// bytesMoved explains a far slower variant by the bytes that its work counts say it moves.
func (q *Question) bytesMoved() []string {
	const dominant = 2
	held := []string{results.PeakUnit, results.ResidentUnit, results.RetainedUnit}
	var sentences []string
	for _, p := range q.Ranking {
		for _, fact := range slices.Sorted(maps.Keys(p.Cell.Facts)) {
			traffic := words.IsBytes(fact) && !slices.Contains(held, fact)
			if traffic && RatioOf(p, q.Ranking[0], Time).Low > dominant {
				rate := words.Quantity(p.Values[fact].Value/p.Time().Value, "B/s", 2)
				sentences = append(
					sentences,
					at(p, "the %s by %s come to %s: %s over its whole time.",
						UnitTitle(fact), p.name(), p.Text(fact), rate),
				)
			}
		}
	}
	return sentences
}

// firstCalls speaks of what only a process's first call pays for, such as growing a deep stack.
func (q *Question) firstCalls() []string {
	var sentences []string
	for _, p := range q.Ranking {
		if first := p.Values[results.FirstCallFact].Value; p.HasSlowStart() {
			sentences = append(sentences, at(p, "the first call of %s took %s, measured once; warm calls take %s.",
				p.name(), words.Quantity(first, results.TimeUnit, 2), p.Text(results.TimeUnit)))
		}
	}
	return sentences
}

func (q *Question) stops() []string {
	var sentences []string
	for _, s := range q.Series {
		switch stop := s.Stop(); {
		case stop == nil:
		case len(s.Points) == 0:
			sentences = append(sentences,
				fmt.Sprintf("There is no result for %s (%s).", words.Name(s.Label), stop.Cell.Outcome.Reason))
		default:
			sentences = append(
				sentences,
				fmt.Sprintf("The curve of %s ends at %s (next size: %s).",
					words.Name(s.Label), s.Points[len(s.Points)-1].Where(), stop.Cell.Outcome.Reason),
			)
		}
	}
	return sentences
}
