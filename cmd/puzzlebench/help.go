package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroup is some flags under one heading of a command's help.
type flagGroup struct {
	heading string
	define  func(*pflag.FlagSet)
}

// flagGroups defines a command's flags, and has its help show them in these groups and this order.
func flagGroups(command *cobra.Command, groups ...flagGroup) {
	usage := ""
	for _, group := range groups {
		flags := pflag.NewFlagSet(group.heading, pflag.ContinueOnError)
		flags.SortFlags = false
		group.define(flags)
		command.Flags().AddFlagSet(flags)
		usage += "\n" + group.heading + ":\n" + flags.FlagUsagesWrapped(120)
	}
	command.SetUsageFunc(func(c *cobra.Command) error {
		_, err := fmt.Fprintf(c.OutOrStderr(), "Usage:\n  %s\n\nExamples:\n%s\n%s", c.UseLine(), c.Example, usage)
		return err
	})
}
