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
	"puzzlebench/bench/runner/worker"
)

// reply is what came of one order. If the process died, calling is the variant that it had announced.
type reply struct {
	found   []harness.Findings
	death   results.Outcome
	calling string
}

// culprit returns the index of the variant that ended the process, or -1.
func (r reply) culprit(curves []*curve) int {
	return slices.IndexFunc(curves, func(on *curve) bool { return r.death.Kind != "" && on.Name == r.calling })
}

// cutOff is how long a check waits for one call.
func (o Options) cutOff() time.Duration {
	const nearMiss = 1.25
	return time.Duration(nearMiss * o.LongestCall * float64(time.Second))
}

// carryOut runs one process.
func (o Options) carryOut(ctx context.Context, d *problem.Declared, order harness.Order) (answer reply, err error) {
	program := o.Program
	program.Env = slices.Concat(program.Env, order.Environment())
	program.Args = slices.Concat(
		[]string{"-test.run=^$", "-test.benchtime=1x", "-test.bench=" + worker.Pattern(d.Function)}, program.Args)
	// A variant has a shorter deadline than a workload, or than our own look at a large answer.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(o.cutOff(), func() { cancel(context.DeadlineExceeded) })
	watchdog.Stop()
	defer watchdog.Stop()
	// A check that announces nothing is one of small sizes, each of which takes a moment.
	isQuiet := order.Purpose == harness.ToCheck && !order.Announce
	limits := o.Limits
	limits.Deadline = max(limits.Deadline, 2*o.cutOff())
	answer.death, err = program.Follow(ctx, limits, func(line string) bool {
		var found harness.Findings
		text, isFindings := strings.CutPrefix(line, harness.FindingsMark)
		if isFindings && json.Unmarshal([]byte(text), &found) == nil {
			answer.found = append(answer.found, found)
		}
		name, isCall := strings.CutPrefix(line, harness.CallingMark)
		if !isCall && !isFindings || ctx.Err() != nil {
			return false
		}
		if watchdog.Stop(); isCall {
			answer.calling = name
		}
		if answer.calling != "" || isQuiet {
			watchdog.Reset(o.cutOff())
		}
		return true
	})
	switch {
	case errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		reason := fmt.Sprintf("timed out: no answer within %v", o.cutOff())
		answer.death, err = results.Outcome{Kind: results.TimedOut, Reason: reason}, nil
	case answer.death.Kind == "" && (len(answer.found) == 0 || answer.calling != ""):
		answer.death = results.Outcome{Kind: results.Failed, Reason: "crashed: it ended the process"}
	}
	return answer, err
}
