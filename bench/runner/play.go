package runner

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// play runs one round, and returns the results in the order of its parts.
func (s *session) play(ctx context.Context, round schedule.Round) ([]worker.Result, error) {
	if err := s.link(ctx, round); err != nil {
		return nil, err
	}
	if round.Purpose != schedule.Refereeing {
		s.core = host.Core()
	}
	played := make([]worker.Result, len(round.Parts))
	for i, part := range round.Parts {
		played[i].Outcome = s.prepare(part.Key, round.Level+1).Outcome
	}
	for _, sweep := range round.Sweeps() {
		pieces := make([]worker.Result, len(sweep.Places))
		for i, place := range sweep.Places {
			pieces[i].Outcome = played[place].Outcome
		}
		if err := s.playSweep(ctx, sweep.Round, pieces); err != nil {
			return nil, err
		}
		for i, place := range sweep.Places {
			played[place] = played[place].Join(pieces[i])
		}
	}
	return played, nil
}

// playSweep starts one process for each part that has no outcome yet, and fills in their results.
func (s *session) playSweep(ctx context.Context, round schedule.Round, played []worker.Result) error {
	for i, part := range round.Parts {
		if isPlayed(played[i]) {
			continue
		}
		if round.Pauses(part) {
			if err := s.playRing(ctx, round, s.ringOf(round, part.Class, played), played); err != nil {
				return err
			}
		}
		if !isPlayed(played[i]) {
			var err error
			if played[i], err = s.playWhole(ctx, round, part); err != nil {
				return err
			}
		}
	}
	return nil
}

func isPlayed(r worker.Result) bool { return r.Iterations > 0 || r.Outcome.Kind != "" }

// link has a round's binaries linked side by side. Like building, that is not taken from the budget,
// until the layouts only serve to narrow an interval.
func (s *session) link(ctx context.Context, round schedule.Round) error {
	if began := s.spent(); round.Layout <= stats.EnoughLayouts {
		defer func() { s.shift -= s.spent() - began }()
	}
	links, ctx := errgroup.WithContext(ctx)
	for _, part := range round.Parts {
		links.Go(func() error {
			_, err := s.binaryOf(ctx, round, part)
			return err
		})
	}
	return links.Wait()
}

// binaryOf returns the binary that a part runs in: the unchanged one, unless it pauses or is a task.
func (s *session) binaryOf(ctx context.Context, round schedule.Round, part schedule.Part) (string, error) {
	programs, layout := s.Programs[SourceOf(part.Key)], round.Layout
	binary := programs.Binary
	if !round.Pauses(part) && part.Pilot.Inputs == 0 {
		binary = cmp.Or(programs.Unchanged, binary)
	}
	if layout == 0 || programs.Link == nil {
		return binary, nil
	}
	if inPlace := s.folder.Run.Plan.ControlsInPlace && results.IsAligned(layout); part.Twin && !inPlace {
		layout = results.TwinLayout(layout, s.options.Layouts)
	}
	return programs.Link(ctx, binary, layout)
}

// jobOf returns the process that runs a part alone.
func (s *session) jobOf(ctx context.Context, round schedule.Round, part schedule.Part) (_ worker.Job, err error) {
	draw := round.Level + 1
	job := s.job(part.Key, draw)
	job.Binary, err = s.binaryOf(ctx, round, part)
	driven := driver.Request{
		Way: driver.Whole, Draw: draw, Warmup: part.Warmup, Count: part.Count, Laps: 1, Turns: 1, Core: s.core,
		Heap: part.Pilot.Heap, Overshoot: part.Pilot.Overshoot, Used: int(round.Phase * float64(part.Pilot.Heap)),
	}
	switch {
	case part.Pilot.Inputs > 0:
		job.Request, job.Benchtime = driven, worker.Times(1)
	case round.Pauses(part):
		job.Request = driven
	case s.options.Benchtime != "":
		job.Benchtime = s.options.Benchtime
	case part.Fixed, part.Count == 1, part.Pilot.SkipsRamp:
		job.Benchtime = worker.Times(part.Count)
	default: // only package testing's own ramp gives RunParallel its batches
		job.Benchtime = benchtime(float64(part.Count) * part.Timed)
	}
	return job, err
}

func benchtime(seconds float64) string { return max(duration(seconds), 1).String() }

