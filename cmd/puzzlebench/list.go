package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"puzzlebench/bench/suite"
	"puzzlebench/variants"
)

func (a *app) listCommand() *cobra.Command {
	var cases bool
	command := &cobra.Command{
		Use:     "list [PUZZLE... | PACKAGE...]",
		Short:   "List the puzzles with their variants and workloads, or a package's cases",
		Example: "  puzzlebench list elevator\n  puzzlebench list --cases | grep bfs-ring",
		RunE: func(_ *cobra.Command, names []string) error {
			if a.puzzlesNamed(names) == nil {
				return a.inspect(names, "", suite.ToList, func(assembly *suite.Assembly) {
					for _, c := range assembly.Cases {
						a.print(c.Name + "\n")
					}
				})
			}
			var blocks []string
			for _, puzzle := range a.puzzlesNamed(names) {
				if !cases {
					blocks = append(blocks, describe(puzzle.Describe()))
					continue
				}
				for _, c := range puzzle.Cases() {
					a.print(c.Name + "\n")
				}
			}
			a.print(strings.Join(blocks, "\n"))
			return nil
		},
	}
	command.Flags().BoolVar(&cases, "cases", false, "list the name of every benchmark case instead")
	return command
}

func describe(d variants.Description) string {
	var variantRows, workloadRows, comparisonRows [][]string
	for _, v := range d.Variants {
		remark := v.Limit
		switch {
		case v.Unavailable != "":
			remark = "unavailable: " + v.Unavailable
		case v.Name == d.Baseline:
			remark += " (baseline)"
		case v.Role != variants.Ranked:
			remark += " (" + string(v.Role) + ")"
		}
		variantRows = append(variantRows, []string{"    " + v.Name, v.Label, remark})
	}
	for _, w := range d.Problem.Workloads {
		workloadRows = append(workloadRows, []string{"    " + w.Name, w.Summary})
	}
	for _, c := range d.Comparisons {
		comparisonRows = append(comparisonRows, []string{"    " + c.Name, c.Question, strings.Join(c.Variants, ", ")})
	}
	return fmt.Sprintf(
		"%s %s\n  %s\n  variants:\n%s  workloads:\n%s  comparisons:\n%s  sizes (%s): %s\n",
		d.Name,
		d.Arguments,
		d.Summary,
		columns(variantRows),
		columns(workloadRows),
		columns(comparisonRows),
		d.SizeKey,
		strings.Trim(fmt.Sprint(d.Sizes), "[]"),
	)
}

func columns(rows [][]string) string {
	var out strings.Builder
	aligned := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(aligned, strings.Join(row, "\t")) // a builder takes everything
	}
	_ = aligned.Flush()
	return out.String()
}
