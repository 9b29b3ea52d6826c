package runner

import (
	"time"

	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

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
		case !mayStopTimer, wallIsSetUp && turn.Wall >= longRun: // careful steps would each repeat that set-up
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
