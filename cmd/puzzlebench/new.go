package main

import (
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"puzzlebench/bench/problem/starter"
)

func (a *app) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "new NAME",
		Short:   "Write a folder with a small problem of your own, and a post about it",
		Example: "  puzzlebench new dedupe",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			paths, err := starter.Write(args[0])
			if err != nil {
				return err
			}
			dir := filepath.ToSlash(filepath.Clean(args[0]))
			if filepath.IsLocal(dir) {
				dir = "./" + dir
			}
			a.print("Wrote " + strings.Join(paths, ", ") + ". Next:\n\n  " +
				shellquote.Join("puzzlebench", "run", dir, "--budget", "20s") + "\n  " +
				shellquote.Join("puzzlebench", "write", dir+"/post.md.tmpl", "--run", "reports/out/latest") + "\n")
			return nil
		},
	}
}
