package analysis

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/stats"

	descriptive "github.com/montanaflynn/stats"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/reports/words"
)

// warningsOf gathers what the files recorded and what their samples give away.
func warningsOf(files ...*results.File) []string {
	var warnings []string
	for i, name := range naming.ShortNames(files) {
		file := files[i]
		var failures remarks
		for _, cell := range file.Cells {
			if reason := cell.Outcome.Reason; cell.Outcome.IsFailure() {
				failures.add(reason, caseName(file, cell), ": "+reason)
			}
		}
		found := failures.sentences()
		if len(file.Cells) == 0 && len(files) > 1 {
			found = append(found, "it holds no results, or none that the filter matches")
		}
		found = slices.Concat(found, Cautions(file), unfinished(file), unsteady(file))
		for i := 0; i < len(found) && len(files) > 1; i++ {
			found[i] = name + ": " + found[i]
		}
		warnings = slices.Concat(warnings, slices.Compact(slices.Clone(file.Warnings)), found)
	}
	return warnings
}

// remarks gathers what is said of cases, so that each kind takes one line.
type remarks []remark

// remark has the text of its first case.
type remark struct {
	kind, text string
	cases      []string
}

func (r *remarks) add(kind, name, text string) {
	i := slices.IndexFunc(*r, func(known remark) bool { return known.kind == kind })
	if i < 0 {
		i, *r = len(*r), append(*r, remark{kind: kind, text: text})
	}
	(*r)[i].cases = append((*r)[i].cases, name)
}

func (r remarks) sentences() (sentences []string) {
	for _, remark := range r {
		text := remark.cases[0] + remark.text
		if others := remark.cases[1:]; len(others) > 0 {
			text += " (likewise " + words.List(others) + ")"
		}
		sentences = append(sentences, text)
	}
	return sentences
}

// Cautions are the sentences that name the cases of a file whose figures are in doubt.
func Cautions(file *results.File) []string {
	var cautions remarks
	var moved []string
	for _, cell := range file.Cells {
		for _, caution := range cell.Cautions {
			cautions.add(string(caution.Kind), caseName(file, cell), " "+caution.Text)
		}
		if effect := stats.LayoutEffect(cell, toleranceOf(file)); effect > 0 {
			moved = append(moved, cell.Name+" by "+words.Percent(effect))
		}
	}
	sentences := cautions.sentences()
	if len(moved) > 0 {
		sentences = append(sentences,
			"the layout of the code alone moves "+words.List(moved)+", so one plain build may be that far off")
	}
	return sentences
}

// CautionsOf returns what the run recorded of a case, and what its layouts show.
func CautionsOf(file *results.File, cell *results.Cell) []results.Caution {
	if len(cell.Control.Layouts) == 0 {
		return cell.Cautions
	}
	effect := stats.LayoutEffect(cell, toleranceOf(file))
	if effect == 0 {
		return cell.Cautions
	}
	text := "moves by about " + words.Percent(effect) +
		" with the layout of the code alone, so one plain build may be that much off"
	return append(slices.Clone(cell.Cautions), results.Caution{Kind: results.MovedByLayout, Text: text})
}

// caseName names a case by as much of its key as varies in its file.
func caseName(file *results.File, cell *results.Cell) string {
	var details []string
	for _, other := range file.Cells {
		if other.Name == cell.Name && other.Config.Pkg != cell.Config.Pkg {
			details = append(details, cell.Config.Pkg)
		} else if other.Name == cell.Name && other.Procs != cell.Procs {
			details = append(details, fmt.Sprint("procs=", cell.Procs))
		}
	}
	slices.Sort(details)
	return strings.TrimSuffix(
		cell.Name+" ("+results.JoinNonEmpty(", ", append(slices.Compact(details), cell.Config.Build)...)+")",
		" ()",
	)
}

