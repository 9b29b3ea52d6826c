package bench

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/suite"
	"puzzlebench/variants"
)

// Target presents the puzzles to the runner. This program must call [Main] with
// the same puzzles when it is started with -test flags.
func Target(puzzles []variants.Puzzle) (suite.Target, error) {
	binary, err := os.Executable()
	target := suite.Target{Binary: binary, Package: "puzzlebench/bench"}
	target.TimedIn, target.SourcePackages = "puzzlebench/variants.timedPass", "puzzlebench/variants/..."
	sources := map[string]fs.FS{}
	target.Source = func(file string) ([]byte, error) {
		if folder := sources[path.Base(path.Dir(file))]; folder != nil {
			return fs.ReadFile(folder, path.Base(file))
		}
		return nil, fs.ErrNotExist
	}
	for _, puzzle := range puzzles {
		d := puzzle.Describe()
		target.Puzzles = append(target.Puzzles, describe(puzzle.Function(), d))
		maps.Copy(sources, d.Sources)
		for _, c := range puzzle.Cases() {
			workload := c.Function + "/" + c.Workload + "/"
			opensReport := c.Headline && c.Workload == d.Workloads[0].Name && c.Size == slices.Max(d.HeadlineSizes)
			answers := func(q variants.Comparison) bool { return q.First && slices.Contains(q.Variants, c.Variant) }
			target.Cases = append(target.Cases, suite.Case{
				Name:      c.Name(),
				Group:     workload + fmt.Sprint(c.Size),
				Series:    workload + c.Variant,
				Size:      float64(c.Size),
				Quick:     c.Quick,
				Essential: c.Essential,
				Headline:  c.Headline,
				Calls:     c.Inputs,
				Profiled:  opensReport && slices.Contains(d.Profiled, c.Variant),
				Focus:     opensReport && slices.ContainsFunc(d.Comparisons, answers),
				Prepare:   func() runner.Preparation { return prepare(c) },
			})
		}
	}
	return target, err
}

func prepare(c variants.Case) runner.Preparation {
	job, err := c.Load()
	if errors.Is(err, variants.ErrUnavailable) {
		return runner.Preparation{Skip: results.Unavailable + ": " + err.Error()}
	} else if err != nil {
		return runner.Preparation{Skip: "size limit: " + err.Error()}
	}
	preparation := runner.Preparation{Facts: func() map[string]float64 {
		facts := map[string]float64{}
		maps.Copy(facts, job.Counts())
		if job.RealSize != c.Size {
			facts[results.RealSizeFact] = float64(job.RealSize)
		}
		return facts
	}}
	if job.Expected != nil {
		preparation.Env = []string{digestVariable + "=" + digest(job.Expected())}
	}
	return preparation
}

func describe(function string, d variants.Description) results.Problem {
	described := results.Problem{
		Function: function, Title: d.Title, Summary: d.Summary, Baseline: d.Baseline,
		SizeKey: d.SizeKey, SizeLabel: d.SizeLabel, SizeIsExponent: d.SizeIsExponent, Element: d.Element,
	}
	if d.Elements != nil {
		described.Elements = map[int64]int64{}
		for _, size := range d.Sizes {
			described.Elements[size] = d.Elements(size)
		}
	}
	for _, w := range d.Workloads {
		described.Workloads = append(described.Workloads, results.Workload(w))
	}
	for _, c := range d.Comparisons {
		described.Comparisons = append(described.Comparisons, results.Comparison(c))
	}
	for _, v := range d.Variants {
		for _, timed := range v.Timed {
			described.Variants = append(described.Variants, results.Variant{
				Name:     timed.Name,
				Label:    timed.Label,
				Role:     results.Role(timed.Role),
				Idea:     v.Idea,
				Source:   v.Source,
				Support:  v.Support,
				Improves: v.Improves,
			})
		}
	}
	return described
}
