package main

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"puzzlebench/reports"
	"puzzlebench/reports/figure"
)

func (a *app) chartCommand() *cobra.Command {
	var run, out string
	var options reports.Options
	command := &cobra.Command{
		Use:   "chart NAME --run DIR --out FILE",
		Short: "Draw one chart of a run, the way you want it",
		Example: `  puzzlebench chart map-or-array --run reports/out/latest --out slide.png --size 1280x720 --theme dark
  puzzlebench chart lookup-time --run bench.txt --out a.svg --variants map,slice --label 'map=map[int]bool' --to 128`,
		Args: takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := a.loadRun(run, &options)
			if err != nil {
				return err
			}
			if err := reports.Chart(file, args[0], chartSettings(command.Flags()), out, options); err != nil {
				return err
			}
			a.print("Wrote " + out + "\n")
			return nil
		},
	}
	flagGroups(command, flagGroup{"Everyday flags", func(flags *pflag.FlagSet) {
		flags.StringVar(&run, "run", "", "the run `DIR`, or a saved results file")
		flags.StringVar(&out, "out", "", "the `FILE` to write, ending in .svg, .png or .pdf")
		flags.StringArray("variants", nil, "show only these variants, as `A,B`")
		flags.StringArray("label", nil, "call a variant something else, as `A=TEXT`")
		flags.String("title", "", "the title's `TEXT` (default: the finding for what is shown)")
		flags.String("size", "", "the exact pixels, as `1280x720`")
		flags.String("theme", "light", "`light or dark`")
	}}, flagGroup{"The other words, each of which an empty TEXT drops", func(flags *pflag.FlagSet) {
		flags.String("subtitle", "", "the `TEXT` under the title")
		flags.String("footer", "", "the `TEXT` at the bottom")
		flags.String("x-label", "", "the `TEXT` under the horizontal axis")
		flags.String("y-label", "", "the `TEXT` of the axis of values")
		flags.StringArray("reword", nil, "change any words, also in the alt text, as `'OLD=>TEXT'`")
	}}, flagGroup{"The axes", func(flags *pflag.FlagSet) {
		flags.Bool("caches", false, "ring the points at which a call's memory passes the L2 and L3 caches")
		flags.String("from", "", "the smallest `SIZE` to show")
		flags.String("to", "", "the largest `SIZE` to show")
		flags.String("y-range", "", "the ends of the axis of values, as `10ns..1s`, so that charts can be compared")
		flags.Bool("linear", false, "use linear axes")
	}}, flagGroup{"Other flags", func(flags *pflag.FlagSet) {
		addLayoutFlags(flags, &options.Layout)
		addForceFlag(flags, &options)
	}})
	return command
}

// chartSettings spells the flags that were given as a template would.
func chartSettings(flags *pflag.FlagSet) (settings []string) {
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, repeated := flag.Value.(pflag.SliceValue); repeated {
			values = list.GetSlice()
		}
		for _, value := range values {
			// --baseline is that of the whole run, as in the other commands.
			if slices.Contains(figure.OptionNames, flag.Name) && flag.Name != "baseline" {
				settings = append(settings, flag.Name+"="+value)
			}
		}
	})
	return settings
}
