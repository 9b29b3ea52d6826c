package analysis

import (
	"fmt"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// A sample is too short for a rare or growing cost, and a budget may not hold a long run for every case.
// A note counts the cases that had none. A warning names those on which a headline rests.

// owesLongRuns is false where the user asked for a preview, or chose the samples. Builds have a reason in each row.
func owesLongRuns(file *results.File) bool {
	run := file.Run
	return run != nil && run.Plan != nil && !run.Quick && run.Rounds == 0 && run.Benchtime == "" && !HasBuilds(file)
}

// timesOf is nil for a case that was not timed, or that its caution already names.
func timesOf(cell *results.Cell) *results.Samples {
	if times := cell.Unit(results.TimeUnit); times != nil && len(times.Values) > 0 && len(cell.Cautions) == 0 {
		return times
	}
	return nil
}

func lacksLongRun(cell *results.Cell) bool {
	times := timesOf(cell)
	return cell.Outcome.Kind == "" && times != nil && len(times.Long) == 0
}

// longRunNote is empty if no case lacks one.
func longRunNote(file *results.File) string {
	lacking, measured := 0, 0
	for _, cell := range file.Cells {
		if cell.Outcome.Kind == "" {
			measured++
		}
		if lacksLongRun(cell) {
			lacking++
		}
	}
	if lacking == 0 || !owesLongRuns(file) {
		return ""
	}
	return fmt.Sprintf("%s of %s had no long run, so a rare or growing cost is not ruled out there.",
		words.Exact(float64(lacking)), words.Count(measured, "measured case"))
}

// longRunWarnings names the leaders that had no long run, and the cases whose only one contradicts their samples.
func (r *Report) longRunWarnings() []string {
	var found remarks
	for _, g := range r.Groups {
		for _, p := range headlineLeaders(g) {
			if owesLongRuns(p.File) && lacksLongRun(p.Cell) {
				found.add("none", caseName(p.File, p.Cell), " is ahead, but had no long run, "+
					"so a rare or growing cost is not ruled out; raise --budget")
			}
		}
	}
	for _, p := range r.Points() {
		if times := timesOf(p.Cell); stats.LevelDisputed(times) && owesLongRuns(p.File) {
			long := unbounded(stats.LongMedian(times), 1)
			found.add("other", caseName(p.File, p.Cell), fmt.Sprintf(
				" took %s in a long run and %s in its samples, so it may have a rare or growing cost; raise --budget",
				long.Text(results.TimeUnit), p.Text(results.TimeUnit)))
		}
	}
	return found.sentences()
}

// headlineLeaders are the points that a group's overviews show to be ahead of a rival.
func headlineLeaders(g *Group) (leaders []*Point) {
	for _, q := range g.Overviews() {
		if l := q.Lead(); l != nil && len(l.Behind) > 0 {
			leaders = append(leaders, l.Best)
		}
	}
	return leaders
}
