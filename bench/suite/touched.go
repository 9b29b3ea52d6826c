package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/build"
	"puzzlebench/bench/reach"
	"puzzlebench/bench/results"
)

// longRun is as long as the runs that clear a case, so that an untimed one meets what they would.
const longRun = "1s"

// findUntouched gives the outcome [results.Untouched] to the cases that no build changes, and records what touches
// the others. A case that one build touches is measured in all, so that every build has the same rivals.
//
// It is outside the budget, but takes little longer than that. A case that it does not come to is compared.
func (a *Assembly) findUntouched(ctx context.Context) error {
	if len(a.Specs) < 2 || a.Profiling != nil || a.Planned {
		return nil
	}
	a.show("finding what the change reaches")
	s := &survey{Assembly: a, until: time.Now().Add(a.Budget()), touched: map[string]bool{}}
	for i, spec := range a.Specs[1:] {
		var err error
		if a.Run.Builds[i+1].Reach, err = s.reachOf(ctx, spec); err != nil {
			return err
		}
	}
	for i, c := range a.Cases {
		if !s.touched[c.Group] && s.runsEverywhere(c) {
			a.Cases[i].Outcome = results.Outcome{Kind: results.Untouched, Reason: string(results.Untouched)}
		}
	}
	return nil
}

// survey is the search for untouched cases.
type survey struct {
	*Assembly
	until time.Time
	// touched has the groups that some build touches. A group is one case in all builds.
	touched map[string]bool
}

// runsEverywhere reports whether the baseline has a case, and all that have its package can run it.
func (s *survey) runsEverywhere(c results.Case) bool {
	builds, sound := 0, 0
	for _, b := range s.built {
		if b.source.Package == c.Package {
			builds++
		}
	}
	for _, other := range s.Cases {
		if other.Group == c.Group && (other.Outcome.Kind == "" || other.Outcome.Kind == results.Untouched) {
			sound++
		}
	}
	return builds > 1 && sound == builds && s.builtIn(s.Specs[0], c.Package) != nil
}

// builtIn returns a build's package, or nil.
func (a *Assembly) builtIn(spec *build.Spec, pkg string) *built {
	i := slices.IndexFunc(a.built, func(b *built) bool { return b.spec == spec && b.source.Package == pkg })
	if i < 0 {
		return nil
	}
	return a.built[i]
}

// reachOf sets each of a build's packages against the baseline's.
func (s *survey) reachOf(ctx context.Context, spec *build.Spec) (found results.Reach, err error) {
	var changed []string
	allKnown := true
	for _, b := range s.built {
		base := s.builtIn(s.Specs[0], b.source.Package)
		if b.spec != spec || base == nil {
			continue
		}
		touches, functions, err := s.touchesIn(ctx, base, b)
		if err != nil {
			return found, err
		}
		found.Touched, changed = append(found.Touched, touches...), append(changed, functions...)
	}
	entered := map[string]bool{}
	for _, touch := range found.Touched {
		allKnown = allKnown && !touch.More
		for _, function := range touch.Enters {
			entered[function] = true
		}
	}
	if allKnown {
		changed = slices.Compact(slices.Sorted(slices.Values(changed)))
		found.Unentered = slices.DeleteFunc(changed, func(function string) bool { return entered[function] })
	}
	return found, nil
}

