package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results/store"
)

// inherit gives every flag that was left out the value that it had in the run being resumed.
func (f *runFlags) inherit(given *pflag.FlagSet) (err error) {
	if f.out, err = filepath.Abs(store.Follow(cmp.Or(f.out, string(latest)))); err != nil {
		return err
	}
	was, err := store.ReadRun(f.out)
	if err != nil {
		return fmt.Errorf("cannot resume: %w", err)
	}
	then, now := store.ReadInvocation(f.out, was), &f.asked
	for name, keep := range map[string]func(){
		"quick":  func() { f.Quick = was.Quick },
		"budget": func() { f.BudgetSeconds, f.WholeCurves = was.BudgetSeconds, was.WholeCurves },
		"rounds": func() { f.Rounds = was.Rounds }, "seed": func() { f.Seed = was.Seed },
		"filter": func() { f.Filter = was.Filter }, "tags": func() { f.Tags = was.Tags },
		"benchtime": func() { f.Benchtime = was.Benchtime }, "within": func() { f.Within = was.Within },
		"layouts": func() { f.Layouts = was.Layouts }, "bench": func() { now.Bench = then.Bench },
		"cpu": func() { now.CPU = then.CPU }, "against": func() { now.Against = then.Against },
		"with": func() { now.With = then.With }, "fail-above": func() { now.FailAbove = then.FailAbove },
		"deadline": func() { now.Deadline = then.Deadline }, "format": func() { now.Formats = then.Formats },
		"memory-limit": func() { now.MemoryLimit = cmp.Or(then.MemoryLimit, now.MemoryLimit) },
		"prepare":      func() { now.Prepare = then.Prepare }, "strict": func() { now.Strict = then.Strict },
		"profile": func() { now.Profiles = then.Profiles }, "full": func() { f.Full = was.Full },
	} {
		if !given.Changed(name) {
			keep()
		}
	}
	f.Layout = layoutOf(was, f.Layout)
	if now.TestFlags == nil {
		now.TestFlags = then.TestFlags
	}
	if len(now.Packages) == 0 {
		now.Packages, now.Dir = then.Packages, cmp.Or(then.Dir, now.Dir)
	}
	for what, words := range map[string][]string{
		"its packages": now.Packages, "--with": now.With, "--prepare": {now.Prepare}, "the flags after " +
			"--": now.TestFlags,
	} {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, build.Withheld) }) {
			return fmt.Errorf("cannot resume: a finished run keeps no secret or folder, so give %s again", what)
		}
	}
	return nil
}
