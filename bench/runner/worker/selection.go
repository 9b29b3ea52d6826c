package worker

import (
	"cmp"
	"context"
	"os"
	"strconv"
	"time"

	"puzzlebench/bench/driver"
)

// Selection is some benchmarks to run one after another in one process, as go test does.
type Selection struct {
	Bench, Skip, Benchtime string
	// Procs is 0 to leave the processor count to the binary.
	Procs int
	// Seen, if set, is told of each case, and ends the process by returning an error.
	Seen func() error

	verbose bool
	repeats int
	request driver.Request
}

// RunAll runs a selection.
func (p Program) RunAll(ctx context.Context, s Selection, limits Limits) (Output, error) {
	return p.run(ctx, s, limits, &memoryUse{}, nil)
}

func (s Selection) arguments() []string {
	args := []string{"-test.run=^$", "-test.benchmem", "-test.paniconexit0"}
	args = append(args, "-test.bench="+s.Bench, "-test.benchtime="+s.Benchtime)
	if s.verbose { // this form marks package testing's own lines, and sends them past any change of os.Stdout
		args = append(args, "-test.v=test2json")
	}
	if s.Skip != "" {
		args = append(args, "-test.skip="+s.Skip)
	}
	if s.repeats > 0 {
		args = append(args, "-test.count="+strconv.Itoa(s.repeats))
	}
	if s.Procs > 0 {
		args = append(args, "-test.cpu="+strconv.Itoa(s.Procs))
	}
	return args
}

func (p Program) run(
	ctx context.Context,
	s Selection,
	limits Limits,
	with *memoryUse,
	baton []*os.File,
) (Output, error) {
	r := &reader{procs: s.Procs, verbose: s.verbose, token: newToken(), began: time.Now()}
	var env []string
	if s.Procs > 0 { // with the flag alone, the first sample of a b.Loop would run on all processors
		env = append(env, "GOMAXPROCS="+strconv.Itoa(s.Procs))
	}
	if s.request.Way != "" {
		s.request.Token = r.token
		env = append(env, driver.RequestVariable+"="+driver.Encode(s.request))
	}
	child, err := p.start(env, s.arguments(), with, baton)
	if err != nil {
		return Output{}, err
	}
	child.await(ctx, limits, func(line string) reading {
		meaning := r.read(line)
		if meaning == progress && s.Seen != nil {
			err = s.Seen()
		}
		if err != nil {
			return done
		}
		return meaning
	})
	r.conclude(child)
	return r.Output, cmp.Or(ctx.Err(), err)
}
