package check

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
)

// The times are in seconds.
const (
	// A pool takes at most poolBytes, and longestMaking to make. One table has poolQueries, and a builder mostTables.
	poolBytes, longestMaking, poolQueries, mostTables = 32 << 20, 0.06, 8192, 512
	// A variant that needs over longestPass for the pool takes its start, or what the workload asks for in longestAsked.
	// That is generous, since a pool too short to meet the dear inputs reads far too low, and not merely noisy.
	longestPass, longestAsked = 0.01, 3
	// Where the inputs' costs have a tail, a pool is so long that its mean has poolSpread, if longestForTail holds it.
	poolSpread, longestForTail = 0.3, 0.5
	// Rivals that take the same inputs lie within near times of each other's speed.
	near = 8
	// A call that passes more than unreadPace bytes a second cannot have read its input, as a search does not.
	// It has few branches, so it needs many inputs: with under fewInputs a predictor may learn them all.
	unreadPace, fewInputs = 256e9, 256
	// A witness gets longestWitness in a sample. One that needs over dearWitness for one input sees only someDraws.
	longestWitness, dearWitness, someDraws = 0.02, 0.25, 6
)

// Checked is a case, and the report of its build.
type Checked struct {
	*results.Case
	*Report
}

// timed is a case that is to be measured.
type timed struct {
	Checked
	step
	on      *curve
	point   *point
	survey  harness.Survey
	builder bool
	// call is the seconds of one, and pool the number of different inputs, or of tables for a builder.
	call float64
	pool int
}

// Apply readies the cases of one family and size, in all builds, to be timed.
func Apply(cases []Checked) {
	rivals := map[bool][]*timed{}
	for _, c := range cases {
		if t := newTimed(c); c.Outcome.Kind == "" {
			rivals[t.builder] = append(rivals[t.builder], t)
		}
	}
	for _, group := range rivals {
		sharePool(group)
		orders, draws := make([]harness.Order, len(group)), 0
		for i, t := range group {
			orders[i] = t.order()
			draws = max(draws, orders[i].Draws)
		}
		for i, t := range group {
			orders[i].Draws = draws
			t.prepare(orders[i])
			t.Cautions = t.cautions(orders[i], group)
		}
	}
}

func newTimed(c Checked) *timed {
	d := c.Problem
	variant, builder := d.VariantAt(c.Place)
	t := &timed{Checked: c, step: step{d.FamilyAt(c.Place), int64(c.Size)}, builder: builder}
	curves := c.curvesOf(t.family)
	t.on = curves[slices.IndexFunc(curves, func(on *curve) bool { return on.Variant == variant })]
	t.point, t.survey = cmp.Or(t.on.at[t.size], &point{}), c.surveys[t.step]
	c.Outcome = cmp.Or(c.Outcome, t.on.Outcome, t.point.outcome)
	if t.call = t.point.Seconds; builder {
		t.call = t.point.BuildSeconds
	}
	if size, seconds := t.on.before(t.size); t.point.Inputs == 0 { // it rested, and its cost is at least linear
		t.call = seconds * float64(t.size) / float64(max(size, 1))
	}
	t.call = max(t.call, 1e-9)
	return t
}

// isFresh reports whether the pool is made again for each pass.
func (t *timed) isFresh() bool {
	if t.builder {
		return t.on.BuildChanges
	}
	return t.on.Changes || t.on.Scratch || t.survey.Hidden
}

// skims reports whether a call is too quick to have read its input.
func (t *timed) skims() bool {
	return !t.builder && !t.on.Floor && t.survey.Random && t.point.Inputs > 0 &&
		float64(t.survey.Bytes) > unreadPace*t.point.Median
}

// inputsForTail is how many inputs meet a variant's dear ones in their share, or 0 if it has shown none.
// A rare one is seldom met at a large size, so those at any size count. A workload that says how many knows best.
func (t *timed) inputsForTail() int {
	spread := 0.0
	for _, p := range t.on.at {
		spread = max(spread, p.Spread)
	}
	if spread <= harness.WideSpread || t.family.Inputs > 1 || !t.survey.Random {
		return 0
	}
	return min(int(spread*spread/poolSpread/poolSpread), problem.MostInputs)
}