// touchesIn returns the touches of a package's cases in one build, and its changed functions.
func (s *survey) touchesIn(ctx context.Context, base, b *built) (touches []results.Touch, changed []string, err error) {
	if b.twin != nil && b.twin.like == base {
		return nil, b.twin.unlinked, nil
	}
	var asked []results.Key
	groups := map[results.Key]string{}
	for _, c := range s.Cases {
		if c.Build != b.source.Build || c.Package != b.source.Package || !s.runsEverywhere(c) {
			continue
		}
		groups[results.Key{Name: c.Name, Procs: c.Procs}] = c.Group
		if why, detail := s.obstacle(base, b, c); why != "" {
			touch := results.Touch{
				Package: c.Package,
				Name:    c.Name,
				Procs:   c.Procs,
				More:    true,
				Why:     why,
				Detail:  detail,
			}
			touches = append(touches, touch)
		} else {
			asked = append(asked, c.Key)
		}
	}
	if len(asked) > 0 {
		change, err := compare(ctx, base, b)
		if err != nil {
			return nil, nil, err
		}
		probed, err := change.Probe(ctx, asked, s.options(b))
		if err != nil {
			return nil, nil, err
		}
		s.cautionOfFiles(change.NonFixtures(), probed)
		after, err := s.touchedBySiblings(ctx, base, b, asked, probed)
		if err != nil {
			return nil, nil, err
		}
		touches, changed = slices.Concat(touches, probed, after), change.Functions()
	}
	for _, touch := range touches {
		s.touched[groups[results.Key{Name: touch.Name, Procs: touch.Procs}]] = true
	}
	return touches, changed, nil
}

// cautionOfFiles keeps a case from being cleared if it may read a changed file that is no fixture.
// Both sides run among today's files, so that part of the change is not measured.
func (s *survey) cautionOfFiles(files []string, touches []results.Touch) {
	if len(files) == 0 || len(touches) == 0 {
		return
	}
	named := fmt.Sprintf("%.200s", strings.Join(files, ", "))
	warning := "both sides run among today's files, so nothing measures the change to " + named
	if !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
	for _, touch := range touches {
		if touch.Why == results.ByFiles {
			s.caution(touch, results.ChangedFile,
				"may read a changed file, of which both sides get today's; move a fixture to testdata, "+
					"or embed the file")
		}
	}
}

// caution gives one to a touched case in every build.
func (s *survey) caution(touch results.Touch, kind results.CautionKind, text string) {
	caution := results.Caution{Kind: kind, Text: text}
	for i, c := range s.Cases {
		isCase := c.Package == touch.Package && c.Name == touch.Name && c.Procs == touch.Procs
		if isCase && !slices.Contains(c.Cautions, caution) {
			s.Cases[i].Cautions = append(c.Cautions, caution)
		}
	}
}

// obstacle says why a case is compared whatever it runs, if that is so.
func (s *survey) obstacle(base, b *built, c results.Case) (why results.TouchKind, detail string) {
	switch {
	case len(b.spec.Settings)+len(base.spec.Settings) > 0:
		return results.BySettings, "the settings differ"
	case base.spec.LacksTodays(c.Key) || b.spec.LacksTodays(c.Key):
		return results.ByDoubt, "the two sides do not have the same benchmark"
	case c.Problem != "" || b.Unchanged == "" || base.Unchanged == "":
		return results.ByDoubt, "one run does not meet all of a problem's inputs"
	case s.touched[c.Group]:
		return results.ByDoubt, "an earlier build touches it"
	default:
		return "", ""
	}
}

func (s *survey) options(b *built) reach.Options {
	// Names are worth less than verdicts, which the next package is waiting for.
	const partsForNames = 4
	o := reach.Options{
		Program: b.Program, Limits: s.Limits(), Scratch: s.Builder.Scratch, Benchtimes: []string{longRun},
		Until: s.until, ForNames: s.Budget() / partsForNames / time.Duration(len(s.built)-1),
	}
	if s.Benchtime != "" {
		o.Benchtimes = append(o.Benchtimes, s.Benchtime)
	}
	return o
}

// compare returns the change from one build of a package to another.
func compare(ctx context.Context, old, now *built) (*reach.Change, error) {
	files, err := build.ChangedFiles(ctx, old.spec, now.spec)
	if err != nil {
		return nil, err
	}
	compiled := func(b *build.Binary) *build.Compiled { return b.Compiled(cmp.Or(b.Unchanged, b.Path)) }
	return reach.Compare(compiled(old.binary), compiled(now.binary), files), nil
}
