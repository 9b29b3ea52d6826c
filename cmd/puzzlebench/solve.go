package main

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"puzzlebench/bench/results/benchtext"
	"puzzlebench/variants"
)

func (a *app) solveCommand() *cobra.Command {
	var variant string
	var path bool
	command := &cobra.Command{
		Use:   "solve convert X Y N | password FROM TO | elevator STOREY",
		Short: "Answer one input; -1 means that there is no way",
		Example: `  puzzlebench solve convert 10 40 5 --path
  puzzlebench solve password 1033 8179 --variant all
  echo 2554 | puzzlebench solve elevator -`,
		Args: takes(1, -1),
		RunE: func(_ *cobra.Command, args []string) error { return a.solve(args[0], args[1:], variant, path) },
	}
	command.Flags().StringVar(&variant, "variant", "", "the variant to use, or all (default: a fast one)")
	command.Flags().BoolVar(&path, "path", false, "also print one shortest way")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		var unknown *pflag.NotExistError
		if errors.As(err, &unknown) && strings.IndexAny(unknown.GetSpecifiedShortnames(), "0123456789") == 0 {
			return fmt.Errorf(
				"-%.40s is negative; convert takes numbers from 1, password 2 to 7 digits, "+
					"and elevator a storey from 0",
				unknown.GetSpecifiedShortnames(),
			)
		}
		return err
	})
	return command
}

func (a *app) solve(name string, args []string, variant string, path bool) error {
	const memoryLimit = 900 << 20 // makes the collector keep the largest tables within 1 GiB
	debug.SetMemoryLimit(memoryLimit)
	puzzle, err := puzzleCalled(name)
	if err != nil {
		return err
	}
	if len(args) == 1 && args[0] == "-" {
		const longestInput = 16 << 20 // past every puzzle's own limit, which then speaks
		text, err := io.ReadAll(io.LimitReader(benchtext.Decode(a.stdin), longestInput))
		if err != nil {
			return err
		}
		args = strings.Fields(string(text))
		if len(args) == 0 {
			return errors.New("standard input is empty; it must hold " + puzzle.Arguments)
		}
	}
	problem, err := puzzle.Parse(args)
	if err != nil {
		return err
	}
	way := ""
	if path {
		if way, err = problem.Path(); err != nil {
			return err
		}
	}
	if variant == "all" {
		err = a.solveAll(puzzle, problem)
	} else {
		err = a.solveOne(puzzle, problem, variant)
	}
	if err == nil && way != "" {
		a.print(way + "\n")
	}
	return err
}

func (a *app) solveOne(puzzle variants.Puzzle, problem variants.Problem, variant string) error {
	if variant == "" {
		variant = puzzle.Default
	}
	answer, err := problem.Solve(variant)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(puzzle.Variants, func(v variants.Variant) bool { return v.Name == variant && v.Wrong }) {
		a.warn([]string{variant + " is a counter-example, kept because it is often wrong"})
	}
	a.print(fmt.Sprintln(answer))
	return nil
}

func (a *app) solveAll(puzzle variants.Puzzle, problem variants.Problem) error {
	answers := map[int]bool{}
	for _, v := range puzzle.Variants {
		if v.Wrong || v.Prepared {
			continue
		}
		if answer, err := problem.Solve(v.Name); err != nil {
			a.print(v.Name + "\tskipped: " + err.Error() + "\n")
		} else {
			answers[answer] = true
			a.print(fmt.Sprintf("%s\t%d\n", v.Name, answer))
		}
	}
	switch len(answers) {
	case 0:
		return errors.New("the input is beyond the limit of every variant")
	case 1:
		return nil
	default:
		return checkFailed{errors.New("the variants disagree")}
	}
}

func puzzleCalled(name string) (variants.Puzzle, error) {
	var names []string
	for _, puzzle := range variants.Puzzles() {
		if names = append(names, puzzle.Name); puzzle.Name == name {
			return puzzle, nil
		}
	}
	return variants.Puzzle{}, fmt.Errorf("there is no puzzle %.40q; choose from %s", name, strings.Join(names, ", "))
}
