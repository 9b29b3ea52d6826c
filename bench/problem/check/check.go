// Package check holds the variants of a user's problem to one answer, before any of them is timed.
//
// It goes up the sizes, with one process for each workload and size: first every small size on many seeds, so that
// a fault is shown where it is easiest to read, and then every input that will be timed. On the way it learns how
// each variant grows, so a size that would take too long is never started, and how many inputs a sample can afford.
package check

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
)

const (
	// Every size up to smallSizes is checked on smallSeeds inputs, by the variants that take at most smallCall seconds.
	smallSizes, smallSeeds, smallCall = 64, 32, 0.02
	// A pool has poolElements in all, which is more branches than a predictor can learn, in at most mostInputs.
	poolElements, mostInputs = 1 << 16, 4096
	// longestPass is the seconds after which a slow variant makes do with the start of the pool.
	longestPass = 0.1
)

// Options say how far to go.
type Options struct {
	Program worker.Program
	Limits  worker.Limits
	// LongestCall is the seconds at which a curve ends.
	LongestCall float64
}

// Report is what the checks found.
type Report struct {
	// Function is that of the problem.
	Function string
	// Variants has every variant that was checked, with the reference first.
	Variants []*Verdict
	Warnings []string
	cases    map[results.Place]checked
}

// Verdict is how one variant did. Its outcome is zero if it was never wrong.
type Verdict struct {
	*problem.Variant
	Outcome results.Outcome
	// Inputs were answered, the largest of them of size Reach.
	Inputs int
	Reach  int64
	// Changes is set if it changes its arguments.
	Changes bool
}

// checked is one case.
type checked struct {
	inputs  int
	seconds float64 // of a call
	outcome results.Outcome
}

// curve is one variant on one workload.
type curve struct {
	*Verdict
	points []runner.Point
	// latest is the seconds of a call at the last size, and end the outcome that all further sizes share.
	latest float64
	end    results.Outcome
}

type checker struct {
	Options
	*Report
	problem *problem.Declared
}

// Run checks what some cases of a problem need.
func Run(ctx context.Context, d *problem.Declared, cases []results.Case, options Options) (*Report, error) {
	c := &checker{options, &Report{Function: d.Function, cases: map[results.Place]checked{}}, d}
	timed, largest, sizes := map[results.Place]bool{}, map[string]int64{}, []int64{}
	for _, wanted := range cases {
		timed[results.Place{Workload: wanted.Workload, Size: wanted.Size}] = true
		largest[wanted.Workload], sizes = max(
			largest[wanted.Workload],
			int64(wanted.Size),
		), append(
			sizes,
			int64(wanted.Size),
		)
	}
	c.Variants = []*Verdict{{Variant: d.Reference}}
	for _, v := range d.Variants {
		if v != d.Reference && slices.ContainsFunc(cases, func(c results.Case) bool { return c.Variant == v.Name }) {
			c.Variants = append(c.Variants, &Verdict{Variant: v})
		}
	}
	curves := map[string][]*curve{}
	for _, w := range d.Workloads {
		for _, v := range c.Variants {
			curves[w.Name] = append(curves[w.Name], &curve{Verdict: v})
		}
	}
	for size := range int64(smallSizes) {
		sizes = append(sizes, size+1)
	}
	slices.Sort(sizes)
	for _, size := range slices.Compact(sizes) {
		for _, w := range d.Workloads {
			s := step{w, size, timed[results.Place{Workload: w.Name, Size: float64(size)}]}
			if !s.timed && size > min(largest[w.Name], smallSizes) {
				continue
			}
			if err := c.take(ctx, s, curves[w.Name]); err != nil {
				return nil, err
			}
		}
	}
	return c.Report, nil
}

// step is one workload at one size.
type step struct {
	workload *problem.Workload
	size     int64
	timed    bool
}

func (c *checker) take(ctx context.Context, s step, curves []*curve) error {
	const rough = 1.5 // a near miss is tried
	for _, on := range curves {
		if likely, _ := runner.Predict(on.points, float64(s.size)); s.timed && likely > rough*c.LongestCall {
			on.end = results.SlowerThan(c.LongestCall)
		}
	}
	for {
		able := slices.DeleteFunc(slices.Clone(curves), func(on *curve) bool {
			return on.Outcome.Kind != "" || on.end.Kind != "" || on.Max > 0 && s.size > on.Max ||
				!s.timed && on.latest > smallCall
		})
		if len(able) == 0 {
			break
		}
		found, calling, death, err := c.ask(ctx, s, able)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(able, func(on *curve) bool { return on.Name == calling })
		if death.Kind == "" || i < 0 {
			c.note(s, able, found, death)
			break
		}
		c.blame(s, able[i], death)
	}
	for _, on := range curves {
		if on.end.Kind != "" {
			c.cases[c.placeOf(s, on)] = checked{outcome: on.end}
		}
	}
	return nil
}

func (c *checker) placeOf(s step, on *curve) results.Place {
	return results.Place{
		Problem:  c.problem.Function,
		Workload: s.workload.Name,
		Variant:  on.Name,
		Size:     float64(s.size),
	}
}

