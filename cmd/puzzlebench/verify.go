package main

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"puzzlebench/variants"
)

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "verify",
		Short:   "Hold every variant to its puzzle's oracle, on all small inputs and some large ones",
		Example: "  puzzlebench verify",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			var unexpected []string
			for _, puzzle := range a.puzzles {
				verdicts, err := puzzle.Verify()
				if err != nil {
					return checkFailed{err}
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
			if len(unexpected) > 0 {
				return checkFailed{fmt.Errorf("verification failed for %s", strings.Join(unexpected, ", "))}
			}
			return nil
		},
	}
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
