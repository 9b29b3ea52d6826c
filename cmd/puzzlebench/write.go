package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"puzzlebench/internal/report/publish"

	"github.com/spf13/cobra"
)

func (a *app) writeCommand() *cobra.Command {
	var run string
	var listClaims bool
	var options publish.PostOptions
	command := &cobra.Command{
		Use:   "write TEMPLATE --run DIR",
		Short: "Fill in a Markdown template from a run, and check its claims",
		Example: `  puzzlebench write post.md.tmpl --run reports/out/latest
  puzzlebench write post.md.tmpl --run reports/out/latest --out post.html`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			options.Template, options.Out = args[0], cmp.Or(options.Out, strings.TrimSuffix(args[0], ".tmpl"))
			return a.write(run, options, listClaims)
		},
	}
	flags := command.Flags()
	flags.StringVar(&run, "run", "", "the run `DIR`, or a saved results file")
	flags.StringVar(&options.Out, "out", "", "the `FILE` to write, ending in .md or .html (default: TEMPLATE without .tmpl)")
	flags.StringVar(&options.Charts, "charts", "", "the `DIR` for a Markdown post's charts (default: NAME-charts beside it)")
	flags.BoolVar(&listClaims, "list-claims", false, "also list the claims that hold")
	addLayoutFlags(flags, &options.Layout)
	addFormatFlag(flags, &options.Options, "svg")
	addForceFlag(flags, &options.Options)
	return command
}

func (a *app) write(run string, options publish.PostOptions, listClaims bool) error {
	if run == "" {
		return errors.New("--run must name the run folder to take the numbers from")
	}
	files, err := a.load([]string{run}, "")
	if err != nil {
		return err
	}
	options.Layout = layoutOf(files[0].Run, options.Layout)
	options.Warn = a.warn
	claims, err := publish.Write(files[0], options)
	failed, inapplicable := 0, 0
	for _, claim := range claims {
		where, what := fmt.Sprintf("%s:%d: ", options.Template, claim.Line), claim.Text+"; measured: "+claim.Measured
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
	if errors.Is(err, publish.ErrClaimsFailed) {
		return checkFailed{fmt.Errorf("%d of %d claims failed, so %s was left alone", failed, len(claims), options.Out)}
	} else if err == nil {
		a.print(fmt.Sprintf("Wrote %s; claims checked: %d, and all hold.\n", options.Out, len(claims)-inapplicable))
	}
	return err
}