// ask runs one process. If that dies, calling is the variant that it was in.
func (c *checker) ask(
	ctx context.Context, s step, able []*curve,
) (found harness.Findings, calling string, death results.Outcome, err error) {
	order := harness.Order{
		Workload: s.workload.Name, Size: int(s.size), Reference: c.problem.Reference.Name,
		Inputs: smallSeeds, Seconds: smallCall,
	}
	if s.timed {
		order.Inputs, order.Seconds = int(min(max(poolElements/s.size, 1), mostInputs)), longestPass
	}
	for _, on := range able {
		order.Variants = append(order.Variants, on.Name)
	}
	program := c.Program
	program.Env = slices.Concat(program.Env, environmentOf(order))
	program.Args = slices.Concat(
		[]string{
			"-test.run=^$",
			"-test.benchtime=1x",
			"-test.bench=" + worker.Pattern(c.problem.Function),
		},
		program.Args,
	)
	// A variant has a shorter deadline than a workload, or than our own copying of a large answer.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	cutOff := time.Duration(1.25 * c.LongestCall * float64(time.Second))
	watchdog := time.AfterFunc(cutOff, func() { cancel(context.DeadlineExceeded) })
	watchdog.Stop()
	defer watchdog.Stop()
	limits := c.Limits
	limits.Deadline = max(limits.Deadline, 2*cutOff)
	death, err = program.Follow(ctx, limits, func(line string) bool {
		if text, isFindings := strings.CutPrefix(line, harness.FindingsMark); isFindings {
			return json.Unmarshal([]byte(text), &found) == nil
		}
		name, isCall := strings.CutPrefix(line, harness.CallingMark)
		if isCall && ctx.Err() == nil {
			watchdog.Stop()
			if calling = name; name != "" {
				watchdog.Reset(cutOff)
			}
		}
		return isCall
	})
	switch {
	case errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		reason := fmt.Sprintf("timed out: no answer within %v", cutOff)
		return found, calling, results.Outcome{Kind: results.TimedOut, Reason: reason}, nil
	case death.Kind == "" && found.Variants == nil:
		death = results.Outcome{Kind: results.Failed, Reason: "crashed: it ended the process"}
	}
	return found, calling, death, err
}

func environmentOf(order harness.Order) []string {
	text, _ := json.Marshal(order) // plain values always encode
	return []string{harness.OrderVariable + "=" + string(text)}
}

// blame ends the curve of a variant that ended its process. It is a failure unless growth explains it.
func (c *checker) blame(s step, on *curve, death results.Outcome) {
	_, utmost := runner.Predict(on.points, float64(s.size))
	const aMoment = 1e-3
	switch {
	case death.Kind == results.TimedOut && (utmost >= c.LongestCall || on.latest > aMoment):
		on.end = results.SlowerThan(c.LongestCall)
	case death.Kind == results.OutOfMemory && s.size > smallSizes:
		on.end = results.Outcome{Kind: results.Skipped, Reason: death.Reason}
	default:
		reason := fmt.Sprintf("%s: %s at n=%d of %s%s", death.Cause(), on.Name, s.size, s.workload.Name,
			strings.TrimPrefix(death.Reason, string(death.Cause())))
		on.Outcome = results.Outcome{Kind: results.Failed, Reason: reason}
	}
}

func (c *checker) note(s step, able []*curve, found harness.Findings, death results.Outcome) {
	panics := func(on *curve) bool { f := found.Variants[on.Name]; return f.Fault != nil && f.Fault.Panic != "" }
	if why := results.JoinNonEmpty("", found.Unmade, death.Reason); why != "" {
		for i := 0; s.timed && i < len(able); i++ { // a workload need not make sizes that it does not list
			reason := fmt.Sprintf(
				"no input: making or judging one of %s at n=%d failed (%s)", s.workload.Name, s.size, why,
			)
			able[i].Outcome = results.Outcome{Kind: results.Failed, Reason: reason}
		}
		return
	}
	if !s.timed && len(able) > 1 && !slices.ContainsFunc(able, func(on *curve) bool { return !panics(on) }) {
		return // nor need such a size be part of the problem
	}
	if warning := unseeded(s.workload.Name); found.Unseeded && !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
	for _, on := range able {
		f := found.Variants[on.Name]
		on.Inputs, on.Reach, on.Changes = on.Inputs+f.Inputs, s.size, on.Changes || f.Changes
		on.latest = f.Seconds / float64(f.Inputs)
		// The times of neighbouring small sizes differ by less than their noise.
		n := len(on.points)
		standsApart := n == 0 || float64(s.size) >= 1.5*on.points[n-1].Size
		if standsApart || s.timed && s.size > smallSizes || on.latest > smallCall {
			on.points = append(on.points, runner.Point{Size: float64(s.size), Seconds: on.latest})
		}
		if c.cases[c.placeOf(s, on)] = (checked{inputs: f.Inputs, seconds: on.latest}); f.Fault != nil {
			on.Outcome = results.Outcome{Kind: results.Failed, Reason: c.describe(s, on.Name, f.Fault)}
		}
	}
}
