package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"puzzlebench/internal/record"

	"github.com/google/pprof/profile"
)

// Share is the part of a profile that falls to one function or one kind of work.
type Share struct {
	Name     string
	Fraction float64
}

// KindsOfWork names every kind of work. The first few are shown even if there is none of them.
var KindsOfWork = []record.Work{
	record.Copying,
	record.MapWork,
	record.OwnCode,
	record.Allocation,
	record.Collection,
	record.StackGrowth,
	record.OtherRuntime,
}

// ByKind splits a profile into own code, memmove, map, allocator, GC and the rest, largest first.
func ByKind(p *profile.Profile, sampleType string) []Share {
	return shares(p, sampleType, func(stack []string) string { return string(record.WorkOf(stack)) })
}

// ByFunction splits a profile by the function that was running, largest first.
func ByFunction(p *profile.Profile, sampleType string) []Share {
	return shares(p, sampleType, func(stack []string) string { return stack[0] })
}

// shares leaves out the profiler's own work. name is given each stack, innermost function first.
func shares(p *profile.Profile, sampleType string, name func(stack []string) string) []Share {
	column := slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == sampleType })
	amounts, total := map[string]int64{}, int64(0)
	for _, sample := range p.Sample {
		var stack []string
		for _, location := range sample.Location {
			for _, line := range location.Line {
				stack = append(stack, line.Function.Name)
			}
		}
		profiler := slices.ContainsFunc(stack,
			func(function string) bool { return strings.HasPrefix(function, "runtime/pprof.") })
		if column >= 0 && len(stack) > 0 && sample.Value[column] > 0 && !profiler {
			amounts[name(stack)] += sample.Value[column]
			total += sample.Value[column]
		}
	}
	var all []Share
	for _, key := range slices.Sorted(maps.Keys(amounts)) {
		all = append(all, Share{key, float64(amounts[key]) / float64(total)})
	}
	slices.SortStableFunc(all, func(a, b Share) int { return cmp.Compare(b.Fraction, a.Fraction) })
	return all
}
