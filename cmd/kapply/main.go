// Command kapply applies Kubernetes manifests of any size.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/kapply/kapply/internal/cli"
)

func main() {
	cli.TuneCollector()
	os.Exit(cli.Run(interruptible(), os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// interruptible returns a context that the first signal ends. The second exits.
func interruptible() context.Context {
	// Catching SIGPIPE turns a closed stdout into a failed write, not a dead apply.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		cancel(cli.Interrupt{Signal: <-signals})
		os.Exit(cli.Interrupt{Signal: <-signals}.ExitCode())
	}()
	return ctx
}
