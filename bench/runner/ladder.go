package runner

import (
	"context"
	"fmt"
	"math"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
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
	cautions []results.Caution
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

func (l *ladder) caution(kind results.CautionKind, format string, args ...any) {
	l.cautions = append(l.cautions, results.Caution{Kind: kind, Text: fmt.Sprintf(format, args...)})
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
