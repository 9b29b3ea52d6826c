package stats

// What the user is promised.
const (
	// Confidence is the level of every interval that is shown.
	Confidence = 0.95
	// FewestSamples is what a distribution-free 95% interval needs.
	FewestSamples = 6
	// DefaultWithin is the tolerance, as a fraction, unless the user gives one.
	DefaultWithin = 0.03
	// Quotable is the ratio on either side within which the interval of a quoted ratio should lie.
	Quotable = 1.1
	// LeastFloor is the smallest difference that is believed of a value that varies, where no control says more.
	LeastFloor = 0.01
	// FamilyAlpha is the chance of any false verdict in a table, or in a pick of the best of many.
	FamilyAlpha = 0.05
	// EnoughLayouts is how many a difference is seen in before it is settled. More are only for a narrower interval.
	EnoughLayouts = 16
	// MostRounds is where a comparison ends even if it is not settled.
	MostRounds = 96
	// MostLongRuns is where it gives up on finding a long run that agrees.
	MostLongRuns = 3
)

// thresholds are all that is tunable in a verdict. Differences are on the log scale, where 0.05 is about 5%.
type thresholds struct {
	// trim is the share of rounds that is left out at either end. It is twice what a busy machine disturbs.
	// With more, intervals of a dozen rounds miss too often.
	trim float64
	// stray is how many standard deviations from the rest a disturbed round lies. With fewer, intervals are too narrow.
	stray float64
	// alpha is the level of one paired comparison. With the early looks, it errs once in a hundred at most.
	alpha float64
	// farOut is the ratio beyond which a whole interval is no accident, though six noisy rounds seldom reach alpha.
	farOut float64

	// looks are the rounds after which a comparison may stop. Stopping whenever a 95% interval excludes 1 would call
	// equal code different one time in five.
	looks []int
	// lookAlpha and lookLevel ask far more of a look than a verdict needs (Haybittle and Peto's rule), so that
	// stopping adds little to the errors of the verdict and of the interval.
	lookAlpha, lookLevel float64
	// sharpShare and sharpEnough give the margin that a difference should reach: that share of it, or so much at most.
	sharpShare, sharpEnough float64

	// mostByLayout is the ratio that layout alone can make, so a smaller one must be seen in every layout.
	mostByLayout float64
	// leastLuck is the smallest difference that is put down to layout.
	// luckGone is the share of a difference that is as good as none.
	leastLuck, luckGone float64
	// clearOfNoise is how many standard deviations of a round it takes to be no accident.
	clearOfNoise float64

	// longSlack is the most that a machine's changes of speed excuse in a long run. More would hide the rare costs
	// that long runs are there to meet.
	longSlack float64
	// longShare is the share of a difference by which long runs may miss it, as they run another copy of the loop.
	longShare float64
	// slowerLong and quickerLong are how far outside its samples a case's long runs must lie, as nothing pairs the two.
	// A rare cost makes a long run slower, whereas one that is quicker has more often met a quicker machine.
	slowerLong, quickerLong float64

	// strayBytes is the share by which the runtime's own few bytes move a count of megabytes from build to build.
	strayBytes float64
	// farPast is how many times its limit an interval may reach before a gate cannot be said to have judged it.
	farPast float64
}

var tuning = thresholds{
	trim:         0.2,
	stray:        4,
	alpha:        0.005,
	farOut:       1.3,
	looks:        []int{6, 9, 12, 16, 24, 32, 48, 64},
	lookAlpha:    0.0005,
	lookLevel:    0.995,
	sharpShare:   0.2,
	sharpEnough:  0.05,
	mostByLayout: 2.5,
	leastLuck:    0.1,
	luckGone:     0.25,
	clearOfNoise: 3,
	longSlack:    0.04,
	longShare:    0.1,
	slowerLong:   1.1,
	quickerLong:  2,
	strayBytes:   0.0005,
	farPast:      5,
}
