package runner

import (
	"time"

	"puzzlebench/bench/runner/worker"
)

// allowsRunUp reports whether a case can take the [driver.RunUp], which is a series of glimpses.
func (l *ladder) allowsRunUp(turn worker.Sample, short glimpse) bool {
	if l.driver == worker.Continuous {
		return true
	}
	// Garbage would move the turn's collections, and a set-up in the function has just written its data anyway.
	timed := l.timedPart(turn) * time.Duration(short.iterations) / time.Duration(turn.Iterations)
	setUp := short.wall - timed
	return short.iterations > 0 && turn.Value(worker.Bytes) == 0 && setUp < timed+2*shortestGlimpse
}

// runsUp reports whether a case's turns open with one. A cold start is lost in a long turn.
func (e *estimate) runsUp() bool {
	const fewestIterations, longestTurn, longestOfFew = 4, 16 * shortestTurn, 4 * shortestTurn
	switch {
	case !e.mayRunUp || e.leadIn() > 0:
		return false
	case e.turn.Iterations >= fewestIterations:
		return e.turn.Wall <= longestTurn
	default:
		// A run-up costs several such turns. A package's case does without, since [ladder.agree] has
		// lengthened its turn if a cold start showed.
		return e.driver == worker.Continuous && e.turn.Wall <= longestOfFew
	}
}

// runUpCost is the least that a run-up takes: two goes of one iteration.
func (e *estimate) runUpCost() time.Duration {
	if !e.runsUp() {
		return 0
	}
	return 2 * e.iteration
}
