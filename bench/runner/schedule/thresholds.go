package schedule

// Thresholds are all that is tunable in the runner and its schedule. Times are in seconds.
type Thresholds struct {
	// Lengths of runs.

	// Turn is so short that neighbouring turns meet the same speed of a shared core. At 1 ms ratios are half as sharp.
	Turn float64
	// ShortestSample and Sample bound a sample's length. Below the first, starting processes is most of the cost.
	// Above the second, more processes are better evidence than longer ones, until a case has AmpleRounds.
	ShortestSample, Sample float64
	AmpleRounds            int
	// Warmup is the share of a sample that the driver runs first, and Jitter that by which lengths vary.
	Warmup, Jitter float64
	// WarmCalls is how many it takes until a table of megabytes has settled in the cache.
	// The second call can take three times as long as later ones.
	WarmCalls float64
	// ShareOfStart is the least that a sample lasts of its set-up, which is paid for every one.
	ShareOfStart float64
	// LongRun is go test's own default, and meets any cost that comes twice a second.
	LongRun float64
	// SlowCall is the call from which a case stays out of rounds that do not need it.
	SlowCall float64
	// MostOnEachSide is how many pieces of a quick sample go before a slow rival, and after it. More meet the same speed.
	MostOnEachSide int
	// LongestCall is where a curve ends, unless the budget is generous.
	LongestCall float64
	// Growth is how much longer a run is than the one that it checks or replaces.
	Growth float64

	// Agreement between two readings.

	// Agreement is the ratio within which a paused sample must lie of the referee's run after it.
	// It takes FewestReferees such pairs to keep a pause, and most of MostReferees that miss alike to give it up.
	Agreement                    float64
	FewestReferees, MostReferees int
	// Allocations is the ratio within which two counts are equal, since growing maps and pools make large ones vary.
	Allocations float64
	// Settled is how much slower a run may read than a longer one, before a cost that is paid once is suspected.
	Settled float64
	// Near is more than noise and layout together move one reading. Cases nearer than that may prove close.
	Near float64

	// The collector.

	// CollectorShare is the share of its time in collections from which a case is bound by the collector.
	CollectorShare float64
	// Scan is the bytes a second at which a collection goes through a deep stack, or a heap full of pointers.
	Scan float64
	// FewestLargeCalls are in a sample, if each allocates more than fits between two collections.
	FewestLargeCalls float64
	// QuickGarbage is the bytes a second from which a sample meets the heap's growth, and maybe a collection.
	QuickGarbage float64
	// YoungHeap is how many times longer its whole runs are. The unchanged binary takes its first pages from the system
	// inside the timer, so 12 ms of such a loop read up to 1.3 times a long run, and 48 ms under 1.1 times.
	YoungHeap float64

	// Cautions.

	// Empty is how much slower than an empty loop a case must be to show that it does something. Work of two cycles
	// passes it, and an empty loop on a busy core does not.
	Empty float64
	// FirstCall is how many times the later ones a first call may take, beyond its allowance. That is ColdCode in a
	// new process, ColdData where the code has run before, and PageFault for each page that it takes from the system.
	FirstCall, ColdCode, ColdData, PageFault float64
	// StrayBytes is what the runtime itself may allocate once in a run. NotableBytes is the least B/op worth a caution.
	StrayBytes, NotableBytes float64

	// The budget.

	// Overrun is the share of the budget by which a run may pass it, rather than give up a point.
	// LeastOverrun is the same in seconds, for a short budget.
	Overrun, LeastOverrun float64
	// ReportPerCase is kept for the report, up to MostForReport of the budget.
	ReportPerCase, MostForReport float64
	// ForSiblings is the share of the budget for running cases after one another, as go test does.
	ForSiblings float64
	// ForLeaders is the share in which the long runs of benchmarks that lead go before sharpening.
	ForLeaders float64
	// However long whole curves take, quoted ratios get up to ForRatios of a default budget.
	ForRatios float64
	// MostRoundsToQuote is where such a ratio is given up. By then the layouts' own differences are what keeps it wide.
	MostRoundsToQuote int
	// Margin allows for the controls, and a slower machine, where the cost of samples is foretold.
	Margin float64
	// Patience is how many times its expected length a process is waited for, and LeastPatience the seconds added.
	// ShortestDeadline is the least for one of which nothing is known.
	Patience, LeastPatience, ShortestDeadline float64
	// MostDoubt caps the weight of a wide interval, or one hopeless pair would take the whole budget.
	// A pair at the limit of a gate has AtTheGate instead.
	MostDoubt, AtTheGate float64
}

// Tuning holds the thresholds in use.
var Tuning = Thresholds{
	Turn:           100e-6,
	ShortestSample: 6e-3,
	Sample:         12e-3,
	AmpleRounds:    20,
	Warmup:         1.0 / 6,
	Jitter:         0.3,
	WarmCalls:      8,
	ShareOfStart:   0.25,
	LongRun:        1,
	SlowCall:       0.1,
	MostOnEachSide: 3,
	LongestCall:    2,
	Growth:         3,

	Agreement:      1.15,
	FewestReferees: 2,
	MostReferees:   5,
	Allocations:    1.02,
	Settled:        1.25,
	Near:           2.5,

	CollectorShare:   0.1,
	Scan:             1e9,
	FewestLargeCalls: 6,
	QuickGarbage:     20e6,
	YoungHeap:        4,

	Empty:        1.8,
	FirstCall:    10,
	ColdCode:     50e-6,
	ColdData:     2e-6,
	PageFault:    10e-6,
	StrayBytes:   32 << 10,
	NotableBytes: 8,

	Overrun:           0.05,
	LeastOverrun:      2,
	ReportPerCase:     0.012,
	MostForReport:     0.2,
	ForSiblings:       0.03,
	ForLeaders:        0.1,
	ForRatios:         3,
	MostRoundsToQuote: 192,
	Margin:            1.3,
	Patience:          5,
	LeastPatience:     3,
	ShortestDeadline:  10,
	MostDoubt:         4,
	AtTheGate:         1000,
}

// MostIterations is package testing's own limit.
const MostIterations = 1e9