// wholePool is how many inputs a case would take if it were quick enough.
func (t *timed) wholePool(anySkims bool, forTail int) int {
	d, survey := t.Problem, t.survey
	elements, bytes, making := d.Heading.Elements(t.size), survey.OwnBytes, survey.Seconds
	if t.isFresh() {
		bytes = survey.Bytes
	}
	whole := max(t.family.PoolLength(min(elements, int64(bytes))), forTail)
	switch {
	case !survey.Random && !t.isFresh(), t.builder && !d.HasQueries():
		return 1
	case t.builder:
		whole, bytes, making = min(t.family.PoolLength(elements), mostTables), 0, survey.TableSeconds
	case d.HasQueries() && t.isFresh(): // more would leave little of the table as it was
		whole = int(min(elements, poolQueries))
	case d.HasQueries():
		whole = poolQueries
	case anySkims:
		whole = problem.MostInputs
	}
	return atMost(min(whole, max(poolBytes/max(bytes, 1), 1)), longestMaking/making)
}

// atMost lowers a count to a power of two within a limit, which is less often moved by noise than the limit is.
func atMost(count int, limit float64) int {
	if float64(count) <= limit {
		return count
	}
	return 1 << (bits.Len(uint(max(limit, 1))) - 1)
}

// sharePool gives rivals the same inputs. One that is too slow for them all takes the start of the pool, and so do
// those that are near enough in speed for the choice of inputs to matter.
func sharePool(rivals []*timed) {
	anySkims := slices.ContainsFunc(rivals, (*timed).skims)
	slices.SortStableFunc(rivals, func(a, b *timed) int { return cmp.Compare(b.call, a.call) })
	compared, forTail := map[string][]*timed{}, 0
	for _, t := range rivals {
		forTail = max(forTail, t.inputsForTail())
	}
	for _, t := range rivals {
		whole := t.wholePool(anySkims, forTail)
		t.pool = max(
			atMost(whole, longestPass/t.call),
			atMost(min(whole, int(t.family.Inputs)), longestAsked/t.call),
			atMost(min(whole, forTail), longestForTail/t.call),
		)
		set := ""
		if t.Build != "" { // in several builds, a variant is compared with itself
			set = t.Name
		}
		compared[set] = append(compared[set], t)
	}
	for _, set := range compared {
		shareAmongNear(set)
	}
}

// shareAmongNear takes rivals with the slowest first. Where they are too far apart for one pool,
// it parts them at their widest gap, which is where other inputs can least change who is ahead.
func shareAmongNear(rivals []*timed) {
	if rivals[0].call > near*rivals[len(rivals)-1].call {
		gapBefore, widest := func(i int) float64 { return rivals[i-1].call / rivals[i].call }, 1
		for i := 2; i < len(rivals); i++ {
			if gapBefore(i) > gapBefore(widest) {
				widest = i
			}
		}
		shareAmongNear(rivals[:widest])
		shareAmongNear(rivals[widest:])
		return
	}
	fewest := slices.MinFunc(rivals, func(a, b *timed) int { return a.pool - b.pool }).pool
	for _, t := range rivals {
		if t.survey.Random {
			t.pool = fewest
		}
	}
}

func (t *timed) order() harness.Order {
	const tinyCall, copiedCalls = 1e-6, 1024
	order := t.orderOf(harness.ToTime, t.step, t.on.entry())
	order.Case, order.Builder, order.Fresh = strings.TrimPrefix(t.Name, t.Place.Problem+"/"), t.builder, t.isFresh()
	if order.Inputs = t.pool; t.builder {
		order.Tables, order.Inputs = t.pool, 1
	}
	// A tiny call needs many in a pass, and few inputs in an order that changes.
	if order.Copies = 1; t.call < tinyCall && !order.Fresh {
		order.Copies = max(copiedCalls/t.pool, 1)
	}
	if t.skims() && !order.Fresh {
		order.Copies = max(problem.MostInputs/t.pool, 1)
	}
	order.Checked = t.point.Compared > 0
	t.chooseWitness(&order)
	if !order.Fresh && !order.WitnessChanges && !t.on.BuildChanges && !t.survey.Refilled {
		order.Borrowed = nil
	}
	return order
}

