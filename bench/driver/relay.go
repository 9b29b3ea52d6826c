package driver

// Relay asks for glimpses: turns of a tenth of a millisecond or so, of which only the time is taken.
//
// Asking for each would take longer than the glimpse, and would let the core fall idle. So the processes
// that are compared get one request each, and then hand a baton round among themselves.
type Relay struct {
	// Iterations is the count of one glimpse, and Laps the number of glimpses.
	Iterations, Laps int
	// Baton is the path of a file of [BatonBytes] zeros, or empty for a process that runs alone.
	Baton string
	// Place counts from 0, among so many Runners.
	Place, Runners int
}

// BatonBytes has room for a thousand runners.
const BatonBytes = 4096

// ColdLaps come first, and are not kept.
const ColdLaps = 2

// Run calls glimpse once a lap, on a core, and returns the times that it gave.
// There are none if glimpse gives up, or another runner does.
func (r Relay) Run(core int, glimpse func() (nanoseconds float64, ok bool)) []float64 {
	wait := func(int) bool { return true }
	handOn := func() {}
	if r.Baton != "" {
		shared, opened := openBaton(r.Baton)
		if !opened {
			return nil
		}
		defer shared.close()
		keepOff(core, true)
		defer keepOff(core, false)
		wait = func(lap int) bool {
			if r.Place > 0 { // the first runner starts unasked
				lap++
			}
			return shared.await(r.Place, lap)
		}
		handOn = func() { shared.handTo((r.Place + 1) % r.Runners) }
	}
	times, ok := make([]float64, ColdLaps+r.Laps), true
	for lap := range times {
		onCore(core, func() {
			if lap > 0 {
				handOn()
			}
			ok = wait(lap)
		})
		if ok {
			times[lap], ok = glimpse()
		}
		if !ok {
			return nil
		}
	}
	handOn()
	return times[ColdLaps:]
}
