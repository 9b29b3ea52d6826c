package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
	"puzzlebench/bench/results/store"
	"puzzlebench/reports"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// outFolder is where everything goes that has no --out.
var outFolder = filepath.Join("reports", "out")

func addFormatFlag(flags *pflag.FlagSet, options *reports.Options, defaults ...string) {
	usage := "chart formats: any of svg, png and pdf"
	if defaults == nil {
		usage += " (default: svg, and png too for the highlights)"
	}
	flags.StringSliceVar(&options.Formats, "format", defaults, usage)
}

func addForceFlag(flags *pflag.FlagSet, options *reports.Options) {
	flags.BoolVar(&options.Force, "force", false, "replace files that were edited, or that puzzlebench did not write")
}

func addLayoutFlags(flags *pflag.FlagSet, layout *results.Layout) {
	flags.StringVar(&layout.X, "x", "", "the `KEY` that is the size, or procs (default: worked out from the names)")
	flags.StringVar(&layout.Series, "series", "",
		"the `KEY` that is the variant, or func, file or procs (default: worked out)")
	flags.StringVar(&layout.Name, "name", "", "a `REGEXP` for whole names, whose named groups become the keys")
	flags.StringVar(&layout.Baseline, "baseline", "", "the variant that ratios are taken against")
}

func addFilterFlag(flags *pflag.FlagSet, filter *string) {
	flags.StringVar(filter, "filter", "", "keep only cases whose name matches this `REGEXP`")
}

func (a *app) reportCommand() *cobra.Command {
	var out, filter string
	var options reports.Options
	command := &cobra.Command{
		Use:   "report INPUT...",
		Short: "Chart run folders, saved benchmark output, or standard input (-)",
		Example: `  puzzlebench report reports/out/latest --format svg,png,pdf
  puzzlebench report bench.txt --x n --series impl --baseline map
  puzzlebench report laptop/ server/ --out both`,
		Args: takes(1, -1),
		RunE: func(_ *cobra.Command, inputs []string) error {
			if err := options.Validate(); err != nil {
				return err
			}
			files, err := a.load(inputs, filter)
			if err != nil {
				return err
			}
			if len(files) == 1 && files[0].Run != nil {
				out, options.Layout = cmp.Or(out, files[0].Name), layoutOf(files[0].Run, options.Layout)
			}
			return a.report(files, cmp.Or(out, filepath.Join(outFolder, "report")), options)
		},
	}
	flagGroups(command, flagGroup{"Everyday flags", func(flags *pflag.FlagSet) {
		flags.StringVar(&out, "out", "",
			"the `DIR` to write to (default: the run folder if there is just one, or else reports/out/report)")
		addFilterFlag(flags, &filter)
		addFormatFlag(flags, &options)
		addForceFlag(flags, &options)
	}}, flagGroup{"How names are read", func(flags *pflag.FlagSet) { addLayoutFlags(flags, &options.Layout) }})
	return command
}

// layoutOf lets a run's own layout stand wherever the flags are silent.
func layoutOf(run *results.Run, flags results.Layout) results.Layout {
	if run == nil || flags.X != "" || flags.Series != "" || flags.Name != "" {
		return flags
	}
	layout := run.Layout
	layout.Baseline = cmp.Or(flags.Baseline, layout.Baseline)
	return layout
}

func (a *app) load(inputs []string, filter string) ([]*results.File, error) {
	var selection *regexp.Regexp
	if filter != "" {
		var err error
		if selection, err = regexp.Compile(filter); err != nil {
			return nil, fmt.Errorf("--filter: %w", err)
		}
	}
	var files []*results.File
	for i, input := range inputs {
		var file *results.File
		var err error
		switch {
		case input != "-":
			file, err = store.Load(input, selection)
		case slices.Contains(inputs[:i], "-"):
			err = errors.New("standard input (-) can be read only once")
		default:
			file, err = benchtext.Read(a.stdin, "stdin", selection)
		}
		if errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("cannot read %s: %w", input, errors.Unwrap(err))
		} else if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (a *app) report(files []*results.File, dir string, options reports.Options) error {
	outcome, err := reports.Report(files, dir, options)
	if err != nil {
		return err
	}
	a.warn(outcome.Warnings)
	blocks := []string{strings.Join(outcome.Answers, "\n"), outcome.Leaders, strings.Join(outcome.Notes, "\n")}
	for _, block := range blocks {
		if block != "" {
			a.print(strings.TrimRight(block, "\n") + "\n\n")
		}
	}
	if outcome.OnlyChanges {
		a.print("Changes: " + filepath.Join(dir, "changes.md") + "\n")
		return nil
	}
	a.print("Charts to start with: " + filepath.Join(dir, "highlights") + "\n")
	a.print("Report: " + filepath.Join(dir, "index.html") + "\n")
	return nil
}