// chooseWitness picks the variant that a sample holds its answers to: the reference if it is cheap, else the cheapest.
func (t *timed) chooseWitness(order *harness.Order) {
	const cheap, muchDearer = 0.003, 4
	isReference := t.on.Variant == t.Problem.Reference
	if t.Problem.HasCheck() {
		order.Witnessed = t.pool
	}
	others := slices.DeleteFunc(t.curvesOf(t.family), func(on *curve) bool {
		p := on.at[t.size]
		return on == t.on || on.Floor || on.Outcome.Kind != "" || p == nil || p.Inputs == 0 || p.outcome.Kind != ""
	})
	if t.on.Floor || t.builder && t.pool == 1 { // the same draw's queries check a build of one table
		order.Witnessed = 0
		return
	}
	if len(others) == 0 || isReference && order.Checked { // it is the others that are held to the reference
		return
	}
	cost := func(on *curve, inputs int) float64 {
		p := on.at[t.size]
		if t.builder {
			return float64(inputs) * p.seconds()
		}
		return p.BuildSeconds + float64(inputs)*p.Seconds
	}
	first := others[0] // which is the reference, if that has answered
	if first.Variant != t.Problem.Reference || cost(first, t.pool) > max(cheap, t.call*float64(t.pool)) {
		slices.SortStableFunc(others, func(a, b *curve) int { return cmp.Compare(cost(a, t.pool), cost(b, t.pool)) })
	}
	witness := others[0]
	order.Witness, order.WitnessChanges = witness.Name, witness.Changes || witness.BuildChanges || witness.Scratch
	order.Witnessed = atMost(t.pool, longestWitness/(cost(witness, 2)-cost(witness, 1)))
	switch {
	case first.Variant == t.Problem.Reference && witness != first:
		order.Arbiter = first.Name
	case witness.Variant != t.Problem.Reference && len(others) > 1:
		order.Arbiter = others[1].Name
	}
	if t.survey.Random && cost(witness, 1) > max(dearWitness, muchDearer*(t.call+t.point.BuildSeconds)) {
		order.Draws = someDraws
	}
	t.Seen = duration(cost(witness, order.Witnessed))
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func (t *timed) prepare(order harness.Order) {
	making := t.survey.Seconds*float64(order.Inputs) + t.survey.TableSeconds*float64(order.Tables)
	t.Inputs = t.pool * order.Copies
	t.Seen = max(t.Seen+duration(making+t.point.BuildSeconds+t.call*float64(t.Inputs)), 1)
	preparation := results.Preparation{Env: order.Environment()}
	if t.builder || t.on.Counts != "" || t.family.Counts != "" {
		counting := order
		counting.Purpose = harness.ToCount
		preparation.Facts = func() map[string]float64 {
			// A process that fails leaves the facts out, and the case's own sample says what is wrong.
			if answer, _ := t.ask(counting); len(answer.found) > 0 {
				return answer.found[0].Facts
			}
			return nil
		}
	}
	t.Prepare = func(int) results.Preparation { return preparation }
}

func (t *timed) cautions(order harness.Order, rivals []*timed) (all []results.Caution) {
	add := func(kind results.CautionKind, text string) {
		all = append(all, results.Caution{Kind: kind, Text: text})
	}
	willBeChecked := order.Witnessed > 0 || t.builder && t.point.Inputs == 0
	if !order.Checked && !willBeChecked && !t.on.Floor {
		add(results.NotCompared, "is unchecked: nothing else answered at this size, so its answers may be wrong")
	}
	if t.on.Recall != nil { // a builder may have left its work to the first query
		remedy := "; keep what it works out within one call, or make it a method with build="
		if t.on.Build != "" {
			remedy = "; let its builder do all that its queries share"
		}
		add(results.Remembers, t.on.remembers()+remedy)
	}
	// One input in about the square of the spread is dear. If a pool holds under two, the median one is far from the mean.
	// The spread rests on a few such inputs itself, so they may be twice as rare.
	const dearInputs = 4
	if float64(t.pool) < dearInputs*poolSpread*poolSpread*float64(t.inputsForTail()) {
		add(results.FewInputs, fmt.Sprintf("has rare inputs that cost far more than the rest, and a pool of %d holds "+
			"too few, so its time may be far off; give those a workload of their own", t.pool))
	}
	isClose := func(other *timed) bool { return other.on.Name != t.on.Name && other.skims() }
	if t.skims() && t.pool < fewInputs && !t.Problem.HasQueries() && slices.ContainsFunc(rivals, isClose) {
		add(results.FewInputs,
			fmt.Sprintf("is timed on only %d inputs, which a branch predictor can learn, since each "+
				"takes so long to make; let the workload make the table, and //puzzlebench:queries the rest", t.pool))
	}
	return all
}
