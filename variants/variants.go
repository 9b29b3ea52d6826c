// Package variants holds the three puzzles, each a package below it that is written as a user would write a problem.
//
// They are measured and verified by the code that serves any problem, from their directives. This package adds what
// only a puzzle has: its source, for a program that runs with no repository, and the table by which one typed input is
// solved. A new variant joins that table when cmd/generate runs.
package variants

import (
	"embed"
	"io/fs"

	"puzzlebench/variants/convert"
	"puzzlebench/variants/elevator"
	"puzzlebench/variants/password"
)

//go:embed convert password elevator internal/queue
var sources embed.FS

// Sources holds the folders below this package.
func Sources() fs.FS { return sources }

// Puzzles returns the puzzles.
func Puzzles() []Puzzle {
	return []Puzzle{
		newPuzzle(Puzzle{Name: "convert", Arguments: "X Y N", Default: "memo-table"},
			convertSolvers, convert.Parse, convert.Path),
		newPuzzle(Puzzle{Name: "password", Arguments: "FROM TO", Default: "bfs-bidirectional"},
			passwordSolvers, password.Parse, password.Path),
		newPuzzle(Puzzle{Name: "elevator", Arguments: "STOREY", Default: "swar"},
			elevatorSolvers, elevator.Parse, elevator.Path),
	}
}
