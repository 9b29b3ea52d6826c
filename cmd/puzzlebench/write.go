package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func (a *app) writeCommand() *cobra.Command {
	var run, images string
	var listClaims, start bool
	var options reports.PostOptions
	command := &cobra.Command{
		Use:   "write TEMPLATE --run DIR",
		Short: "Fill in a Markdown template from a run, and check its claims",
		Example: `  puzzlebench write post.md.tmpl --run reports/out/latest --start
  puzzlebench write post.md.tmpl --run reports/out/latest
  puzzlebench write post.md.tmpl --run reports/out/latest --out post.html`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if images != "picture" && images != "plain" {
				return fmt.Errorf("--images %q must be picture or plain", images)
			}
			options.Template, options.Out = args[0], cmp.Or(options.Out, strings.TrimSuffix(args[0], ".tmpl"))
			options.PlainImages = images == "plain"
			file, err := a.loadRun(run, &options.Options)
			switch {
			case err != nil:
			case !start:
				err = a.write(file, options, listClaims)
			default:
				if err = reports.Start(file, options); err == nil {
					a.print("Wrote " + options.Template + ". Edit it, and then run write without --start.\n")
				}
			}
			return err
		},
	}
	flagGroups(command, flagGroup{"Everyday flags", func(flags *pflag.FlagSet) {
		flags.StringVar(&run, "run", "", "the run `DIR`, or a saved results file")
		flags.BoolVar(&start, "start", false, "write a first TEMPLATE for the run, with a claim for each finding")
		flags.StringVar(&options.Out, "out", "",
			"the `FILE` to write, ending in .md or .html (default: TEMPLATE without .tmpl)")
		flags.BoolVar(&listClaims, "list-claims", false, "also list the claims that hold")
	}}, flagGroup{"Publishing on a site", func(flags *pflag.FlagSet) {
		flags.StringVar(&images, "images", "picture",
			"`picture or plain`: HTML with both themes, or Markdown's own images")
		flags.StringVar(&options.Charts, "charts", "",
			"the `DIR` for a Markdown post's charts (default: NAME-charts beside it)")
		flags.StringVar(&options.URLPrefix, "url-prefix", "",
			"the `TEXT` before each chart's file name in links, such as /charts/")
		addFormatFlag(flags, &options.Options, "svg")
	}}, flagGroup{"Other flags", func(flags *pflag.FlagSet) {
		addLayoutFlags(flags, &options.Layout)
		addForceFlag(flags, &options.Options)
	}})
	return command
}

// loadRun reads what --run names, and lets its own layout stand where the flags are silent.
func (a *app) loadRun(run string, options *reports.Options) (*results.File, error) {
	if run == "" {
		return nil, errors.New("--run must name the run folder to take the numbers from")
	}
	files, err := a.load([]string{run}, "")
	if err != nil {
		return nil, err
	}
	options.Layout = layoutOf(files[0].Run, options.Layout)
	return files[0], nil
}

func (a *app) write(run *results.File, options reports.PostOptions, listClaims bool) error {
	options.Warn = a.warn
	claims, err := reports.Write(run, options)
	failed, inapplicable := 0, 0
	for _, claim := range claims {
		where, what := fmt.Sprintf("%s:%d: ", options.Template, claim.Line), claim.Claim+"; measured: "+claim.Measured
		if claim.Inapplicable {
			inapplicable++
			a.print(where + "not applicable: " + claim.Measured + "\n")
		} else if !claim.Holds {
			failed++
			a.tell(where + "claim failed: " + what)
		} else if listClaims {
			a.print(where + "holds: " + what + "\n")
		}
	}
	if errors.Is(err, reports.ErrClaimsFailed) {
		return checkFailed{fmt.Errorf("%d of %d claims failed, so %s was left alone", failed, len(claims), options.Out)}
	} else if err == nil {
		a.print(fmt.Sprintf("Wrote %s; claims checked: %d, and all hold.\n", options.Out, len(claims)-inapplicable))
	}
	return err
}
