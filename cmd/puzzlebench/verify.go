package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"puzzlebench/bench/suite"
)

func (a *app) verifyCommand() *cobra.Command {
	var tags string
	command := &cobra.Command{
		Use:     "verify [PUZZLE... | PACKAGE...]",
		Short:   "Check every variant's answers, of the puzzles or of your own problem",
		Example: "  puzzlebench verify\n  puzzlebench verify elevator\n  puzzlebench verify ./dedupe",
		RunE: func(_ *cobra.Command, args []string) error {
			wrong, err := a.verify(args, tags)
			if err == nil && len(wrong) > 0 {
				return checkFailed{fmt.Errorf("verification failed for %s", strings.Join(wrong, ", "))}
			}
			return err
		},
	}
	command.Flags().StringVar(&tags, "tags", "", "build tags for the package")
	return command
}

func (a *app) verify(packages []string, tags string) (wrong []string, _ error) {
	err := a.inspect(packages, tags, suite.ToVerify, func(assembly *suite.Assembly) {
		var rows [][]string
		for _, report := range assembly.Checks {
			name := report.Problem.Function
			if assembly.BuiltIn != nil {
				name = strings.ToLower(name) // as the commands take it
			}
			for _, v := range report.Variants {
				if rows = append(rows, []string{name, v.Name, v.String()}); v.HasFailed() {
					wrong = append(wrong, v.Name)
				}
			}
		}
		a.print(columns(rows))
		a.warn(assembly.Warnings)
	})
	return wrong, err
}
