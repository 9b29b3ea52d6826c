package runner

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

// These are the faults of a benchmark itself, which go test shares. A caution withholds a verdict, so each
// rests on what a busy machine cannot fake: a count, CPU time, or the quickest of several runs.

func (t *trial) caution(kind results.CautionKind, format string, args ...any) {
	t.cautions = append(t.cautions, results.Caution{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

func timeText(seconds float64) string { return humanize.SIWithDigits(seconds, 1, "s") }

// checkLoop notices a benchmark that takes no longer for a billion iterations than for one.
func (p *probe) checkLoop(r reading) {
	if r.count == schedule.MostIterations && r.length() < tuning.Near*max(p.first.length(), tuning.ShortestSample) {
		p.fixed = true
		p.caution(results.IgnoresN,
			"takes no longer for more iterations, so its time per call means nothing; loop with b.Loop or b.N")
	}
}

// checkCount notices a call that takes longer the more iterations there are, if a run hints at that.
// The time must rise over two steps of the count. A cache that is outgrown, or a stall, makes only one.
// It then returns the shortest of its runs that is long enough for a sample, and otherwise r.
func (p *probe) checkCount(earlier []reading, r reading) (reading, error) {
	const step, repeats = 4, 2
	hinted := slices.ContainsFunc(earlier, func(e reading) bool { return r.PerOp() > tuning.Settled*e.PerOp() })
	if !hinted || r.count < step*step || r.length() < tuning.ShortestSample/2 {
		return r, nil
	}
	short := r
	counts := []float64{math.Floor(r.count / step / step), math.Floor(r.count / step), r.count}
	seconds := []float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	for range repeats {
		for i, count := range counts {
			job := p.plain
			job.Benchtime = worker.Times(int(count))
			result, err := p.run(job, p.limits(r.Wall.Seconds()))
			if err != nil {
				return r, err
			}
			if run := p.readPlain(result.Sample, 0); run.count < short.count && run.length() >= tuning.ShortestSample {
				short = run
			}
			seconds[i] = min(seconds[i], result.PerOp()/1e9, result.CPU.Seconds()/count)
			// Work that grows with the root of the count doubles at each step.
			if i > 0 && seconds[i] <= 2/tuning.Agreement*seconds[i-1] {
				return r, nil
			}
		}
	}
	p.fixed = true
	p.caution(results.DependsOnN,
		"takes a time that depends on the iteration count (%s a call at %.0f, %s at %.0f); "+
			"--benchtime Nx sets the count",
		timeText(seconds[0]), counts[0], timeText(seconds[2]), counts[2])
	return short, nil
}

// checkBytes notices memory that is allocated once inside the timer, if go test would show a share of it.
//
// Both runs have B/op = steady + once/count.
func (p *probe) checkBytes(short, long reading) {
	once := (short.Value(worker.Bytes) - long.Value(worker.Bytes)) / (1/short.count - 1/long.count)
	steady := long.Value(worker.Bytes) - once/long.count
	share := once * long.call / tuning.LongRun
	if once > tuning.StrayBytes && share > max(tuning.NotableBytes, (tuning.Agreement-1)*steady) {
		p.fixed = true
		p.caution(results.DependsOnN,
			"allocates %s once inside its timer, so its B/op depends on the iteration count; "+
				"call b.ResetTimer after the set-up, or use b.Loop", humanize.IBytes(uint64(once)))
	}
}

// checkFirstCall notices a first call that computes far more than later ones, as a sort in place does.
// Taking pages, allocating a table or waiting are the harmless reasons for a slow start.
func (p *probe) checkFirstCall(later reading) error {
	const processes = 2
	// computing is the seconds of a first call that nothing harmless explains.
	computing := func(r driver.Report) float64 {
		if !r.Regular || float64(r.Allocations) > later.Value(worker.Allocations)+1 {
			return 0
		}
		return min(r.Timed, r.CPU).Seconds() - tuning.PageFault*float64(r.Faults)
	}
	job := p.inspection(0, 1)
	// A benchmark that is called again makes its input anew, and by then its code is warm. So far less work shows.
	// But a goroutine that it wakes is always cold.
	if !later.Report.Company && p.first.Wall.Seconds() < tuning.SlowCall {
		job.Repeats = 4
	}
	inProcess, inBenchmark, farMore := math.Inf(1), math.Inf(1), tuning.FirstCall*later.computing()
	for range processes {
		result, err := p.tryCopy(job)
		if len(result.Reports) == 0 {
			return err
		}
		inProcess = min(inProcess, computing(result.Reports[0]))
		for _, again := range result.Reports[1:] {
			inBenchmark = min(inBenchmark, computing(again))
		}
		if len(result.Reports) == 1 {
			inBenchmark = 0
		}
		if max(inProcess-tuning.ColdCode, inBenchmark-tuning.ColdData) < farMore {
			return nil
		}
	}
	p.caution(results.FirstCall,
		"takes %s in its first call and %s in later ones, so it may have changed its input; give each call a fresh one",
		timeText(max(inProcess, inBenchmark)), timeText(later.computing()))
	return nil
}
