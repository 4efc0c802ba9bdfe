package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag's value that must be one of a few words.
type choice struct {
	value   *string
	choices []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.choices, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.choices, value) {
		return fmt.Errorf("want one of %s", strings.Join(c.choices, ", "))
	}
	*c.value = value
	return nil
}

// choiceFlag adds a flag that takes one of choices, the first by default, and completes them in the shell.
func choiceFlag(cmd *cobra.Command, name, usage string, choices ...string) *string {
	value := optionalChoiceFlag(cmd, name, usage, choices...)
	*value, cmd.Flags().Lookup(name).DefValue = choices[0], choices[0]
	return value
}

// optionalChoiceFlag is a choiceFlag that is empty by default.
func optionalChoiceFlag(cmd *cobra.Command, name, usage string, choices ...string) *string {
	var value string
	cmd.Flags().Var(choice{&value, choices}, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
	return &value
}
