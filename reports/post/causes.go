package post

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/page"
	"puzzlebench/reports/words"
)

// causes are the functions that draw on the profiles that a run stored.
func (f *filler) causes() template.FuncMap {
	return template.FuncMap{
		"flame":    f.flame,
		"hotLines": f.hotLines,
		"timeIn":   f.timeIn,

		"claimTimeIn": f.claimTimeIn,
		"claimNoBoundsCheck": func(name, function string) (string, error) {
			return f.claimNote(name, function, results.BoundsCheck, false)
		},
		"claimNoEscape": func(name, function string) (string, error) {
			return f.claimNote(name, function, results.Escapes, false)
		},
		"claimNote": func(name, function, kind string) (string, error) {
			return f.claimNote(name, function, results.NoteKind(kind), true)
		},
	}
}

// profiles returns nil, and records a failed check, if the run lacks one of them.
func (f *filler) profiles(names ...string) (analysis.Causes, error) {
	points, err := f.timed(names...)
	var causes analysis.Causes
	for _, p := range points {
		i := slices.IndexFunc(p.File.Profiles,
			func(stored *results.Profile) bool { return stored.Key == results.KeyOf(p.Cell) })
		if i >= 0 && p.File.Profiles[i].Failure != "" {
			f.lacks(p.Cell.Name+" was profiled", p.File.Profiles[i].Failure)
			return nil, nil
		} else if i < 0 || len(p.File.Profiles[i].Stacks) == 0 {
			f.lacks(p.Cell.Name+" was profiled",
				"the run stored no profile of it; run --resume --profile REGEXP adds one")
			return nil, nil
		}
		causes = append(causes, p.File.Profiles[i])
	}
	return causes, err
}

// profileChart names a chart of a case by its kind, and by all that its drawing depends on.
func (f *filler) profileChart(kind string, drawn *chart.Chart, arguments, settings []string) (string, error) {
	fingerprint := results.Fingerprint([]byte(strings.Join(arguments, "\n")))
	name := figure.Names{}.New(f.cases[arguments[0]].Series.Name, kind) + "-" + fingerprint[:6]
	return f.picture(figure.Single(name, drawn), settings)
}

func (f *filler) flame(name string, rest ...string) (string, error) {
	other, settings := f.splitOptions(rest)
	if len(other) > 1 {
		return "", mistake("flame takes one case, or an old and a new one")
	}
	names := append([]string{name}, other...)
	causes, err := f.profiles(names...)
	if causes == nil {
		return "", err
	}
	return f.profileChart("flame", figure.Flame(causes), names, settings)
}

func functionOf(p *results.Profile, typed string) (results.Function, error) {
	var names []string
	for _, function := range p.Functions {
		names = append(names, results.ShortName(function.Name))
		if analysis.IsNamed(function.Name, typed) {
			return function, nil
		}
	}
	return results.Function{}, unknown("function in the profile called", typed, names)
}

func (f *filler) hotLines(name string, rest ...string) (string, error) {
	functions, settings := f.splitOptions(rest)
	causes, err := f.profiles(name)
	if causes == nil {
		return "", err
	}
	var shown []results.Function
	for _, typed := range functions {
		function, err := functionOf(causes[0], typed)
		if err != nil {
			return "", err
		}
		shown = append(shown, function)
	}
	if shown == nil {
		shown = figure.HotFunctions(causes[0], 1)
	}
	return f.profileChart("lines", figure.HotLines(causes[0], shown), append([]string{name}, functions...), settings)
}

// shareOf returns an estimate with no samples if the run lacks the profile.
func (f *filler) shareOf(name, what string) (analysis.Estimate, error) {
	causes, err := f.profiles(name)
	if causes == nil {
		return analysis.Estimate{}, err
	}
	share, known := analysis.ShareOf(causes[0], what)
	if known {
		return share, nil
	}
	var names []string
	for _, part := range slices.Concat(causes.Kinds(), causes.Functions()) {
		names = append(names, part.Name)
	}
	return analysis.Estimate{}, unknown("function or kind of work in the profile called", what, names)
}

func (f *filler) timeIn(name, what string) (string, error) {
	share, err := f.shareOf(name, what)
	return page.Escape(figure.ShareText(share.Value)), err
}

func (f *filler) claimTimeIn(name, what string, least reflect.Value, most ...reflect.Value) (string, error) {
	low, err := number(least)
	high := 100.0
	if err == nil && len(most) > 0 {
		high, err = number(most[0])
	}
	if err != nil {
		return "", err
	}
	share, err := f.shareOf(name, what)
	if share.N == 0 {
		return silent, err
	}
	measured := fmt.Sprintf("%s (%s to %s)",
		figure.ShareText(share.Value), figure.ShareText(share.Low), figure.ShareText(share.High))
	return f.check(low <= 100*share.Low && 100*share.High <= high,
		fmt.Sprintf("%g%% to %g%% of the time of %s is in %s", low, high, name, what), measured)
}

func (f *filler) claimNote(name, typed string, kind results.NoteKind, wanted bool) (string, error) {
	kinds := []string{string(results.BoundsCheck), string(results.Escapes), string(results.NotInlined)}
	if !slices.Contains(kinds, string(kind)) {
		return "", unknown("note", string(kind), kinds)
	}
	causes, err := f.profiles(name)
	if causes == nil {
		return silent, err
	}
	function, err := functionOf(causes[0], typed)
	if err != nil {
		return "", err
	}
	claim := fmt.Sprintf("%s has no %s note in %s", typed, kind, name)
	if wanted {
		claim = strings.Replace(claim, " has no ", " has a ", 1)
	}
	if !causes[0].Compiled {
		return f.check(false, claim, "the run had no Go, so it stored none of the compiler's notes")
	}
	var lines []string
	for _, line := range function.Lines {
		if slices.ContainsFunc(line.Notes, func(note results.Note) bool { return note.Kind == kind }) {
			lines = append(lines, fmt.Sprint(function.File, ":", line.Number))
		}
	}
	return f.check(wanted == (len(lines) > 0), claim, cmp.Or(words.List(lines), "none"))
}
