package cli

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"testing"

	"github.com/spf13/cobra"

	"github.com/kapply/kapply/pkg/apply"
)

func TestExitCode(t *testing.T) {
	for _, test := range []struct {
		command string
		err     error
		signal  syscall.Signal
		want    int
	}{
		{command: "apply", want: 0},
		{command: "apply", err: apply.ErrFailed, want: 1},
		{command: "apply", err: fmt.Errorf("wrapped: %w", apply.ErrRefused), want: 3},
		{command: "diff", err: errDifferences, want: 1},
		{command: "diff", err: errors.New("no cluster"), want: 2},
		{command: "diff", err: apply.ErrRefused, want: 3},
		{command: "apply", err: context.Canceled, signal: syscall.SIGINT, want: 130},
		{command: "diff", err: apply.ErrFailed, signal: syscall.SIGTERM, want: 143},
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		if test.signal != 0 {
			cancel(Interrupt{test.signal})
		}
		if got := exitCode(ctx, &cobra.Command{Use: test.command}, test.err); got != test.want {
			t.Errorf("%s with %v exits with %d, want %d", test.command, test.err, got, test.want)
		}
		cancel(nil)
	}
}
