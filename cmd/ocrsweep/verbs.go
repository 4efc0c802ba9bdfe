package main

import "github.com/spf13/cobra"

func verbs() []*cobra.Command {
	return []*cobra.Command{
		modelsVerb(),
		synthVerb(),
		costVerb(),
		checkVerb(),
		reportVerb(),
		compareVerb(),
		exportVerb(),
		scoreVerb(),
		sweepVerb(),
		profileVerb(),
		mergeVerb(),
		submitVerb(),
		gatherVerb(),
		rescoreVerb(),
		enginesVerb(),
		workerVerb(),
		doctorVerb(),
		cropVerb(),
		pickVerb(),
		agreeVerb(),
		judgeVerb(),
		// verbs
	}
}
