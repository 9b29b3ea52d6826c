package store

import (
	"slices"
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
}
