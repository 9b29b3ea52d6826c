package bench

import (
	"testing"

	"puzzlebench/variants/convert"
	"puzzlebench/variants/elevator"
	"puzzlebench/variants/password"
)

func BenchmarkConvert(b *testing.B)  { runPuzzle(b, convert.Puzzle()) }
func BenchmarkPassword(b *testing.B) { runPuzzle(b, password.Puzzle()) }
func BenchmarkElevator(b *testing.B) { runPuzzle(b, elevator.Puzzle()) }
