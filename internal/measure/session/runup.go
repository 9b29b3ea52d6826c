package session

import (
	"time"

	"puzzlebench/internal/measure/worker"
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

// runsUp reports whether a case's turns open with one. A cold cache is lost in a long turn, or in a long iteration.
func (e *estimate) runsUp() bool {
	const fewestIterations, longestTurn = 4, 16 * shortestTurn
	return e.mayRunUp && e.leadIn() == 0 && e.turn.Iterations >= fewestIterations && e.turn.Wall <= longestTurn
}
