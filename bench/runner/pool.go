package runner

import (
	"context"
	"slices"
	"sync"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// pool saves starting a process for every sample, where a process can change its case.
//
// Such a process serves one case at a time, as go test's does. It never serves
// a group twice, so every sample of a case still comes from another process.
type pool struct {
	machine machine
	idle    []*lease
	closing sync.WaitGroup
}

type lease struct {
	taker
	spec   worker.Spec
	groups []string
}

func (p *pool) get(spec worker.Spec, group string) *lease {
	i := slices.IndexFunc(p.idle, func(l *lease) bool {
		return l.spec.Binary == spec.Binary && l.spec.Procs == spec.Procs && !slices.Contains(l.groups, group)
	})
	if i < 0 {
		return &lease{p.machine.start(spec), spec, []string{group}}
	}
	l := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	l.Assign(spec)
	l.groups = append(l.groups, group)
	return l
}

// put takes back the workers of a round, and returns once those that are not kept have ended.
// The outcomes are those of the ones that crashed as they did.
func (p *pool) put(ctx context.Context, leases []*lease, stopped []results.Outcome) []results.Outcome {
	const mostCases, mostResident, mostIdle = 24, 48 << 20, 24
	crashes := make([]results.Outcome, len(leases))
	for i, l := range leases {
		reusable := l.spec.Driver == worker.Continuous && stopped[i].Kind == "" && ctx.Err() == nil
		if reusable && len(l.groups) < mostCases && l.Resident() < mostResident {
			p.idle = append(p.idle, l)
		} else {
			p.closing.Go(func() { crashes[i] = l.Close(ctx) })
		}
	}
	p.shrink(ctx, mostIdle)
	return crashes
}

func (p *pool) close(ctx context.Context) { p.shrink(ctx, 0) }

func (p *pool) shrink(ctx context.Context, size int) {
	for ; len(p.idle) > size; p.idle = p.idle[1:] {
		oldest := p.idle[0]
		p.closing.Go(func() { oldest.Close(ctx) })
	}
	p.closing.Wait()
}
