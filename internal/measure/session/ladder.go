package session

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"puzzlebench/internal/measure/schedule"
	"puzzlebench/internal/measure/worker"
	"puzzlebench/internal/record"
)

const (
	// shortestTurn is long against the clock's grain, and short against a shared machine's changes of speed.
	shortestTurn = time.Millisecond
	// longRun is go test's default -benchtime. A call that takes so long is its own long run.
	longRun = time.Second
	// longestCheck caps the sample that a short turn is checked against.
	longestCheck   = 250 * time.Millisecond
	mostIterations = 1e9 // as in package testing
	// longestWait is about the most that a turn waits for its core on a busy machine.
	longestWait = 50 * time.Millisecond
)

// ladder finds the shortest turn of one case that gives what a long run of go test gives.
//
// Package testing calls a benchmark's function anew for every turn, so a short turn is
// charged for whatever is done once a call of that function: set-up inside the timer,
// growing a stack, starting workers. The ladder climbs from one millisecond until a
// turn agrees with one four times as long, and then checks it against go test's own ramp.
type ladder struct {
	ctx    context.Context
	taker  taker
	driver worker.Driver
	calls  float64
	core   int
	// releasing is set if the process hands freed pages back to the system.
	releasing bool
	// left is the time that this case may still take.
	left func() time.Duration
	// check is the length of the long sample; 0 leaves that out.
	check time.Duration

	err      error // once set, nothing more is taken
	latest   worker.Sample
	cautions []record.Caution
	// timed is set if turns must be ramps. untimed is set if iterations do much while the timer is stopped.
	timed time.Duration
	// unsteady is set if the time of a call depends on the count.
	unsteady bool
	untimed  bool
	// spanning is the fewest iterations that meet a collection, or 0 if collections do not matter.
	spanning int
}

func (l *ladder) take(turn worker.Turn) worker.Sample {
	var sample worker.Sample
	if l.err == nil {
		turn.Core = l.core
		sample, l.err = l.taker.Take(l.ctx, turn)
	}
	if l.err != nil {
		return worker.Sample{Iterations: 1, Wall: longRun}
	}
	l.latest = sample
	return sample
}

// count takes a turn of about so many iterations.
func (l *ladder) count(iterations float64) worker.Sample {
	turn, before := worker.Turn{Iterations: powerOfTwo(iterations)}, l.latest
	sample := l.take(turn)
	if l.seemsStalled(sample, before) && sample.Wall < min(schedule.SlowTurn, l.left()) {
		return quicker(sample, l.take(turn))
	}
	return sample
}

// seemsStalled reports whether a turn may have lost its core for a while. More iterations seldom make each far
// slower, whereas a busy machine can hold a process up for tens of milliseconds.
func (l *ladder) seemsStalled(turn, before worker.Sample) bool {
	const farSlower = 3
	return turn.Iterations >= before.Iterations && turn.PerOp() > farSlower*before.PerOp() &&
		l.timedPart(turn) > shortestTurn
}

// quicker returns the turn with the quicker iterations. The first may be zero.
func quicker(a, b worker.Sample) worker.Sample {
	if a.Iterations > 0 && a.PerOp() <= b.PerOp() {
		return a
	}
	return b
}

// powerOfTwo rounds a count up, which makes two pilots of one case likely to choose alike.
func powerOfTwo(count float64) int {
	return int(min(math.Exp2(math.Ceil(math.Log2(max(count, 1)))), mostIterations))
}

// timedPart is how long the timer ran. A benchmark's own ns/op may overstate that, but not beyond the clock.
func (l *ladder) timedPart(s worker.Sample) time.Duration {
	return time.Duration(min(s.PerOp()*float64(s.Iterations)*l.calls, float64(s.Wall)))
}

