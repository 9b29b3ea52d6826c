package runner

import (
	"cmp"
	"context"
	"slices"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

var tuning = &schedule.Tuning

// trial is what the pilot learned of a case.
type trial struct {
	results.Case
	pilot results.Pilot
	// least is the fewest iterations that give a true figure. If fixed is set, the figure holds only for that very count.
	least int
	fixed bool
	// toCollect is the fewest that hold their share of the collections.
	toCollect int
	// whole is why it cannot pause, whatever its rivals are. It is empty if the referee is to decide.
	whole results.Why
	// collects is set if it keeps the collector busy, and isSerial if it was seen to start no goroutines.
	collects, isSerial bool
	// fillsHeap is set if a few of its calls lead from one collection to the next.
	fillsHeap bool
	facts     map[string]float64
	cautions  []results.Caution
	// sample is set if a run of it took so long that it is a sample as it stands.
	sample *worker.Sample
}

// stopped is the error of a case that gave no sample.
type stopped struct{ worker.Result }

func (s *stopped) Error() string { return s.Outcome.Reason }

// reading is one run of the pilot.
type reading struct {
	worker.Sample
	count float64
	// timed is the seconds that the benchmark's timer read for an iteration, and call those that the clock did.
	timed, call float64
}

func (r reading) length() float64 { return r.count * r.call }

// computing is the seconds of a driven iteration without those that it waited, as far as the system tells.
func (r reading) computing() float64 {
	return min(r.timed, cmp.Or(r.Report.CPU.Seconds()/r.count, r.timed))
}

// probe runs a case alone a few times, to learn its pace and what may be done with it.
type probe struct {
	*trial
	ctx     context.Context
	machine machine
	// driven runs the case in the binary that has the driver, and plain in the unchanged one.
	driven, plain worker.Job
	limits        func(expected float64) worker.Limits
	first         reading
}

func (p *probe) isTask() bool { return p.Problem != "" }

func (p *probe) run(job worker.Job, limits worker.Limits) (worker.Result, error) {
	taken, err := p.machine.run(p.ctx, []worker.Job{job}, limits)
	if err != nil {
		return worker.Result{}, err
	}
	if taken[0].Outcome.Kind != "" {
		return taken[0], &stopped{taken[0]}
	}
	return taken[0], nil
}

// start makes the first call. The process of a task goes on from there by itself.
func (p *probe) start(limits worker.Limits) (worker.Result, error) {
	job := p.plain
	if p.isTask() {
		job = p.inspection(0, 1)
		job.Request.Steady = duration(tuning.ShortestSample)
	}
	job.Benchtime = worker.Times(1)
	return p.run(job, limits)
}

// learn fills in the trial, from what its start gave.
func (p *probe) learn(started worker.Result) error {
	p.facts = map[string]float64{}
	if p.isTask() {
		p.learnTask(started)
		return nil
	}
	p.first = p.readPlain(started.Sample, 0)
	p.facts[results.FirstCallFact] = p.first.timed
	p.keepIfLong(p.first)
	return p.learnBenchmark()
}

func (p *probe) keepIfLong(r reading) {
	if r.length() >= tuning.LongRun {
		p.sample = &r.Sample
	}
}

// setPace takes a run whose process has made so many calls before it. What those took more is part of its start.
func (p *probe) setPace(r reading, earlier int) {
	start := max(r.Wall.Seconds()-r.call*(r.count+float64(earlier)), 0)
	p.pilot = results.Pilot{Call: r.call, Timed: r.timed, Start: start, Resident: r.Resident, Inputs: r.Report.Inputs}
}

// learnTask needs no referee: the loop of a problem is the driver's own, whichever way it runs.
func (p *probe) learnTask(started worker.Result) {
	last := readDriven(started.Sample)
	earlier := -last.Report.Iterations
	for _, run := range started.Reports {
		earlier += run.Iterations
	}
	if last.Report.Inputs == 1 {
		p.facts[results.FirstCallFact] = started.Reports[0].Timed.Seconds()
	}
	p.keepIfLong(last)
	p.setPace(last, earlier)
	p.least, p.facts[results.PeakUnit] = max(last.Report.Inputs, 1), float64(last.Report.Peak)
	p.takeInspection(last)
}

func (p *probe) learnBenchmark() error {
	if p.first.Resident > 0 {
		p.facts[results.ResidentUnit] = float64(p.first.Resident)
	}
	shortest, last, err := p.climb()
	if err != nil {
		return err
	}
	// A busy machine can make a run slow, but not quick. Only the longer shows work with the timer stopped.
	if shortest.timed < last.timed && last.call == last.timed && !p.fixed {
		last = shortest
	}
	p.setPace(last, 0)
	p.least = int(shortest.count)
	if p.fixed {
		p.least = int(last.count)
	}
	switch {
	case p.fixed:
		p.whole = results.FixedCount
	case p.sample != nil:
		p.whole = results.LongCalls
	default:
		return p.inspect(last)
	}
	return nil
}

// climb runs the unchanged binary for longer and longer, until a run agrees with one that was several times shorter.
// What is paid once, such as set-up in the timer or starting workers, is then a small part of even the shorter.
// It never goes past go test's own second.
func (p *probe) climb() (shortest, last reading, err error) {
	runs := []reading{p.first}
	for last = p.first; last.length() < tuning.LongRun &&
		last.count < schedule.MostIterations; runs = append(runs, last) {
		if last, err = p.runFor(p.nextDuration(last)); err != nil {
			return last, last, err
		}
		if p.checkLoop(last); p.fixed {
			return p.first, p.first, nil
		}
		if last, err = p.checkCount(runs, last); err != nil || p.fixed {
			return last, last, err
		}
		if i := slices.IndexFunc(runs, last.confirms); i >= 0 {
			p.checkBytes(runs[i], last)
			return runs[i], last, nil
		}
	}
	return last, last, nil
}

// nextDuration is the -benchtime to follow a run.
func (p *probe) nextDuration(last reading) float64 {
	const mostGrowth = 100 // as package testing has it
	timed := last.count * last.timed
	// Aim at the shortest sample. That is by the clock, since the timer may be stopped for most of a call.
	growth := tuning.ShortestSample / last.length()
	// Climb by steps, in case it is stopped for more than has shown so far. But each step repeats the set-up.
	if p.first.Wall.Seconds() < tuning.SlowCall {
		growth = min(growth, mostGrowth)
	}
	// Be long enough to check the last run.
	growth = max(growth, tuning.Growth)
	// Be no longer than a long run.
	return timed * min(growth, tuning.LongRun/last.length())
}

// confirms reports whether a run bears out a shorter one.
func (r reading) confirms(shorter reading) bool {
	// A run that a stall has cut short has few iterations, and says nothing.
	isEnough := shorter.length() >= tuning.ShortestSample/2 && r.count >= 2*shorter.count
	// If the longer is quicker, the shorter still showed a cost that is paid once.
	noQuicker := shorter.PerOp() < tuning.Settled*r.PerOp()
	// If it is far slower, it counts only if that came from waiting for a busy machine.
	noSlower := min(r.PerOp(), float64(r.CPU)/r.count) < tuning.Near*shorter.PerOp()
	allocatesAlike := shorter.Value(worker.Allocations) <= r.Value(worker.Allocations)*tuning.Allocations
	return isEnough && noQuicker && noSlower && allocatesAlike
}

func (p *probe) runFor(seconds float64) (reading, error) {
	job := p.plain
	job.Benchtime = benchtime(seconds)
	result, err := p.run(job, p.limits(seconds+setUps*p.first.Wall.Seconds()))
	return p.readPlain(result.Sample, seconds), err
}

// setUps is about how often package testing repeats a benchmark's set-up, on its way from 1 iteration to millions.
const setUps = 6

// readPlain works out the pace of a run that was asked to last so many seconds.
func (p *probe) readPlain(s worker.Sample, asked float64) reading {
	count, wall := float64(s.Iterations), s.Wall.Seconds()
	// A benchmark's own ns/op may be anything. Its timer read no more than the clock, and no less than was asked.
	timed := min(count*s.PerOp()/1e9, wall)
	if count < schedule.MostIterations {
		timed = max(timed, asked)
	}
	r := reading{Sample: s, count: count, timed: timed / count, call: timed / count}
	// What set-up and the ramp do not explain is work in each iteration, with the timer stopped.
	if rest := wall - setUps*p.first.Wall.Seconds(); asked > 0 && rest > setUps*timed {
		r.call = rest / count
	}
	return r
}

func readDriven(s worker.Sample) reading {
	count := float64(s.Report.Iterations)
	return reading{s, count, s.Report.Timed.Seconds() / count, s.Report.Wall.Seconds() / count}
}

func warmupsOf(count int) int { return max(int(tuning.Warmup*float64(count)), 1) }

// inspection has the driver run the loop alone, and look at the process meanwhile.
func (p *probe) inspection(warmups, count int) worker.Job {
	job := p.driven
	job.Request = driver.Request{Way: driver.Whole, Warmup: warmups, Count: count, Laps: 1, Turns: 1, Inspect: true}
	return job
}
