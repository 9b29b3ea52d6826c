package bench

import (
	"errors"
	"io/fs"
	"maps"
	"path"

	"puzzlebench/bench/results"
	"puzzlebench/variants"
)

// Catalogue presents the puzzles to the runner. This program must call [Main] with
// the same puzzles when it is started with -test flags.
func Catalogue(puzzles []variants.Puzzle) *results.Catalogue {
	catalogue := &results.Catalogue{
		Package: "puzzlebench/bench", TimedIn: "puzzlebench/variants.timedPass",
		Sources: map[string]fs.FS{},
	}
	for _, puzzle := range puzzles {
		d := puzzle.Describe()
		catalogue.Problems = append(catalogue.Problems, d.Problem)
		for folder, files := range d.Sources {
			catalogue.Sources[path.Join("puzzlebench/variants", folder)] = files
		}
		for _, c := range puzzle.Cases() {
			c.Prepare = func(int) results.Preparation { return prepare(c) }
			catalogue.Cases = append(catalogue.Cases, c.Case)
		}
	}
	return catalogue
}

func prepare(c variants.Case) results.Preparation {
	job, err := c.Load()
	if errors.Is(err, variants.ErrUnavailable) {
		return results.Preparation{Outcome: results.Skip(results.Unavailable, err.Error())}
	} else if err != nil {
		return results.Preparation{Outcome: results.Skip(results.BeyondLimit, err.Error())}
	}
	preparation := results.Preparation{Facts: func() map[string]float64 {
		facts := map[string]float64{}
		maps.Copy(facts, job.Counts())
		if job.RealSize > 0 && float64(job.RealSize) != c.Size {
			facts[results.RealSizeFact] = float64(job.RealSize)
		}
		return facts
	}}
	if job.Expected != nil {
		preparation.Env = []string{digestVariable + "=" + digest(job.Expected())}
	}
	return preparation
}
