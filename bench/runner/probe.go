package runner

import (
	"context"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

var tuning = &schedule.Tuning

// trial is what the pilot learned of a case. Its step has the fewest iterations and warm-ups that give a true figure.
type trial struct {
	results.Case
	step results.Step
	// timed is the seconds that the timer reads for a call.
	timed    float64
	facts    map[string]float64
	cautions []results.Caution
	// sample is set if its first call took so long that it is a sample as it stands.
	sample *worker.Sample
}

// stopped is the error of a case that gave no sample.
type stopped struct{ worker.Result }

func (s *stopped) Error() string { return s.Outcome.Reason }

// reading is one run of the pilot. Its times are in seconds.
type reading struct {
	worker.Sample
	warmup, count float64
	// timed is what the timer read for an iteration, and call what the clock did.
	timed, call float64
}

func (r reading) busy() float64 { return r.count * r.call }

// probe runs a case alone a few times, with a rising count, to learn its pace and which way suits it.
type probe struct {
	*trial
	ctx     context.Context
	machine machine
	job     worker.Job
	limits  worker.Limits
	first   reading
	err     error // once set, nothing more is run
}

// Try returns how to sample one case. The error quotes a case that gives no sample.
func Try(ctx context.Context, job worker.Job, limits worker.Limits) (results.Step, error) {
	p := &probe{trial: &trial{}, ctx: ctx, machine: realMachine{}, job: job, limits: limits}
	p.start()
	p.learn()
	return p.step, p.err
}

func (p *probe) run(way driver.Way, warmup, count float64) reading {
	job := p.job
	job.Request = driver.Request{Way: way, Warmup: int(warmup), Count: int(count), Laps: 1, Turns: 1, Inspect: true}
	job.Tasked = p.first.Report.Loop == driver.Tasked
	var taken []worker.Result
	if p.err == nil {
		taken, p.err = p.machine.run(p.ctx, []worker.Job{job}, p.limits)
	}
	if p.err == nil && taken[0].Outcome.Kind != "" {
		p.err = &stopped{taken[0]}
	}
	if p.err != nil {
		return reading{count: count, timed: tuning.LongRun, call: tuning.LongRun}
	}
	s := taken[0].Sample
	if report := s.Report; report.Regular {
		n := float64(report.Iterations)
		return reading{s, warmup, n, max(report.Timed, 1).Seconds() / n, max(report.Wall, 1).Seconds() / n}
	}
	// A benchmark's own ns/op may be anything, and its timer may be stopped. The clock tells, once it
	// is clear of the set-up, which package testing does twice.
	const setUps = 2.5
	timed := min(s.PerOp()/1e9, s.Wall.Seconds()/count)
	return reading{s, 0, count, timed, max(timed, (s.Wall.Seconds()-setUps*p.first.Wall.Seconds())/count)}
}

// start makes the first call.
func (p *probe) start() { p.first = p.run(driver.Whole, 0, 1) }

// learn goes on from the first call, and fills in the trial.
func (p *probe) learn() {
	p.facts = map[string]float64{}
	last, way := p.first, driver.Whole
	if !p.isOrdinary(last) {
		way = driver.Plain
	}
	// A call that takes so long is its own long run. So is a pass over a pool, which has no one first call.
	enough := last.busy() >= tuning.LongRun || last.Report.Inputs > 1 && last.busy() >= tuning.Pilot
	if last.busy() >= tuning.LongRun {
		p.sample = &last.Sample
	}
	if !enough && way == driver.Whole {
		var ordinary bool
		if last, ordinary = p.climb(); !ordinary {
			way = driver.Plain
		}
	}
	if !enough && way == driver.Plain {
		last = p.climbPlainly()
	}
	p.step.CallSeconds, p.step.Resident, p.step.Inputs = last.call, last.Resident, last.Report.Inputs
	p.step.StartSeconds = max(last.Process.Seconds()-last.call*(last.count+last.warmup), 0)
	p.step.Way, p.step.Iterations = string(driver.Plain), max(p.step.Iterations, p.step.Inputs, 1)
	if way != driver.Plain {
		p.chooseWay(last)
	}
	p.timed = last.timed
	p.noteFacts(last)
}

func warmupOf(count float64) float64 { return math.Floor(count/4) + 1 }

// isOrdinary reports whether the driver's timing of the loop is the whole of what package testing would time.
func (p *probe) isOrdinary(r reading) bool {
	const notable = 0.05
	report := r.Report
	afterGrows := float64(report.After) > 2*float64(p.first.Report.After)+notable*float64(report.Wall) &&
		r.busy() >= tuning.Pilot/2
	return report.Regular && (report.Loop == driver.Tasked || !r.HasOwnMetrics() && !afterGrows)
}

// nextCount aims at the pilot's length. It climbs by steps in case a call's cost grows with the count,
// unless each step would repeat a slow set-up.
func (p *probe) nextCount(r reading, leastGrowth float64) float64 {
	growth := max(tuning.Pilot/r.busy(), leastGrowth)
	if p.first.Report.Loop != driver.Tasked && p.first.Process.Seconds() < tuning.SlowCall {
		growth = min(growth, 1000)
	}
	return min(math.Ceil(r.count*growth), schedule.MostIterations)
}

// climb raises the count of an ordinary loop. The driver leaves out set-up and first calls, so one long step is enough.
func (p *probe) climb() (_ reading, ordinary bool) {
	const farSlower, step, shortestToJudge = 3, 4, 0.2e-3 // one interrupt can triple a shorter run
	run := func(count float64) reading { return p.run(driver.Whole, warmupOf(count), count) }
	for before := p.first; ; {
		r := run(p.nextCount(before, 1))
		if !p.isOrdinary(r) {
			return r, false
		}
		if r.timed > farSlower*before.timed && r.count > step && r.busy() > shortestToJudge &&
			r.Report.Loop != driver.Tasked {
			// A busy machine can hold one run up, so the longer is taken again.
			if short, again := run(math.Ceil(r.count/step)), run(r.count); again.timed > 2*short.timed {
				p.dependsOnCount(short, again)
			} else {
				r = again
			}
		}
		if r.busy() >= tuning.Pilot/2 || r.count == schedule.MostIterations || p.step.Fixed {
			p.checkBytes(r)
			return r, true
		}
		before = r
	}
}

// climbPlainly raises the count of any other benchmark until it agrees with a count several times smaller.
// What is paid once, such as set-up in the timer or starting workers, is then a small part of a run.
func (p *probe) climbPlainly() reading {
	const step, agreement, tenthOfACycle = 4, 1.25, 0.02e-9
	before := p.first
	count := max(min(tuning.Pilot/before.Wall.Seconds(), 100), step)
	for rises := 0; ; {
		r := p.run(driver.Plain, 0, math.Ceil(count))
		gain := before.PerOp() / r.PerOp()
		if gain < 1.0/2 {
			rises++
		}
		switch {
		case r.count == schedule.MostIterations && r.timed < tenthOfACycle:
			p.caution(results.IgnoresN,
				"takes no longer for more iterations, so its time per call means nothing; loop with b.Loop or b.N")
			p.step.Fixed, p.step.Iterations = true, 1
			return p.first
		case rises == 2:
			p.dependsOnCount(before, r)
			return r
		case r.busy() >= tuning.LongRun, r.count == schedule.MostIterations,
			r.busy() >= tuning.Pilot && gain < agreement && gain >= 1.0/2:
			// Only go test's own ramp gives RunParallel its batches. It goes by the timer, which must then be running.
			p.step.Iterations, p.step.Ramp = int(r.count), r.timed > r.call/2 && r.count > step
			return r
		}
		// The clock has room for work with the timer stopped that it has not yet shown.
		before, count = r, min(p.nextCount(r, step), r.count*max(tuning.SlowCall/r.Wall.Seconds(), step))
	}
}

func (p *probe) caution(kind results.CautionKind, format string, args ...any) {
	p.cautions = append(p.cautions, results.Caution{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

func timeText(seconds float64) string { return humanize.SIWithDigits(seconds, 1, "s") }

func (p *probe) dependsOnCount(short, long reading) {
	p.step.Fixed, p.step.Iterations = true, int(long.count)
	p.caution(
		results.DependsOnN,
		"takes a time that depends on the iteration count (%s a call at %.0f, %s at %.0f); --benchtime Nx sets the count",
		timeText(short.timed),
		short.count,
		timeText(long.timed),
		long.count,
	)
}

// checkBytes notices memory that is allocated once inside the timer, if go test would show a share of it.
func (p *probe) checkBytes(r reading) {
	const notable, notableShare, byTheRuntime = 8, 0.1, 32 << 10
	steady := r.Value(worker.Bytes)
	once := p.first.Value(worker.Bytes) - steady
	share := once * r.call / tuning.LongRun
	if once > byTheRuntime && share > max(notable, notableShare*steady) && r.Report.Loop != driver.Tasked {
		p.caution(results.DependsOnN,
			"allocates %s once inside its timer, so under go test its B/op depends on the iteration count; "+
				"that is left out here", humanize.IBytes(uint64(once)))
	}
}

// chooseWay pauses a loop unless that would falsify it, and gives it the heap and the length that it needs.
func (p *probe) chooseWay(r reading) {
	const leastBusy, mostBusy, quickGarbage = 0.6, 1.4, 20e6 // bytes a second
	report, way := r.Report, driver.Paused
	// While it is paused the clock runs on, and so do its other goroutines.
	if busy := float64(report.CPU) / float64(report.Wall); report.Company || busy < leastBusy || busy > mostBusy {
		way = driver.Whole
	}
	if bytes := r.Value(worker.Bytes); bytes > 0 {
		cycle := float64(report.Runway) / bytes // iterations between two collections
		share := report.Collection.Seconds() / (cycle * r.call)
		if share > tuning.CollectorShare {
			way = driver.Whole
		}
		if bytes/r.call > quickGarbage && p.sample == nil {
			// One call's memory is not yet swept when the next takes its own.
			p.step.Heap, p.step.Overshoot = report.Runway, min(int(2*bytes), report.Runway)
		}
		if !p.step.Fixed {
			p.step.Iterations = max(p.step.Iterations, int(min(callsToCollect(cycle, share), tuning.LongRun/2/r.call)))
		}
	}
	firstIsDear := p.first.timed-r.timed > max(r.timed/4, tuning.Sample/50)
	if r.call < tuning.TinyCall && report.Loop != driver.Tasked {
		way, p.step.Warmups = driver.Bare, 0
		firstIsDear = firstIsDear && report.Loop == driver.Looping // package testing makes that of a b.N loop apart
	}
	if firstIsDear {
		p.step.Warmups = max(p.step.Warmups, 1)
	}
	p.step.Way, p.step.EmptySeconds = string(way), report.Empty/1e9
}

func (p *probe) noteFacts(last reading) {
	first := p.first.Report
	if first.Loop == driver.Tasked {
		p.facts[results.PeakUnit] = float64(first.Peak)
	} else if p.first.Resident > 0 {
		p.facts[results.ResidentUnit] = float64(p.first.Resident)
	}
	if first.Inputs <= 1 {
		p.facts[results.FirstCallFact] = p.first.timed
	}
	if p.changesItsInput(p.first, last) && p.changesItsInput(p.run(driver.Whole, 0, 1), last) {
		p.caution(
			results.FirstCall,
			"takes %s in its first call and %s in later ones, so it may have changed its input; give each call a fresh one",
			timeText(p.first.timed),
			timeText(last.timed),
		)
	}
}

// changesItsInput reports whether a first call did far more computing than later ones, as a sort in place does.
// Taking pages, allocating a table or waiting are the harmless reasons for a slow start.
func (p *probe) changesItsInput(first, later reading) bool {
	const farSlower, coldStart, perFault = 10, 50e-6, 10e-6
	r := first.Report
	work := min(first.timed, r.CPU.Seconds()) - coldStart - perFault*float64(r.Faults)
	allocatesMore := float64(r.Allocations) > float64(later.Report.Allocations)/later.count+1
	return r.Regular && later.Report.Regular && r.Loop != driver.Tasked && !allocatesMore &&
		work > farSlower*later.timed
}

// callsToCollect is the calls in which the median sample holds its share of the collections, given the calls
// from one to the next and their share of the time.
func callsToCollect(cycle, share float64) float64 {
	const everyCall, fewCalls = 1.5, 4
	switch {
	// Such a collection falls inside a call, where it also scans that call's stack and data. The share leaves those out.
	case cycle > everyCall && cycle <= fewCalls:
		return 2 * cycle
	case share > tuning.CollectorShare/2:
		return cycle
	default:
		return 0
	}
}
