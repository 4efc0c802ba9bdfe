// Command ocrsweep compares OCR engines on tables, by accuracy and by cost.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"ocrsweep/internal/display"
	"ocrsweep/internal/secret"
	"ocrsweep/internal/version"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// errInterrupted stands in for the context's error, where a verb has nothing more exact to say.
var errInterrupted = errors.New("interrupted before it finished: run the same command again")

func main() {
	// The ballast is never touched, so it takes no memory itself. It keeps the collector from running every few
	// megabytes of a streaming verb's small heap, which took a quarter of rescore's time.
	ballast := make([]byte, 24<<20)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks the verb to stop cleanly. A second one ends the process.
	context.AfterFunc(ctx, stop)
	status := run(ctx, os.Stdout, os.Stderr, os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

func run(ctx context.Context, stdout, stderr io.Writer, args []string) int {
	root := &cobra.Command{
		Use:           "ocrsweep",
		Short:         "Find which OCR engine, on which hardware, reads your tables best for the money",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addVerbs(root)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetArgs(args)

	// Whatever cobra refuses before a verb starts is wrong usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil && (strings.Contains(err.Error(), ctx.Err().Error()) || errors.Is(err, context.Cause(ctx))) {
		err = errInterrupted
	}
	// The error may quote a stranger's file. Several joined errors keep their lines.
	prefix := "ocrsweep: "
	for line := range strings.SplitSeq(strings.TrimSpace(secret.NewRedactor().Message(err.Error())), "\n") {
		fmt.Fprintln(stderr, prefix+display.Text(strings.ReplaceAll(line, "\t", " ")))
		prefix = "  "
	}
	if !started || errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

// usageError marks a fault in what the user asked for, as opposed to one met while doing it.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }
