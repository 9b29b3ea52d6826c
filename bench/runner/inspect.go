package runner

import (
	"cmp"
	"errors"
	"math"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// inspect runs the driver's copy of an ordinary benchmark's loop, whose pace the referee has given.
func (p *probe) inspect(referee reading) error {
	p.whole = results.NoOrdinaryLoop
	count := int(math.Ceil(min(tuning.ShortestSample/referee.call, referee.count)))
	result, err := p.tryCopy(p.inspection(warmupsOf(count), count))
	if !result.Report.Regular {
		return err
	}
	p.whole = ""
	if setUp := p.first.Wall.Seconds() - referee.call; setUp >= tuning.SlowCall {
		p.pilot.SkipsRamp, p.pilot.Start = true, min(p.pilot.Start, 2*setUp) // one iteration is tried first
	}
	copied := readDriven(result.Sample)
	if math.Floor(copied.Value(worker.Allocations)) > tuning.Allocations*referee.Value(worker.Allocations) {
		p.whole = results.OtherAllocations // and nothing that the copy shows of its heap is true of the benchmark
	} else {
		p.takeInspection(copied)
	}
	if referee.HasOwnUnits() { // it may work them out from the clock, which runs on during a pause
		p.whole = results.OwnMetrics
	}
	if p.first.timed < tuning.FirstCall*referee.timed {
		return nil
	}
	return p.checkFirstCall(copied)
}

// tryCopy runs the copy of a loop. Its failure is not the benchmark's, and only makes the result empty.
func (p *probe) tryCopy(job worker.Job) (worker.Result, error) {
	expected := setUps*p.first.Wall.Seconds() + float64(job.Request.Total())*p.pilot.Call
	limits := p.limits(expected)
	limits.Deadline = patienceFor(expected)
	result, err := p.run(job, limits)
	if _, failed := errors.AsType[*stopped](err); failed {
		return worker.Result{}, nil
	}
	return result, err
}

// takeInspection notes what would go on during a pause, and gives a loop the heap and the length that it needs.
func (p *probe) takeInspection(r reading) {
	report, bytes := r.Report, r.Value(worker.Bytes)
	p.pilot.Empty, p.isSerial = report.Empty/1e9, !report.Company
	if bytes > 0 && report.Runway > 0 {
		cycle := float64(report.Runway) / bytes // the calls from one collection to the next
		share := report.Collection.Seconds() / (cycle * r.computing())
		if share > tuning.CollectorShare {
			p.whole = results.Collects
		}
		p.collects = share > tuning.CollectorShare/2 || bytes/r.call > tuning.QuickGarbage
		if bytes/r.call > tuning.QuickGarbage && p.sample == nil {
			// One call's memory is not yet swept when the next takes its own.
			p.pilot.Heap, p.pilot.Overshoot = report.Runway, int(min(2*bytes, float64(report.Runway)))
		}
		p.fillsHeap = isFewCalls(cycle)
		p.toCollect = int(min(r.callsToCollect(cycle, share), tuning.LongRun/2/r.withoutFaults()))
		p.least = max(p.least, p.toCollect)
	}
	if report.Company {
		p.whole = results.HasGoroutines
	}
}

// withoutFaults is the least that a call may take, if this run had to take all of its peak from the system.
// A count that went by one such reading would change from run to run, and the case's median with it.
func (r reading) withoutFaults() float64 {
	const page = 4096
	return max(r.call-float64(r.Report.Peak)/page*tuning.PageFault, r.call/tuning.Growth)
}

func isFewCalls(cycle float64) bool { return math.Round(cycle) <= tuning.Growth+1 }

// callsToCollect is the calls in which the median sample holds its share of the collections, given the calls
// from one to the next and their share of the time.
func (r reading) callsToCollect(cycle, share float64) float64 {
	// A collection that falls inside a call also scans that call's stack and data, which the share leaves out.
	held := float64(cmp.Or(uint64(r.Report.Peak), r.Resident))
	mayBeDear := held == 0 || share+held/tuning.Scan/(cycle*r.computing()) > tuning.CollectorShare
	switch calls := math.Round(cycle); {
	// Some calls that outgrow the heap find its pages handed back to the system, and take up to three times as long.
	// The median of single calls would be either extreme, where go test gives their mean.
	case r.Report.Loop == driver.Tasked && cycle <= 1:
		return tuning.FewestLargeCalls
	case calls > 1 && isFewCalls(cycle) && mayBeDear:
		return 2 * cycle
	case share > tuning.CollectorShare/2:
		return cycle
	default:
		return 0
	}
}
