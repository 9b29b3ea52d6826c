package schedule

// Thresholds are all that is tunable in the runner. Times are in seconds.
type Thresholds struct {
	// Turn is so short that neighbouring turns meet the same speed of a shared core. At 1 ms ratios are half as sharp.
	Turn float64
	// Pilot is long against the clock's grain and a cold start, and still costs less than a sample.
	Pilot float64
	// ShortestSample and Sample bound a sample's length. Below the first, starting processes is most of the cost.
	// Above the second, more processes are better evidence than longer ones.
	ShortestSample, Sample float64
	// LongRun is go test's own default, and meets any cost that comes twice a second.
	LongRun float64
	// SlowCall is the call from which a case stays out of rounds that do not need it.
	SlowCall float64
	// LongestCall is where a curve ends, unless the budget is generous.
	LongestCall float64
	// TinyCall is the iteration under which the line that a pause needs would add a tenth.
	TinyCall float64
	// CollectorShare is the share of its time in collections from which a case is not paused,
	// since the collector would work on through the pause.
	CollectorShare float64
	// Near is the ratio up to which two cases may prove close, given one noisy pilot of each on one layout.
	Near float64
	// Cold is how much slower turns may be than an unbroken stretch before they count as too short,
	// as when a rival pushes their data out of the cache.
	Cold float64
	// Empty is how much slower than an empty loop a case must be to show that it does something.
	Empty float64
	// Headline is how many times the cost of an ordinary case is worth spending on one that write-ups quote.
	Headline float64
	// Essential is the share of a default budget that the cases which every run keeps may take from the others.
	Essential float64
	// Overrun is the share of the budget by which a run may pass it, rather than give up a point.
	// LeastOverrun is the same in seconds, for a short budget.
	Overrun, LeastOverrun float64
}

// Tuning holds the thresholds in use.
var Tuning = Thresholds{
	Turn:           100e-6,
	Pilot:          4e-3,
	ShortestSample: 6e-3,
	Sample:         24e-3,
	LongRun:        1,
	SlowCall:       0.1,
	LongestCall:    2,
	TinyCall:       5e-9,
	CollectorShare: 0.1,
	Near:           2.5,
	Cold:           1.15,
	Empty:          1.4,
	Headline:       30,
	Essential:      1.0 / 3,
	Overrun:        0.05,
	LeastOverrun:   2,
}
