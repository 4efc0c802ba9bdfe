package main

import (
	"github.com/spf13/cobra"

	"ocrsweep/internal/doctor"
)

func doctorVerb() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show the libraries, languages, models and hardware found, and how to get what is missing",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return doctor.Examine(cmd.OutOrStdout(), folder) },
	}
	cmd.Flags().StringVar(&folder, "models", "", "the model `folder` (default $OCRSWEEP_MODELS, else the installation's)")
	return cmd
}
