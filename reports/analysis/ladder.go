package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// Ladder is the steps from a first version to the fastest. Steps may branch.
type Ladder struct {
	// Rungs has every rung after the one that it improves on. The first is the start.
	Rungs []*Rung
	// Floor is nil unless a variant shows the least that the job could cost.
	Floor *Point
}

// Rung is one step. Its ratios say how many times as fast it is.
type Rung struct {
	*Point
	Label string
	// Below is the rung that it improves on, and is nil for the start.
	Below       *Rung
	Step, Total Ratio
	// Seconds is its time, as the ratios place it.
	Seconds Estimate
}

// TimeText writes the rung's time.
func (r *Rung) TimeText() string { return r.Seconds.Text(results.TimeUnit) }

func (l *Ladder) add(p *Point, label string, below *Rung) *Rung {
	r := &Rung{Point: p, Label: label, Below: below, Seconds: p.Time()}
	l.Rungs = append(l.Rungs, r)
	r.Total = RatioOf(l.Rungs[0].Point, p, Time)
	if below != nil {
		r.Step = RatioOf(below.Point, p, Time)
	}
	return r
}

func (l *Ladder) top() *Rung {
	return slices.MaxFunc(l.Rungs, func(a, b *Rung) int { return cmp.Compare(a.Total.Value, b.Total.Value) })
}

// reconcile makes the steps multiply to the totals, and the times follow from those.
//
// Each ratio comes from the rounds that its two cases share, and each median from all of its own. On a machine that
// changes speed they disagree, and a step of 1.1× may lead from 63 to 41 µs. So the top keeps its median and its total,
// and every step its ratio, but for the least certain on the way to the top. That one gets what the others leave.
func (l *Ladder) reconcile() {
	isUnbounded := func(r *Rung) bool { return !r.Step.Bounded() }
	top := l.top()
	if slices.ContainsFunc(l.Rungs[1:], isUnbounded) || top.Below == nil {
		return
	}
	left, widest := top.Total.Value, top
	for r := top; r.Below != nil; r = r.Below {
		if left /= r.Step.Value; r.Step.High/r.Step.Low > widest.Step.High/widest.Step.Low {
			widest = r
		}
	}
	widest.Step.Estimate = widest.Step.scaled(left)
	for _, r := range l.Rungs[1:] {
		r.Total.Estimate = r.Total.scaled(r.Below.Total.Value * r.Step.Value / r.Total.Value)
	}
	for _, r := range l.Rungs {
		r.Seconds = r.Seconds.scaled(top.Time().Value * top.Total.Value / r.Total.Value / r.Seconds.Value)
	}
}

// AtFloor is how many times as fast as the start the floor is. It goes by way of the top, which lies nearest.
func (l *Ladder) AtFloor() Estimate {
	return RatioOf(l.top().Point, l.Floor, Time).scaled(l.top().Total.Value)
}

func (e Estimate) scaled(by float64) Estimate {
	return Estimate{by * e.Value, by * e.Low, by * e.High, e.N}
}

// Chain makes a ladder of cases, each a step from the one before.
func Chain(points []*Point, labels []string) *Ladder {
	l := &Ladder{}
	var below *Rung
	for i, p := range points {
		below = l.add(p, labels[i], below)
	}
	if !HasBuilds(points[0].File) { // each build's total is also a row of the changes
		l.reconcile()
	}
	return l
}

// Ladder follows what each variant says it improves on, at the largest size that most of them reach.
// It is nil if none says so.
func (g *Group) Ladder() *Ladder {
	onLadder := slices.DeleteFunc(slices.Clone(g.Series), func(s *Series) bool {
		return s.Improves == "" &&
			!slices.ContainsFunc(g.Series, func(other *Series) bool { return other.Improves == s.Name })
	})
	q := g.Ask(onLadder, nil)
	if q == nil {
		return nil
	}
	points := q.rankMost(Time)
	if len(points) < 2 {
		return nil
	}
	return g.LadderAt(points[0].Size)
}

