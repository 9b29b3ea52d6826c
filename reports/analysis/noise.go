package analysis

import (
	"fmt"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// Noise is how far apart identical code came out, in some cases that were each measured twice.
type Noise struct {
	// Floor is the largest difference in time, as a fraction, that is put down to noise.
	Floor float64
	// Controls is the number of those cases; with none, Floor is only a minimum.
	Controls int

	otherFloors map[string]float64
}

func noiseOf(controls []*results.Cell) Noise {
	floor, counted := stats.Floor(controls, results.TimeUnit)
	n := Noise{words.Round(floor, 2), counted, map[string]float64{}}
	for _, cell := range controls {
		for _, control := range cell.OtherControls {
			if _, known := n.otherFloors[control.Unit]; !known {
				n.otherFloors[control.Unit], _ = stats.Floor(controls, control.Unit)
			}
		}
	}
	return n
}

// TypicalNoise is that of all of a file's controls.
func TypicalNoise(file *results.File) Noise {
	return noiseOf(slices.Concat(file.Cells, file.UnselectedControls))
}

// noiseByCell gives each cell the noise of its own group: that of the controls which ran in its rounds.
func noiseByCell(file *results.File) map[*results.Cell]Noise {
	controls := map[int][]*results.Cell{}
	for _, cell := range slices.Concat(file.Cells, file.UnselectedControls) {
		for _, round := range cell.Control.Rounds {
			controls[round] = append(controls[round], cell)
		}
	}
	byRound, byCell := map[int]Noise{0: noiseOf(nil)}, map[*results.Cell]Noise{}
	for _, cell := range file.Cells {
		round := 0
		if len(cell.Samples) > 0 {
			rounds := cell.Samples[0].Rounds
			if i := slices.IndexFunc(rounds, func(round int) bool { return controls[round] != nil }); i >= 0 {
				round = rounds[i]
			}
		}
		if _, known := byRound[round]; !known {
			byRound[round] = noiseOf(controls[round])
		}
		byCell[cell] = byRound[round]
	}
	return byCell
}

// floorOf gives a unit with no controls of its own the floor of time if it is
// a time or a rate, as it then shares that noise.
func (n Noise) floorOf(unit string) float64 {
	if floor, known := n.otherFloors[unit]; known {
		return floor
	}
	if words.IsTime(unit) || words.IsRate(unit) {
		return n.Floor
	}
	return stats.LeastFloor
}

// String states a run's typical floor, or is empty if no control measured one.
func (n Noise) String() string {
	if n.Controls == 0 {
		return ""
	}
	return fmt.Sprintf("Differences under a group's own noise floor are not resolved. That is typically %s here "+
		"(from %s measured twice).", words.Percent(n.Floor), words.Count(n.Controls, "case"))
}

// toleranceOf is the largest difference, as a fraction, that a file's run calls the same.
func toleranceOf(file *results.File) float64 { return ruleOf(file, Time, 0).Within }

// ruleOf is the rule that a file's schedule worked to, for any of its units.
func ruleOf(file *results.File, unit Unit, floor float64) stats.Rule {
	const firstWithLongRuns = 3
	rule := stats.Rule{Within: stats.DefaultWithin}
	if file.Run != nil {
		rule = stats.RuleOf(file.Run.Settings)
		rule.NeedsLongRun = rule.NeedsLongRun && file.Run.Format >= firstWithLongRuns
	}
	rule.Unit, rule.Better, rule.Floor = unit.Name, unit.Better, floor
	return rule
}
