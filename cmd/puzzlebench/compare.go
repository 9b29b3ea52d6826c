package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"puzzlebench/reports"
	"puzzlebench/reports/gate"
)

type compareFlags struct {
	out, filter    string
	limits, ignore []string
	strict         bool
	reports.Options
}

func (a *app) compareCommand() *cobra.Command {
	var f compareFlags
	command := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show what changed between two result files or run folders",
		Example: `  puzzlebench compare old.txt new.txt
  puzzlebench compare before/ after/ --out change --fail-above 10 --fail-above allocs/op=0`,
		Args: takes(2, 2),
		RunE: func(_ *cobra.Command, inputs []string) error { return a.compare(inputs, f) },
	}
	flagGroups(command, flagGroup{"Everyday flags", func(flags *pflag.FlagSet) {
		addGateFlags(flags, &f.limits, &f.strict)
		flags.StringVar(&f.out, "out", "", "also write compare.md, changes.md, changes.csv and charts to this `DIR`")
		addFilterFlag(flags, &f.filter)
	}}, flagGroup{"Other flags", func(flags *pflag.FlagSet) {
		flags.StringSliceVar(&f.ignore, "ignore", nil, "with `procs`, compare cases whose GOMAXPROCS differs")
		addFormatFlag(flags, &f.Options, "svg", "png")
		addForceFlag(flags, &f.Options)
	}})
	return command
}

func addGateFlags(flags *pflag.FlagSet, limits *[]string, strict *bool) {
	flags.StringArrayVar(limits, "fail-above", nil,
		"exit with 1 if a case fails or is worse by over `[UNIT=]PERCENT`, and with 2 if that cannot be judged")
	flags.BoolVar(strict, "strict", false, "also exit with 2 if any case is not cleared")
}

var errStrictAlone = errors.New("--strict needs a limit to be strict about; add --fail-above")

func (a *app) compare(inputs []string, f compareFlags) error {
	limits, err := gate.ParseLimits(f.limits)
	if err := cmp.Or(err, f.Validate()); err != nil {
		return err
	}
	if f.strict && len(limits) == 0 {
		return errStrictAlone
	}
	if slices.ContainsFunc(f.ignore, func(key string) bool { return key != "procs" }) {
		return errors.New("--ignore takes only procs")
	}
	files, err := a.load(inputs, f.filter)
	if err != nil {
		return err
	}
	comparison, err := reports.Compare(files[0], files[1], len(f.ignore) > 0)
	if err != nil {
		if ruling := gate.JudgeAlone(files[1]); len(limits) > 0 && ruling.Status == gate.Failed {
			return a.announce(ruling)
		}
		return err
	}
	text := comparison.Text()
	if f.out != "" {
		if err := comparison.Write(f.out, f.Options); err != nil {
			return err
		}
		text += "\nComparison: " + filepath.Join(f.out, "compare.md") + "\n"
	}
	a.print(text)
	a.warn(comparison.Warnings())
	if len(limits) == 0 {
		return nil
	}
	return a.announce(gate.Gate{Limits: limits, Strict: f.strict}.Judge(comparison.Changes))
}

// announce ends a command with a gate's ruling, and gives it the status that goes with that.
func (a *app) announce(ruling gate.Ruling) error {
	a.print("\n")
	for _, line := range ruling.Details {
		a.print(line + "\n")
	}
	switch ruling.Status {
	case gate.Passed:
		a.print(ruling.Summary + "\n")
		return nil
	case gate.Failed:
		return checkFailed{errors.New(ruling.Summary)}
	default:
		return errors.New(ruling.Summary)
	}
}