// LadderAt is the ladder at one size. A variant that was not measured there is stepped over.
func (g *Group) LadderAt(size float64) *Ladder {
	l := &Ladder{}
	var climb func(name string, below *Rung, depth int)
	climb = func(name string, below *Rung, depth int) {
		if s := g.Find(name); s != nil && s.At(size).Has(results.TimeUnit) && (below != nil || len(l.Rungs) == 0) {
			below = l.add(s.At(size), s.Label, below)
		}
		for _, v := range g.Problem.Variants {
			if v.Improves == name && depth < len(g.Problem.Variants) {
				climb(v.Name, below, depth+1)
			}
		}
	}
	if g.Problem == nil {
		return nil
	}
	for _, v := range g.Problem.Variants {
		if v.Improves == "" &&
			slices.ContainsFunc(g.Problem.Variants,
				func(other results.Variant) bool { return other.Improves == v.Name }) {
			climb(v.Name, nil, 0)
		}
	}
	for _, s := range g.Series {
		if s.IsFloor() && s.At(size).Has(results.TimeUnit) {
			l.Floor = s.At(size)
		}
	}
	if len(l.Rungs) < 2 {
		return nil
	}
	l.reconcile()
	return l
}

const mostCommitLadders = 12

// Commits returns a ladder of the run's range of commits for each of the cases that changed most.
// If none did, it returns that of the first case.
func (r *Report) Commits() []*Ladder {
	ladders, changed := r.commitLadders()
	return ladders[:min(max(changed, 1), len(ladders), mostCommitLadders)]
}

// commitLadders has a ladder for every case, the largest change first, and counts those that changed.
func (r *Report) commitLadders() (ladders []*Ladder, changed int) {
	run := r.Files[0].Run
	if !r.IsRange() {
		return nil, 0
	}
	reach := map[*Ladder]float64{}
	for _, p := range r.Points() {
		if p.Series.Group.Aside {
			continue
		}
		var points []*Point
		var labels []string
		for _, b := range run.Builds {
			other := r.InBuild(p, b.Name)
			if len(b.Settings) == 0 && !b.Broken && other.Has(results.TimeUnit) &&
				(b.Commit != "" || !slices.Contains(points, other)) {
				points, labels = append(points, other), append(labels, strings.TrimSpace(b.Name+" "+b.Subject))
			}
		}
		if len(points) < 2 {
			continue
		}
		l := Chain(points, labels)
		for _, rung := range l.Rungs[1:] {
			if rung.Total.Verdict.Differs() {
				reach[l] = max(reach[l], math.Abs(math.Log(rung.Total.Value)))
			}
		}
		ladders = append(ladders, l)
	}
	slices.SortStableFunc(ladders, func(a, b *Ladder) int { return cmp.Compare(reach[b], reach[a]) })
	return ladders, len(reach)
}

// Headline states the whole gain, or the loss, and counts the steps that the ladder has.
func (l *Ladder) Headline() string {
	top, start, last := l.top(), l.Rungs[0], l.Rungs[len(l.Rungs)-1]
	best, first := words.Name(top.Label), words.Name(start.Label)
	switch {
	case top.Total.Verdict == stats.Worse && len(l.Rungs) > 2:
		return at(top.Point, "the best of %s, %s, is %s as fast as %s",
			words.Count(len(l.Rungs)-1, "step"), best, top.Total.String(), first)
	case top.Total.Verdict == stats.Worse:
		return at(top.Point, "%s is %s as fast as %s", best, top.Total.String(), first)
	case last.Total.Verdict == stats.Better:
		return at(last.Point, "%s takes %s as long as %s",
			words.Name(last.Label), RatioOf(last.Point, start.Point, Time).String(), first)
	default:
		return at(top.Point, "no step is resolved to be faster than %s", first)
	}
}

// StepText says what a rung bought.
func (r *Rung) StepText(write func(Ratio) string) string {
	switch r.Step.Verdict {
	case "":
		return "the start"
	case Baseline:
		return "the same binary"
	case stats.Same:
		return "the same"
	case stats.Unresolved:
		return write(r.Step) + ", unresolved"
	default:
		return write(r.Step)
	}
}
