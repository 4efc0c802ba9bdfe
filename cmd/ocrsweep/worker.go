package main

import (
	"github.com/spf13/cobra"

	"ocrsweep/sweep"
)

func workerVerb() *cobra.Command {
	return &cobra.Command{
		Use:    sweep.WorkerVerb,
		Hidden: true,
		RunE:   func(*cobra.Command, []string) error { return sweep.Serve() },
	}
}
