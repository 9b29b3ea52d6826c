package runner

import (
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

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
				l.caution(results.IgnoresN,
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
		l.caution(results.Unchecked, "was not checked against a longer sample, for lack of time; raise --budget")
	}
	return short
}

func (l *ladder) dependsOnCount(short, long worker.Sample) {
	l.unsteady = true
	l.caution(results.DependsOnN,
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
		l.caution(results.DependsOnN,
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