func (l *ladder) caution(kind record.CautionKind, format string, args ...any) {
	l.cautions = append(l.cautions, record.Caution{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

// climb is given a case's first, cold call, and returns a turn of the length to use.
func (l *ladder) climb(first worker.Sample) worker.Sample {
	if l.timedPart(first) >= longRun {
		return first
	}
	turn := first
	if first.Wall < longRun { // with a slow set-up, every step counts
		turn = l.count(1)
	}
	one := turn
	turn = l.lengthen(turn)
	if l.driver == worker.Continuous {
		return turn
	}
	turn = l.outlastStart(turn, one, first.Concurrent)
	turn = l.agree(l.outlastFaults(l.spanCollections(turn, first.Heap), first.Heap))
	if len(l.cautions) == 0 { // a set-up as long as a turn shows only now what an iteration costs
		turn = l.outlastStart(turn, one, first.Concurrent)
	}
	if len(l.cautions) == 0 && !l.untimed && l.timedPart(turn) < l.check/4 && 10*turn.Wall < l.left() {
		turn = l.checkAgainstRamp(turn)
	}
	return l.settle(turn)
}

// settle takes a short turn again, and keeps the quickest.
// A change of count also repeats the set-up, which the rounds will not.
func (l *ladder) settle(turn worker.Sample) worker.Sample {
	const repeats = 2
	short := 12 * shortestTurn
	if l.driver == worker.Continuous { // one disturbed turn must not cost it its lead-in
		short = 2 * longestLeadIn
	}
	for range repeats {
		affordable := turn.Wall < min(l.left()/repeats, schedule.SlowTurn)
		if l.timedPart(turn) >= short || !affordable || l.timed > 0 {
			break
		}
		if again := l.take(worker.Turn{Iterations: turn.Iterations}); again.Wall < turn.Wall {
			turn = again
		}
	}
	return turn
}

// lengthen raises the count until the timer runs for shortestTurn. It goes by the clock too, since
// the timer may be stopped for most of each iteration, or the benchmark may report a time of its own.
func (l *ladder) lengthen(turn worker.Sample) worker.Sample {
	const smallStep, largeStep = 4, 1024
	wanted := shortestTurn * 2 / 3 // counts are rounded up to a power of two
	// Until the time on the clock has shown itself to be set-up, it may grow with the count.
	wallIsSetUp, mayStopTimer := false, l.driver != worker.Continuous
	if l.driver == worker.Continuous {
		wanted /= 2 // nothing happens between its turns
	}
	// One disturbed turn must not pass for a long one.
	confirm := func(s worker.Sample) worker.Sample {
		if s.Wall > 2*shortestTurn || l.timedPart(s) >= wanted {
			return l.settle(s)
		}
		return s
	}
	for turn = confirm(turn); l.err == nil && l.timedPart(turn) < wanted && turn.Iterations < mostIterations; {
		step := min(1.1*float64(wanted)/float64(max(l.timedPart(turn), 1)), largeStep)
		switch {
		case !mayStopTimer:
		case wallIsSetUp: // though a wait for the core may have hidden some growth
			step = min(step, float64(longRun)/float64(min(turn.Wall, longestWait)))
		default:
			step = min(step, max(smallStep, smallStep*float64(shortestTurn)/float64(turn.Wall)))
		}
		longer := confirm(l.count(float64(turn.Iterations) * step))
		step = float64(longer.Iterations) / float64(turn.Iterations)
		growth := float64(longer.Wall) / float64(turn.Wall)
		grewUntimed := growth > 0.7*smallStep && turn.Wall > 2*shortestTurn && l.timedPart(longer) < longer.Wall/4
		if mayStopTimer && step >= smallStep && grewUntimed && l.growsAgain(longer) {
			l.untimed = true
			return turn
		}
		wallIsSetUp = wallIsSetUp || step >= smallStep && turn.Wall > 4*shortestTurn && growth < 2.5
		turn = longer
	}
	return turn
}

// outlastStart lengthens a turn until what it pays once is a small part of it. A turn of one iteration shows that cost by
// itself, whereas two longer turns can agree by luck, when the shorter meets the quicker machine.
func (l *ladder) outlastStart(turn, one worker.Sample, concurrent bool) worker.Sample {
	// Other cores take a good part of a millisecond to wake and to find their work.
	const times, notable, toSpread = 25, 4, 16 * time.Millisecond
	for l.err == nil && turn.Iterations < mostIterations { // the cost of an iteration comes out more truly with each step
		iteration := float64(max(l.timedPart(turn), 1)) / float64(turn.Iterations)
		var wanted time.Duration
		if float64(l.timedPart(one)) > notable*iteration && times*l.timedPart(one) > l.timedPart(turn) {
			if again := l.count(1); again.PerOp() < one.PerOp() {
				one = again
			}
			wanted = times * l.timedPart(one)
		}
		if concurrent {
			wanted = max(wanted, toSpread)
		}
		// A cost that is too large for this is left to the ladder, which ends with a caution.
		if wanted <= l.timedPart(turn) || wanted > min(schedule.SlowTurn, l.left()/16) || l.untimed {
			break
		}
		turn = l.count(float64(wanted) / iteration)
	}
	return turn
}

// growsAgain makes sure that a turn's time on the clock grew with its count, and not because the machine was busy.
func (l *ladder) growsAgain(turn worker.Sample) bool {
	const leastStep, telling = 4, 5 * longestWait / 2
	if turn.Wall > telling || 4*leastStep*turn.Wall > l.left() {
		return true
	}
	step := max(float64(min(telling, l.left()/4))/float64(turn.Wall), leastStep)
	longer := l.count(step * float64(turn.Iterations))
	step = float64(longer.Iterations) / float64(turn.Iterations)
	return float64(longer.Wall) > step*float64(turn.Wall)/2 && l.timedPart(longer) < longer.Wall/4
}

// tryPair takes turns of a count and of a multiple of it, and returns the quickest of each, since noise only ever
// adds time. The longer may be much slower and still agree: it is the less likely to have had the core to itself.
func (l *ladder) tryPair(short worker.Sample, step float64) (_, long worker.Sample, agreed bool) {
	const slack, slower, clearlyApart, fewestTries, mostTries = 1.05, 1.8, 3, 2, 6
	for try := 1; ; try++ {
		long = quicker(long, l.count(step*float64(short.Iterations)))
		ratio := short.PerOp() / long.PerOp()
		agreed = 1/slower <= ratio && ratio <= slack
		// A slow turn is not worth repeating unless it leaves a doubt.
		// One iteration may be all set-up, and then a single disturbed turn would make the two agree.
		near := math.Abs(ratio-1) < slack-1 && short.Iterations > 1
		sure := try >= fewestTries || long.Wall > 50*shortestTurn || near
		apart := max(ratio, 1/ratio) > clearlyApart
		if sure && (agreed || apart) || try == mostTries || 2*long.Wall > l.left() || l.err != nil {
			return short, long, agreed
		}
		short = quicker(short, l.count(float64(short.Iterations)))
	}
}

// agree climbs until a turn agrees with one four times as long.
func (l *ladder) agree(short worker.Sample) worker.Sample {
	const step = 4
	start, growth := short, float64(step)
	for l.err == nil && l.timedPart(short) < longRun {
		if short.Iterations >= mostIterations {
			if l.timedPart(short) < longRun/10 { // under a tenth of a nanosecond an iteration
				l.caution(record.IgnoresN,
					"takes no longer for more iterations, so its time per call means nothing; loop with b.Loop or b.N")
				return start
			}
			break
		}
		expected := short.Wall + time.Duration(growth*float64(l.timedPart(short)))
		if l.untimed {
			expected = step * short.Wall
		}
		if expected > min(l.left(), 6*longRun) {
			break
		}
		var long worker.Sample
		var agreed bool
		short, long, agreed = l.tryPair(short, step)
		if agreed {
			l.checkBytes(short, long)
			return short
		}
		growth = max(float64(l.timedPart(long))/float64(max(l.timedPart(short), 1)), 1)
		short = long
		if growth < 1.5 && !l.untimed && 16*long.Wall < l.left() { // nearly all of it is a cost that is paid once
			short, growth = l.count(step*float64(long.Iterations)), step
		}
	}
	switch {
	case short.Iterations != start.Iterations:
		l.dependsOnCount(start, short)
	case l.timedPart(short) < longRun:
		l.caution(record.Unchecked, "was not checked against a longer sample, for lack of time; raise --budget")
	}
	return short
}

func (l *ladder) dependsOnCount(short, long worker.Sample) {
	l.unsteady = true
	l.caution(record.DependsOnN,
		"takes a time that depends on the iteration count (%s a call at %d, %s at %d); --benchtime Nx fixes the count",
		timeText(short.PerOp()), short.Iterations, timeText(long.PerOp()), long.Iterations)
}

func timeText(nanoseconds float64) string { return humanize.SIWithDigits(nanoseconds/1e9, 1, "s") }

// checkBytes notices memory that is allocated once and then divided by the count.
func (l *ladder) checkBytes(short, long worker.Sample) {
	const notable, byTheRuntime = 16, 32 << 10
	few, many := short.Value(worker.Bytes), long.Value(worker.Bytes)
	difference := math.Abs(few - many)
	if difference > max(notable, max(few, many)/3) && difference*float64(short.Iterations) > byTheRuntime {
		l.caution(record.DependsOnN,
			"has a B/op that depends on the iteration count (%.0f at %d, %.0f at %d); --benchtime Nx fixes the count",
			few, short.Iterations, many, long.Iterations)
	}
}

// checkAgainstRamp catches what four times as long is too little to show, such as a table that
// outgrows the cache. It also catches RunParallel, which sizes its batches from the ramp's last step.
func (l *ladder) checkAgainstRamp(short worker.Sample) worker.Sample {
	fixed := worker.Turn{Iterations: short.Iterations}
	long, agreed := l.tryRamp(fixed)
	if agreed {
		return short
	}
	ramp := worker.Turn{Timed: max(l.timedPart(short), 2*shortestTurn)}
	if short.PerOp() > long.PerOp() && short.Iterations > 1 {
		if _, agreed := l.tryRamp(ramp); agreed {
			l.timed = ramp.Timed
			return l.take(ramp)
		}
	}
	start := short
	for l.err == nil && 16*short.Iterations < long.Iterations && 16*short.Wall < l.left() {
		short = l.count(4 * float64(short.Iterations))
		if l.nearest(worker.Turn{Iterations: short.Iterations}, long) {
			return short
		}
	}
	l.dependsOnCount(start, long)
	return short
}

// tryRamp reports whether a turn agrees with any of a few long ramps.
func (l *ladder) tryRamp(turn worker.Turn) (long worker.Sample, agreed bool) {
	const tries = 4
	for try := 0; try < tries && !agreed && l.err == nil; try++ {
		long = l.take(worker.Turn{Timed: l.check})
		agreed = l.nearest(turn, long)
	}
	return long, agreed
}

// nearest reports whether a long sample lies among a few short ones, or close to them.
func (l *ladder) nearest(turn worker.Turn, long worker.Sample) bool {
	const turns, slack = 5, 1.25
	var times []float64
	for range turns {
		time := l.take(turn).PerOp()
		if max(time/long.PerOp(), long.PerOp()/time) < math.Sqrt(slack) {
			return true
		}
		times = append(times, time)
	}
	slices.Sort(times)
	return times[0] <= slack*long.PerOp() && long.PerOp() <= slack*times[turns-2]
}
