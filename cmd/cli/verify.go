package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"coinsweep/results"
)

func verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify DIR",
		Short: "Check every file of a results folder against its manifest",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			manifest, problems, err := results.Verify(args[0])
			if err != nil {
				return err
			}
			out := printer{cmd.OutOrStdout()}
			for _, problem := range problems {
				out.line("%s", problem)
			}
			if len(problems) > 0 {
				return fmt.Errorf("%s has %s; run its spec again to compute what is damaged or missing", args[0], counted(int64(len(problems)), "problem"))
			}
			out.line("%s: %s, with %s, as in the manifest", args[0], counted(int64(len(manifest.Files)), "file"), counted(manifest.Finished.Len(), "point"))
			if manifest.Failed > 0 {
				out.line("The sweep is incomplete: %s failed. The manifest lists why.", counted(manifest.Failed, "point"))
			} else if !manifest.Complete {
				out.line("The sweep is incomplete. Run its spec again to finish it.")
			}
			return nil
		},
	}
}