// playWhole runs a part alone.
//
// Package testing ends its ramp at the first run that takes as long as it was asked to. If the machine stalls in one
// of the first, the figure is that stall over a few iterations. So a run that falls far short of what its case has
// reached before is taken again, and longer.
func (s *session) playWhole(ctx context.Context, round schedule.Round, part schedule.Part) (worker.Result, error) {
	wanted := float64(part.Count) * max(s.reached[part.Key], 1)
	for {
		job, err := s.jobOf(ctx, round, part)
		if err != nil {
			return worker.Result{}, err
		}
		limits := s.limitsFor(part.Seconds())
		if round.Purpose == schedule.Checking { // one that outgrows its plan is no failure, and is not waited for
			limits.Deadline = patienceFor(part.Seconds())
		}
		taken, err := s.machine.run(ctx, []worker.Job{job}, limits)
		if err != nil {
			return worker.Result{}, err
		}
		stalled := taken[0].Outcome.Kind == "" && float64(taken[0].Iterations)*tuning.Patience < wanted
		s.reached[part.Key] = max(s.reached[part.Key], float64(taken[0].Iterations)/float64(part.Count))
		if !stalled || part.Fixed || float64(part.Count)*part.Pilot.Call*tuning.Growth > tuning.LongRun {
			return taken[0], nil
		}
		part.Count = int(float64(part.Count) * tuning.Growth)
	}
}

// ringOf returns the places of a class's parts that have yet to run, as many as fit in memory together.
func (s *session) ringOf(round schedule.Round, class int, played []worker.Result) (places []int) {
	held := uint64(0)
	for i, part := range round.Parts {
		if part.Class != class || isPlayed(played[i]) {
			continue
		}
		held += 2 * part.Pilot.Resident // a sample may hold more than the pilot did
		if len(places) > 0 && s.options.MemoryLimit > 0 && held > s.options.MemoryLimit {
			break
		}
		places = append(places, i)
	}
	return places
}

// playRing has some parts take turns, and fills in their results. If that goes wrong it leaves them empty, and
// their class takes whole runs from now on. Those tell whether one of them has a fault of its own.
func (s *session) playRing(ctx context.Context, round schedule.Round, places []int, played []worker.Result) error {
	var jobs []worker.Job
	// A turn has a small cost of its own, so all make as many calls in one. Their pilots may differ by mere luck.
	var calls []float64
	for _, i := range places {
		calls = append(calls, round.Parts[i].Pilot.Call)
	}
	laps, expected, pace := 1, 0.0, stats.Median(calls)
	for _, i := range places {
		part := round.Parts[i]
		job, err := s.jobOf(ctx, round, part)
		if err != nil {
			return err
		}
		turns := math.Round(float64(part.Count) * pace / tuning.Turn)
		job.Request.Way, job.Request.Turns = driver.Paused, min(max(int(turns), 1), part.Count)
		jobs, laps, expected = append(jobs, job), max(laps, job.Request.Turns), expected+part.Seconds()
	}
	for i := range jobs {
		jobs[i].Request.Laps = laps
	}
	taken, err := s.machine.run(ctx, jobs,
		worker.Limits{Deadline: patienceFor(expected), Memory: s.options.MemoryLimit})
	if err != nil {
		return err
	}
	// A wrong answer is the variant's own, however it ran.
	isBroken := func(r worker.Result) bool {
		return (r.Outcome.Kind != "" || !r.Report.Regular) && r.Report.Failure == ""
	}
	if !slices.ContainsFunc(taken, isBroken) {
		for j, i := range places {
			played[i] = taken[j]
		}
		return nil
	}
	j := max(slices.IndexFunc(taken, func(r worker.Result) bool { return isBroken(r) && !r.Report.Abandoned }), 0)
	culprit := round.Parts[places[j]]
	if reason := taken[j].Outcome.Reason; reason != "" {
		s.log.Warning(culprit.Name + " failed beside its rivals (" + reason +
			"), so they take one process at a time, which resolves less")
	}
	for i, part := range round.Parts { // an earlier ring of the class is superseded too
		if part.Class == culprit.Class && played[i].Outcome.Kind == "" {
			played[i] = worker.Result{}
		}
	}
	return s.revise(s.schedule.Unpause(round, culprit, results.FailedBesideRival))
}
