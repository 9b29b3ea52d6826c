package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"puzzlebench/bench/problem"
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
			if puzzlesNamed(names) == nil {
				return a.inspect(names, "", suite.ToList, func(assembly *suite.Assembly) {
					for _, c := range assembly.Cases {
						a.print(c.Name + "\n")
					}
				})
			}
			var blocks []string
			for _, puzzle := range puzzlesNamed(names) {
				d, err := problem.ReadTree(variants.Sources(), puzzle.Name)
				if err != nil {
					return err
				}
				if !cases {
					blocks = append(blocks, describe(puzzle, d))
					continue
				}
				for _, c := range d.Cases() {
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

func describe(puzzle variants.Puzzle, d *problem.Declared) string {
	p := d.Describe()
	var variantRows, workloadRows, comparisonRows [][]string
	for _, v := range d.Listed() {
		variantRows = append(variantRows, []string{"    " + v.Name, cmp.Or(v.Label, v.Name), remark(puzzle, d, v)})
	}
	for _, w := range p.Workloads {
		workloadRows = append(workloadRows, []string{"    " + w.Name, w.Summary})
	}
	for _, c := range p.Comparisons {
		comparisonRows = append(comparisonRows, []string{"    " + c.Name, c.Question, strings.Join(c.Variants, ", ")})
	}
	return fmt.Sprintf("%s %s\n  %s\n  variants:\n%s  workloads:\n%s  comparisons:\n%s  sizes (%s): %s\n",
		puzzle.Name, puzzle.Arguments, p.Summary, columns(variantRows), columns(workloadRows), columns(comparisonRows),
		p.SizeKey, strings.Trim(fmt.Sprint(d.Workloads[0].Sizes), "[]"))
}

// remark gives a variant's limits and its part in the rankings, or why it cannot run here.
func remark(puzzle variants.Puzzle, d *problem.Declared, v *problem.Variant) string {
	var words []string
	if i := slices.IndexFunc(puzzle.Variants, func(s variants.Variant) bool { return s.Name == v.Name }); i >= 0 {
		solver := puzzle.Variants[i]
		if err := solver.Unavailable(); err != nil {
			return "unavailable: " + err.Error()
		}
		if v.Max > 0 {
			words = append(words, solver.SizeKey, "≤", humanize.Comma(v.Max))
		}
	}
	if v.Limit != "" {
		words = append(words, "if", v.Limit)
	}
	switch {
	case v == d.Baseline:
		words = append(words, "(baseline)")
	case v.Floor:
		words = append(words, "(floor)")
	case v.Wrong:
		words = append(words, "(counter-example)")
	case v.Build != "":
		words = append(words, "(prepared)")
	}
	return strings.Join(words, " ")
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