// unfinished notices a run that was interrupted before its cases had enough rounds.
func unfinished(file *results.File) []string {
	if file.Run == nil || file.Run.Plan == nil || file.Finished {
		return nil
	}
	const advice = "the run is unfinished; puzzlebench run --resume --out with its folder completes it"
	if file.Run.Format > 1 {
		return []string{advice}
	}
	planned := map[string]int{}
	for _, group := range file.Run.Plan.Groups {
		for _, step := range group.Steps {
			planned[step.Name] = step.Rounds
		}
	}
	for _, cell := range file.Cells {
		if cell.Outcome.Kind == "" && len(cell.Samples[0].Values) < planned[cell.Name] {
			return []string{advice}
		}
	}
	return nil
}

// unsteady looks at the times for wide spread, outliers and drift.
func unsteady(file *results.File) []string {
	const wideSpread, madToDeviation, far, manyOutliers = 0.15, 1.4826, 0.1, 0.02
	var wide []string
	outliers, samples := 0, 0
	const stretches = 12
	byRound, lastRound := map[int]descriptive.Float64Data{}, 0
	for _, cell := range file.Cells {
		if times := cell.Unit(results.TimeUnit); times != nil && len(times.Rounds) > 0 {
			lastRound = max(lastRound, slices.Max(times.Rounds))
		}
	}
	for _, cell := range file.Cells {
		times := cell.Unit(results.TimeUnit)
		if times == nil || len(times.Values) < stats.FewestSamples || cell.Outcome.Kind == results.Failed {
			continue
		}
		// These fail only for fewer samples than were just checked for.
		sorted := slices.Sorted(slices.Values(times.Values))
		median, _ := descriptive.Median(sorted)
		deviation, _ := descriptive.MedianAbsoluteDeviation(sorted)
		beyond, _ := descriptive.QuartileOutliers(sorted)
		if median <= 0 {
			continue
		}
		if madToDeviation*deviation/median > wideSpread {
			wide = append(wide, cell.Name)
		}
		samples += len(sorted)
		for _, value := range beyond.Extreme {
			if math.Abs(value/median-1) > far { // with no spread at all, any other value counts as extreme
				outliers++
			}
		}
		for i, round := range times.Rounds {
			if file.Run != nil &&
				file.Run.Format > 1 { // each round is one group's, so they are taken in stretches of the run
				round = stretches * round / (lastRound + 1)
			}
			byRound[round] = append(byRound[round], times.Values[i]/median)
		}
	}
	warnings := drift(byRound)
	if len(wide) > 0 {
		warnings = append(
			warnings,
			fmt.Sprintf("wide spread: the times of %s vary by more than %s, such as %s",
				words.Count(len(wide), "case"), words.Percent(wideSpread), wide[0]),
		)
	}
	if share := float64(outliers) / float64(samples); share > manyOutliers {
		warnings = append(
			warnings,
			fmt.Sprintf("outliers: %s of the samples lie far from the rest; medians are little affected",
				words.Percent(share)),
		)
	}
	return warnings
}

// drift is given each round's times relative to their cases' medians.
func drift(byRound map[int]descriptive.Float64Data) []string {
	const steadyTrend, notable = 0.6, 0.05
	var rounds, levels descriptive.Float64Data
	for _, round := range slices.Sorted(maps.Keys(byRound)) {
		level, _ := descriptive.Median(byRound[round])
		rounds, levels = append(rounds, float64(round)), append(levels, level)
	}
	trend, err := descriptive.Spearman(rounds, levels)
	if len(rounds) < stats.FewestSamples || err != nil || math.Abs(trend) < steadyTrend {
		return nil
	}
	early, _ := descriptive.Median(levels[:len(levels)/3])
	late, _ := descriptive.Median(levels[len(levels)-len(levels)/3:])
	change, direction := late/early-1, "rose"
	if change < 0 {
		direction = "fell"
	}
	if math.Abs(change) < notable {
		return nil
	}
	return []string{
		fmt.Sprintf("drift: times %s by %s from the first rounds to the last; paired ratios are little affected",
			direction, words.Percent(math.Abs(change))),
	}
}
