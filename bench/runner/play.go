package runner

import (
	"context"
	"math"
	"slices"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

// play runs one round, and returns the results in the order of its parts.
func (s *session) play(ctx context.Context, round schedule.Round, plan *schedule.Schedule) ([]worker.Result, error) {
	played := make([]worker.Result, len(round.Parts))
	for _, places := range s.heatsOf(round.Parts) {
		var parts []schedule.Part
		for _, i := range places {
			parts = append(parts, round.Parts[i])
		}
		taken, err := s.runTogether(ctx, round, parts)
		if err == nil && len(parts) > 1 {
			taken, err = s.untangle(ctx, round, parts, taken, plan)
		}
		if err != nil {
			return nil, err
		}
		for j, i := range places {
			played[i] = taken[j]
		}
	}
	return played, nil
}

// heatsOf sorts the parts of a round, by their places, into those that run at once.
// The paused ones share a ring for as long as they fit in memory together, and every other runs alone.
func (s *session) heatsOf(parts []schedule.Part) (heats [][]int) {
	const mostLive, headroom = 32, 2 // a sample may hold more than the pilot did
	ring, held := -1, uint64(0)
	for i, part := range parts {
		if part.Way != string(driver.Paused) {
			heats = append(heats, []int{i})
			continue
		}
		held += headroom * part.Resident
		if ring < 0 || len(heats[ring]) == mostLive || s.options.MemoryLimit > 0 && held > s.options.MemoryLimit {
			ring, held, heats = len(heats), headroom*part.Resident, append(heats, nil)
		}
		heats[ring] = append(heats[ring], i)
	}
	return heats
}

func (s *session) runTogether(
	ctx context.Context,
	round schedule.Round,
	parts []schedule.Part,
) ([]worker.Result, error) {
	var jobs []worker.Job
	laps, expected := 1, 0.0
	for _, part := range parts {
		layout := round.Layout
		inPlace := s.folder.Run.Plan.ControlsInPlace && results.IsAligned(layout)
		if part.Twin && layout > 0 && !inPlace {
			layout = results.TwinLayout(layout, s.options.Layouts)
		}
		job := JobOf(s.job(part.Key, layout), part.Step, part.Warmup, part.Count)
		if link := s.Programs[SourceOf(part.Key)].Link; link != nil && layout > 0 {
			var err error
			if job.Binary, err = link(ctx, job.Binary, layout); err != nil {
				return nil, err
			}
		}
		job.Request.Draw = round.Level + 1
		if prepare := s.cases[part.Key].Prepare; prepare != nil && s.cases[part.Key].Package != "puzzlebench/bench" {
			job.Env = append(job.Env, prepare(job.Request.Draw).Env...)
		}
		job.Request.Used = int(round.Phase * float64(part.Heap))
		if len(parts) > 1 {
			job.Request.Way, job.Request.Turns = driver.Paused, turnsOf(part)
		}
		if len(parts) > 1 && part.OnTrial {
			job.Request.Stretch = driver.StretchParts * max(part.Count/job.Request.Turns, 1)
		}
		jobs, laps = append(jobs, job), max(laps, job.Request.Turns)
		expected += part.StartSeconds + float64(job.Request.Total())*part.CallSeconds
	}
	for i := range jobs {
		jobs[i].Request.Laps = laps
	}
	// Neither a ring that is stuck nor a long run that outgrows its plan is a failure yet, so they are not waited for.
	const patience, leastPatience = 5, 3 // times, and seconds
	limits, allowed := s.options.Limits(), duration(patience*expected+leastPatience)
	if len(parts) > 1 || round.Purpose == schedule.Checking {
		limits.Deadline = allowed
	} else if s.options.Deadline == 0 {
		limits.Deadline = max(limits.Deadline, allowed)
	}
	return s.machine.run(ctx, jobs, limits)
}

// JobOf completes a job, so that it samples a step alone with these counts.
func JobOf(job worker.Job, step *results.Step, warmup, count int) worker.Job {
	job.Request = driver.Request{Way: driver.Whole, Warmup: warmup, Count: count, Laps: 1, Turns: 1}
	job.Request.Heap, job.Request.Overshoot = step.Heap, step.Overshoot
	job.Tasked = step.Inputs > 0
	if way := driver.Way(step.Way); way == driver.Bare || way == driver.Plain {
		job.Request.Way, job.Request.Warmup, job.Twice = way, 0, warmup > 0
	}
	if step.Ramp {
		job.Ramp = duration(float64(count) * step.CallSeconds)
	}
	return job
}

func turnsOf(part schedule.Part) int {
	turns := math.Round(float64(part.Count) * part.CallSeconds / part.TurnSeconds)
	return min(max(int(turns), 1), part.Count)
}

// untangle deals with a ring that did not finish. Its cases run again one by one, which tells whose fault it was.
// If it was nobody's, they cannot be alive together, as when they need the same port, and take whole runs from now on.
func (s *session) untangle(
	ctx context.Context, round schedule.Round, parts []schedule.Part, taken []worker.Result, plan *schedule.Schedule,
) ([]worker.Result, error) {
	isBroken := func(r worker.Result) bool { return r.Outcome.Kind != "" }
	isCulprit := func(r worker.Result) bool { return isBroken(r) && !r.Report.Abandoned }
	if !slices.ContainsFunc(taken, isBroken) {
		return taken, nil
	}
	alone := make([]worker.Result, len(parts))
	for i, part := range parts {
		// What has run beside these rivals before has no conflict with them, so a failure now is its own.
		if taken[i].Outcome.Kind == results.Failed && round.Level > 0 || taken[i].Report.Failure != "" {
			alone[i] = taken[i]
			continue
		}
		again, err := s.runTogether(ctx, round, []schedule.Part{part})
		if err != nil {
			return nil, err
		}
		alone[i] = again[0]
	}
	if i := slices.IndexFunc(taken, isCulprit); i >= 0 && !slices.ContainsFunc(alone, isBroken) {
		plan.Unpause(round)
		s.log.Warning(parts[i].Name + " cannot run beside its rivals (" + taken[i].Outcome.Reason +
			"), so they take one process at a time, which resolves less")
		return alone, s.folder.SaveRun()
	}
	return alone, nil
}
