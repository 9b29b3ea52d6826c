// Package render is the way into the reports: results go in, files come out.
//
// [Report] writes a report folder, [Compare] sets two measurements against each
// other, [Profile] presents a CPU profile, and [Write] fills in an author's
// template and checks its claims. This package is the stable face of the
// internal package publish, which documents each name.
package render

import (
	"puzzlebench/bench/results"
	"puzzlebench/internal/report/publish"
)

type (
	// Options is [publish.Options].
	Options = publish.Options
	// Outcome is [publish.Outcome].
	Outcome = publish.Outcome
	// Comparison is [publish.Comparison].
	Comparison = publish.Comparison
	// Profiles is [publish.Profiles].
	Profiles = publish.Profiles
	// PostOptions is [publish.PostOptions].
	PostOptions = publish.PostOptions
	// Claim is [publish.Claim].
	Claim = publish.Claim
)

// ErrClaimsFailed is the error of a [Write] whose run does not bear out its template.
var ErrClaimsFailed = publish.ErrClaimsFailed

// Report writes the report of some results into dir. It writes nothing if they or the options are at fault.
func Report(files []*results.File, dir string, options Options) (Outcome, error) {
	return publish.Report(files, dir, options)
}

// Compare matches the cases of two inputs. It fails if they share none.
func Compare(before, after *results.File) (*Comparison, error) {
	return publish.Compare(before, after, false)
}

// Profile writes cpu.pprof, allocs.pprof and a chart of where the time goes into dir,
// and returns tables of the kinds of work and the top functions.
func Profile(p Profiles, dir string, options Options) (string, error) {
	return publish.Profile(p, dir, options)
}

// Write fills in a template from a run. Unless every claim holds, it writes nothing and returns [ErrClaimsFailed].
func Write(run *results.File, options PostOptions) ([]Claim, error) {
	return publish.Write(run, options)
}
