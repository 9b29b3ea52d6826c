package main

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"puzzlebench/bench/suite"
	"puzzlebench/variants"
)

func (a *app) verifyCommand() *cobra.Command {
	var tags string
	command := &cobra.Command{
		Use:     "verify [PUZZLE... | PACKAGE...]",
		Short:   "Check every variant's answers, of the puzzles or of your own problem",
		Example: "  puzzlebench verify\n  puzzlebench verify elevator\n  puzzlebench verify ./dedupe",
		RunE: func(_ *cobra.Command, args []string) error {
			verify := func() ([]string, error) { return a.verifyPackages(args, tags) }
			if puzzles := a.puzzlesNamed(args); puzzles != nil {
				verify = func() ([]string, error) { return a.verifyPuzzles(puzzles) }
			}
			wrong, err := verify()
			if err == nil && len(wrong) > 0 {
				return checkFailed{fmt.Errorf("verification failed for %s", strings.Join(wrong, ", "))}
			}
			return err
		},
	}
	command.Flags().StringVar(&tags, "tags", "", "build tags for the package")
	return command
}

func (a *app) verifyPuzzles(puzzles []variants.Puzzle) (unexpected []string, _ error) {
	for _, puzzle := range puzzles {
		verdicts, err := puzzle.Verify()
		if err != nil {
			return nil, checkFailed{err}
		}
		var rows [][]string
		name := strings.ToLower(puzzle.Function())
		for _, v := range verdicts {
			rows = append(rows, []string{name, v.Variant, verdictText(v)})
			if !v.AsExpected() {
				unexpected = append(unexpected, name+" "+v.Variant)
			}
		}
		a.print(columns(rows))
	}
	return unexpected, nil
}

func (a *app) verifyPackages(packages []string, tags string) (wrong []string, _ error) {
	err := a.inspect(packages, tags, suite.ToVerify, func(assembly *suite.Assembly) {
		var rows [][]string
		for _, report := range assembly.Checks {
			for _, v := range report.Variants {
				if rows = append(rows, []string{report.Problem.Function, v.Name, v.String()}); v.HasFailed() {
					wrong = append(wrong, v.Name)
				}
			}
		}
		a.print(columns(rows))
		a.warn(assembly.Warnings)
	})
	return wrong, err
}

func verdictText(v variants.Verdict) string {
	checked := humanize.Comma(int64(v.Checked))
	wrong := fmt.Sprintf("on %s of %s inputs; the smallest: %s", humanize.Comma(int64(v.Wrong)), checked, v.FirstWrong)
	switch {
	case v.Unavailable != "":
		return "unavailable: " + v.Unavailable
	case v.Wrong == 0:
		return "ok on " + checked + " inputs"
	case v.Role == variants.CounterExample:
		return "counter-example, wrong as expected " + wrong
	default:
		return "WRONG " + wrong
	}
}
