// Puzzlebench measures Go benchmarks in paired rounds and turns them into charts and write-ups.
//
// It has three puzzles built in, and does the same for any package's benchmarks
// or saved results. This package holds only flags and wiring, one file for each
// command; "puzzlebench --help" lists them.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"puzzlebench/bench"
	"puzzlebench/bench/results"
)

// The Makefile sets these.
var version, commit = "dev", ""

// Exit statuses.
const (
	statusCheckFailed = 1
	statusBadInput    = 2
	statusInterrupted = 130
)

// checkFailed is the error of a command that did its work and found something wrong.
type checkFailed struct{ error }

// app is what the commands share.
type app struct {
	stdin  io.Reader
	stdout *output
	stderr io.Writer
}

// output remembers the first write that failed, so that no command can lose its results unnoticed.
type output struct {
	to  io.Writer
	err error
}

func (o *output) Write(data []byte) (int, error) {
	n, err := o.to.Write(data)
	if err != nil && o.err == nil {
		o.err = fmt.Errorf("cannot write to standard output: %w", err)
	}
	return n, err
}

func main() {
	// The runner starts this same program as the test binary of the built-in puzzles.
	if len(os.Args) > 1 && strings.HasPrefix(os.Args[1], "-test.") {
		bench.Main()
	}
	// A closed pipe then fails the write instead of ending the program, which would leave its scratch folder behind.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit((&app{os.Stdin, &output{to: os.Stdout}, os.Stderr}).execute(os.Args[1:]))
}

func (a *app) execute(args []string) int {
	root := &cobra.Command{
		Use:   "puzzlebench",
		Short: "Measure Go benchmarks in paired rounds, and chart them for a write-up",
		Example: `  puzzlebench run --quick                a preview of the built-in puzzles
  puzzlebench run ./mypackage            your own benchmarks
  puzzlebench run ./... --against main   did my change help?
  go test -bench . -count 10 | puzzlebench report -`,
		Version: strings.Join(
			strings.Fields(
				fmt.Sprint(version, " ", buildCommit(), " ", runtime.Version(), " ", runtime.GOOS, "/", runtime.GOARCH),
			),
			" ",
		),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Measuring:", []*cobra.Command{a.newCommand(), a.runCommand(), a.profileCommand(), a.compareCommand()}},
		{"Writing up:", []*cobra.Command{a.reportCommand(), a.chartCommand(), a.writeCommand()}},
		{"Puzzles and problems:", []*cobra.Command{a.listCommand(), a.solveCommand(), a.verifyCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.Args, root.RunE = cobra.ArbitraryArgs, helpOrChoices
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	err := root.Execute()
	err = cmp.Or(a.stdout.err, err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		a.tell("interrupted")
		return statusInterrupted
	}
	a.tell(err.Error())
	if errors.As(err, &checkFailed{}) {
		return statusCheckFailed
	}
	return statusBadInput
}

func helpOrChoices(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return root.Help()
	}
	var names []string
	for _, command := range root.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	return fmt.Errorf("there is no command %.40q; choose from %s", args[0], strings.Join(names, ", "))
}

// takes checks the number of arguments; most is -1 for any number.
func takes(fewest, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < fewest || most >= 0 && len(args) > most {
			return fmt.Errorf("wrong number of arguments; the usage is %s", command.UseLine())
		}
		return nil
	}
}

// interruptible returns a context that Ctrl-C ends. A second Ctrl-C ends the program at once.
func interruptible() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // asking for it would undo nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func buildCommit() string {
	if info, ok := debug.ReadBuildInfo(); ok && commit == "" {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%.12s", setting.Value)
			}
		}
	}
	return commit
}

// print writes results. A failure is reported when the command ends.
func (a *app) print(text string) { _, _ = io.WriteString(a.stdout, plain(text)) }

// plain keeps escape codes, as in a file's name, out of the terminal.
func plain(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = results.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func (a *app) tell(message string) {
	_, _ = io.WriteString(a.stderr, "puzzlebench: "+plain(message)+"\n")
}

// warn prints the first few warnings; a report holds them all.
func (a *app) warn(warnings []string) {
	const most = 50
	for _, warning := range warnings[:min(len(warnings), most)] {
		a.tell("warning: " + warning)
	}
	if len(warnings) > most {
		a.tell(fmt.Sprintf("warning: and %d more, which the report lists", len(warnings)-most))
	}
}
