package kube

import (
	"context"
	"errors"
	"io"
	"time"
)

// attempt is one try, which ends when the server has been silent for too long.
type attempt struct {
	ctx     context.Context
	number  int
	silence time.Duration
	timer   *time.Timer
}

var errSilent = errors.New("the server does not answer")

func runAttempt(ctx context.Context, number int, silence time.Duration, outlivesCtx bool, try func(*attempt) error) error {
	if outlivesCtx {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	a := &attempt{ctx, number, silence, time.AfterFunc(silence, func() { cancel(errSilent) })}
	defer a.timer.Stop()
	err := try(a)
	if err != nil && errors.Is(context.Cause(ctx), errSilent) {
		return errSilent
	}
	return err
}

// timeReads counts only the time spent waiting for body as silence.
func (a *attempt) timeReads(body io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		a.timer.Reset(a.silence)
		defer a.timer.Stop()
		return body.Read(p)
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
