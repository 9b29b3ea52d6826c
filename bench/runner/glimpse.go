package runner

import (
	"slices"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

// A glimpse is a turn so short that its neighbours meet the same speed of the machine. It is too short to give
// what a long run would, since it seldom meets a collection, so it serves only to rank cases that are close.
const (
	shortestGlimpse = 60 * time.Microsecond
	// longestGlimpse is on the clock, set-up included.
	longestGlimpse = 2 * time.Millisecond
	// handOver is about what it takes to pass from one process to the next.
	handOver = 20 * time.Microsecond

	fewestGlimpses, mostGlimpses = 6, 64
	turnsBesideGlimpses          = 4
)

// glimpse is the count of one, and its time on the clock.
type glimpse struct {
	iterations int
	wall       time.Duration
}

// findGlimpse returns the shortest sound glimpse of a case. It is zero if there is none.
func (l *ladder) findGlimpse(turn worker.Sample) glimpse {
	if l.core == 0 || l.driver == worker.NoDriver || len(l.cautions) > 0 || l.timed > 0 || l.untimed {
		return glimpse{}
	}
	iteration := float64(max(l.timedPart(turn), 1)) / float64(turn.Iterations)
	for count := powerOfTwo(float64(shortestGlimpse) / iteration); count <= turn.Iterations; count *= 2 {
		short := glimpse{count, time.Duration(iteration * float64(count))}
		if short.wall > longestGlimpse {
			break
		}
		if l.driver == worker.Continuous { // it has no set-up for a short turn to pay for
			return short
		}
		agreed := false
		short.wall, agreed = l.tryGlimpse(turn, count)
		if short.wall > longestGlimpse {
			break
		}
		if agreed {
			return short
		}
	}
	return glimpse{}
}

// tryGlimpse returns how long a glimpse takes, and whether it agrees with one four times as long.
// It gives up on one that takes far too long.
func (l *ladder) tryGlimpse(turn worker.Sample, count int) (wall time.Duration, agreed bool) {
	const tries, laps, step, slack = 3, 2, 4, 1.15
	quickest := func(iterations int) (float64, time.Duration) {
		relay := driver.Relay{Iterations: iterations, Laps: laps}
		sample := l.take(worker.Turn{Iterations: turn.Iterations, Relay: relay})
		if len(sample.Glimpses) == 0 {
			return 0, time.Hour
		}
		return slices.Min(sample.Glimpses), sample.Wall / time.Duration(laps+driver.ColdLaps)
	}
	wall = time.Hour
	for try := range tries {
		short, took := quickest(count)
		wall = min(wall, took)
		if wall > 2*longestGlimpse && (try > 0 || short == 0 || wall > schedule.SlowTurn/16) {
			return wall, false
		}
		long, _ := quickest(step * count)
		if short < slack*long && wall <= longestGlimpse {
			return wall, true
		}
	}
	return wall, false
}

// glimpsesIn is how many glimpses of a length go into so much time, or 0 if they would be too few.
// One that is shorter than a turn is always worth taking, since it costs less than the turn that it replaces.
func glimpsesIn(round, glimpse time.Duration) int {
	laps := int(round / (glimpse + handOver))
	if laps < fewestGlimpses && glimpse > shortestTurn {
		return 0
	}
	return min(max(laps, fewestGlimpses), mostGlimpses)
}

// planGlimpses gives the same glimpses to cases that may prove close, and returns how many each takes in a round.
// A case with no such partner takes none.
func (p *pilot) planGlimpses(group []*estimate, control *estimate, round time.Duration) map[*estimate]int {
	numbers := map[*estimate]int{}
	able := slices.DeleteFunc(slices.Clone(group), func(e *estimate) bool {
		return e.glimpse.iterations == 0 || len(e.cautions) > 0 || e.timed > 0 ||
			e.driver == worker.Continuous && e.leadIn() > 0
	})
	for _, near := range p.alikeInSpeed(able) {
		if len(near) == 1 && near[0] != control && p.options.Layouts <= 1 {
			continue
		}
		common := pacesetter(near, func(e *estimate) int { return e.glimpse.iterations }).glimpse
		for _, e := range near {
			e.glimpse = common
			e.glimpse.iterations = min(common.iterations, e.turn.Iterations)
			numbers[e] = glimpsesIn(round, common.wall)
		}
	}
	return numbers
}

// addGlimpses gives a step so many glimpses.
func (p *pilot) addGlimpses(step *results.Step, e *estimate, laps int) {
	if laps == 0 {
		return
	}
	step.Glimpses, step.Glimpse = laps, e.glimpse.iterations
	step.Warmups = min(step.Warmups, 1) // they warm it further
	laps += driver.ColdLaps
	step.Seconds += microseconds(time.Duration(laps) * (e.glimpse.wall + handOver))
	// A turn reuses the pages of the one before it, but glimpses have no collection between them.
	if e.driver == worker.Repeating {
		step.Touch = int(min(e.turn.Value(worker.Bytes)*float64(laps*step.Glimpse), smallestHeap))
	}
}
