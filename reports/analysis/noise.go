package analysis

import (
	"fmt"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// Noise is how far apart identical code came out.
type Noise struct {
	// Floor is the largest difference in time, as a fraction, that is put down to noise.
	Floor float64
	// Controls is the number of cases measured twice; with none, Floor is only its minimum.
	Controls int

	otherFloors map[string]float64
}

func noiseOf(file *results.File) Noise {
	cells := slices.Concat(file.Cells, file.UnselectedControls)
	floor, controls := stats.Floor(cells, results.TimeUnit)
	n := Noise{words.Round(floor, 2), controls, map[string]float64{}}
	for _, cell := range cells {
		for _, control := range cell.OtherControls {
			if _, known := n.otherFloors[control.Unit]; !known {
				n.otherFloors[control.Unit], _ = stats.Floor(cells, control.Unit)
			}
		}
	}
	return n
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

// String states the floor, or is empty if no control measured one.
func (n Noise) String() string {
	if n.Controls == 0 {
		return ""
	}
	return fmt.Sprintf("Differences under %s are not resolved here (from %s measured twice).",
		words.Percent(n.Floor), words.Count(n.Controls, "case"))
}

// toleranceOf is the largest difference, as a fraction, that a file's run calls the same.
func toleranceOf(file *results.File) float64 {
	if file.Run != nil && file.Run.Within > 0 {
		return file.Run.Within / 100
	}
	return stats.DefaultWithin
}
