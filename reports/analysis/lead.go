package analysis

import (
	"slices"

	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// LeadKind is what the samples show of a lead.
type LeadKind string

// The kinds of lead.
const (
	// Clear is a lead that is resolved against every rival.
	Clear LeadKind = "clear"
	// Tied is one in which every rival is shown to be either behind or the same.
	Tied LeadKind = "tied"
	// InDoubt is one with a rival that is shown to be neither.
	InDoubt LeadKind = "in-doubt"
	// Alone is that of a variant with no rival measured.
	Alone LeadKind = "alone"
)

// Lead is who is ahead at one size. Every sentence, table and map that names a leader takes it from here.
type Lead struct {
	Kind LeadKind
	// Ranking is the competing points, and Best the first of them.
	Ranking []*Point
	Best    *Point
	// Next is the nearest rival, or the nearest in doubt if there is one, and Margin its value over Best's.
	Next   *Point
	Margin Ratio
	// Same has Best and those shown to be the same, Behind those resolved to be worse, and Open the rest.
	Same, Behind, Open []*Point

	unit Unit
}

// Lead is the lead at the size of the question's ranking, or nil if nothing competes.
func (q *Question) Lead() *Lead { return leadOf(q.Ranking, q.Unit) }

// LeadAt is the lead at a size, or nil if nothing competes there.
func (q *Question) LeadAt(size float64) *Lead { return leadOf(q.rank(size, q.Unit), q.Unit) }

func leadOf(ranking []*Point, unit Unit) *Lead {
	if len(ranking) == 0 {
		return nil
	}
	l := &Lead{Ranking: ranking, Best: ranking[0], Same: []*Point{ranking[0]}, unit: unit}
	for _, p := range ranking[1:] {
		switch l.over(p).Verdict {
		case stats.Worse:
			l.Behind = append(l.Behind, p)
		case stats.Same:
			l.Same = append(l.Same, p)
		default:
			l.Open = append(l.Open, p)
		}
	}
	switch {
	case len(l.Open) > 0:
		l.Kind, l.Next = InDoubt, l.Open[0]
	case len(l.Same) > 1:
		l.Kind, l.Next = Tied, l.Same[1]
	case len(l.Behind) > 0:
		l.Kind, l.Next = Clear, l.Behind[0]
	default:
		l.Kind = Alone
		return l
	}
	l.Margin = l.over(l.Next)
	return l
}

// over compares p with the best point, allowing for that having been picked as the best of many.
func (l *Lead) over(p *Point) Ratio { return ratioAmong(p, l.Best, l.unit, len(l.Ranking)) }

// Note says in a few words, to go under the best one's name, how far it is ahead.
func (l *Lead) Note() string {
	switch l.Kind {
	case Alone:
		return "alone"
	case Tied:
		return "same as " + l.Next.Series.Label
	case InDoubt:
		if l.Next != l.Ranking[1] { // its margin would be read as that over the runner-up
			return "in doubt against " + l.Next.Series.Label
		}
		if !l.Margin.showsALead() {
			return "in doubt"
		}
		return l.Margin.String() + ", in doubt"
	default:
		return l.Margin.String()
	}
}

// showsALead reports whether a ratio reads as more than 1. One taken round by round may not, though the medians do.
func (r Ratio) showsALead() bool { return words.Round(r.Value, 3) > 1 }

// Sentence states the lead with its interval, and with the reason for any doubt.
func (l *Lead) Sentence() string { return at(l.Best, "%s", inFull.lead(l)) + "." }

// voice is how much a sentence says: a title is brief, and an answer has intervals and reasons.
type voice bool

const brief, inFull voice = false, true

func (v voice) ratio(r Ratio) string {
	if v == inFull {
		return r.WithInterval()
	}
	return r.String()
}

// lead sets the best against its nearest rival.
func (v voice) lead(l *Lead) string {
	switch {
	case l.Kind == Alone:
		return l.Best.name() + " takes " + l.Best.Text(l.unit.Name)
	case l.Kind == Tied && len(l.Same) > 2:
		return v.names(l.Same[1:]) + " are within " + words.Percent(l.Best.Series.Group.Within) + " of " + l.Best.name()
	default:
		return v.pair(l.Best, l.Next, l.Margin)
	}
}

// field also sets the best against the last, if that is resolved.
func (v voice) field(l *Lead) string {
	last := l.Ranking[len(l.Ranking)-1]
	if l.Kind == Alone || last == l.Next {
		return v.lead(l)
	}
	gap := l.over(last)
	switch {
	case l.Best.Series.Group.Guessed:
		return v.pair(l.Best, last, gap)
	case !slices.Contains(l.Behind, last):
		return v.lead(l)
	case l.Kind == Clear && v == brief:
		return v.pair(l.Best, last, gap)
	case l.Kind == Clear:
		return v.lead(l) + ", and " + v.ratio(gap) + " as fast as " + last.name()
	case l.Kind == InDoubt && v == brief:
		return v.pair(l.Best, last, gap) + ", but its lead over " + l.Next.name() + " is in doubt"
	case l.Kind == Tied && v == brief:
		return v.names(l.Same) + " share the lead, at " + v.ratio(gap) + " as fast as " + last.name()
	default:
		return v.lead(l) + "; " + v.longer(last, l.Best, gap)
	}
}

// pair says what r, the time of b over that of a, shows of the two. The table has a ahead of b.
func (v voice) pair(a, b *Point, r Ratio) string {
	guessed := a.Series.Group.Guessed
	switch {
	case r.Verdict == stats.Same:
		return a.name() + " and " + b.name() + " take the same time, within " + words.Percent(a.Series.Group.Within)
	case r.Verdict == stats.Worse && !guessed:
		return a.name() + " is " + v.ratio(r) + " as fast as " + b.name()
	case r.Verdict.Differs():
		return v.longer(b, a, r)
	case r.OneCore != nil && r.OneCore.Verdict != stats.Unresolved:
		return v.pair(a, b, *r.OneCore) + " on one core; with all cores, " + r.WithInterval()
	case r.showsALead() && !guessed:
		return a.name() + " is ahead of " + b.name() + " by " + r.WithInterval() + v.doubt(r)
	default: // the names are a guess, or the rounds do not bear out the order of the medians
		return inFull.longer(b, a, r) + v.doubt(r)
	}
}

// longer states a ratio in words that praise nobody.
func (v voice) longer(p, base *Point, r Ratio) string {
	if base.Time().Value == 0 {
		return p.name() + " takes " + p.Text(Time.Name) + " and " + base.name() + " " + base.Text(Time.Name)
	}
	return p.name() + " takes " + v.ratio(r) + " as long as " + base.name()
}

func (v voice) doubt(r Ratio) string {
	text := ", which is not yet a verdict"
	// Any other reason is one to distrust the interval itself.
	lacksSamples := r.Reason == stats.Wide || r.Reason == stats.Weak || r.Reason == stats.Slight
	if lacksSamples && stats.Estimate(r.Estimate).IsClose() {
		text = ", which is close, and not yet a verdict"
	}
	if v == brief {
		return text
	}
	return text + " (" + ReasonText(r.Reason) + ")"
}

// names lists some points. A title has room for only a few.
func (v voice) names(points []*Point) string {
	const few = 2
	if v == brief && len(points) > few {
		return points[0].name() + " and " + words.Count(len(points)-1, "other")
	}
	var names []string
	for _, p := range points {
		names = append(names, p.name())
	}
	return words.List(names)
}

// name is what a sentence calls p's variant.
func (p *Point) name() string { return words.Name(p.Series.Label) }

// Note follows p's time on its bar, and says where it stands.
func (q *Question) Note(p *Point) string {
	switch {
	case !slices.Contains(q.Ranking, p):
		return " · not ranked"
	case q.Unit != Time || p == q.Ranking[0] || q.Ranking[0].Time().Value == 0:
		return ""
	}
	switch r := q.Behind(p); {
	case r.Verdict == stats.Same:
		return " · the same"
	case r.Verdict == stats.Unresolved && r.Bounded():
		return " · " + r.String() + ", in doubt"
	case r.Verdict == stats.Worse && !q.Group.Guessed:
		return " · " + r.String() + " the fastest"
	default:
		return " · " + r.String()
	}
}
