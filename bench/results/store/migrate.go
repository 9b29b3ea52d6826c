package store

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/results"
)

// migrate fills in what an earlier format left unsaid. The folder itself is never changed.
func migrate(file *results.File) {
	// Format 1 had no last line. A run that ended early on purpose said so in a warning.
	endedOnPurpose := func(warning string) bool { return strings.Contains(warning, "kept to its budget by ending") }
	if file.Run.Format == 1 && slices.ContainsFunc(file.Warnings, endedOnPurpose) {
		file.Finished = true
	}
	if len(file.Run.Cases) == 0 && len(file.Run.Problems) > 0 {
		file.Run.Cases = casesFromNames(file)
	}
}

// Formats 1 and 2 kept a case's place only in its name.
var placeInName = regexp.MustCompile(`^(\w+)/workload=([^/]+)/variant=([^/]+)/\w+=(\d+)$`)

func casesFromNames(file *results.File) (cases []results.Case) {
	for _, cell := range file.Cells {
		if part := placeInName.FindStringSubmatch(cell.Name); part != nil {
			size, _ := strconv.ParseFloat(part[4], 64) // it is all digits
			cases = append(cases, results.Case{
				Key:   results.Key{Package: cell.Config.Pkg, Name: cell.Name},
				Place: results.Place{Problem: part[1], Workload: part[2], Variant: part[3], Size: size},
			})
		}
	}
	return cases
}
