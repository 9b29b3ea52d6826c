package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"puzzlebench/internal/report/publish"

	"github.com/spf13/cobra"
)

func (a *app) compareCommand() *cobra.Command {
	var out, filter string
	var limit float64
	var options publish.Options
	command := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show what changed between two result files or run folders",
		Example: `  puzzlebench compare old.txt new.txt
  puzzlebench compare before/ after/ --out change --fail-above 10`,
		Args: takes(2, 2),
		RunE: func(command *cobra.Command, inputs []string) error {
			if !(limit >= 0) || math.IsInf(limit, 0) {
				return errors.New("--fail-above must be a percentage of 0 or more")
			}
			comparison, err := a.compare(inputs, filter, out, options)
			if err != nil || !command.Flags().Changed("fail-above") {
				return err
			}
			slowdowns, err := comparison.Slowdowns(limit)
			if len(slowdowns) > 0 {
				return checkFailed{fmt.Errorf("slower by over %g%%: %s", limit, strings.Join(slowdowns, ", "))}
			}
			return err
		},
	}
	command.Flags().StringVar(&out, "out", "", "also write compare.md and charts to this `DIR`")
	command.Flags().Float64Var(&limit, "fail-above", 0, "exit with 1 on a resolved slowdown of over this `PERCENT`")
	addFilterFlag(command.Flags(), &filter)
	addFormatFlag(command.Flags(), &options, "svg", "png")
	return command
}

func (a *app) compare(inputs []string, filter, out string, options publish.Options) (*publish.Comparison, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	files, err := a.load(inputs, filter)
	if err != nil {
		return nil, err
	}
	comparison, err := publish.Compare(files[0], files[1])
	if err != nil {
		return nil, err
	}
	text := comparison.Text()
	if out != "" {
		if err := comparison.Write(out, options); err != nil {
			return nil, err
		}
		text += "\nComparison: " + filepath.Join(out, "compare.md") + "\n"
	}
	a.print(text)
	a.warn(comparison.Warnings())
	return comparison, nil
}
