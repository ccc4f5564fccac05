package cli

import (
	"io/fs"
	"syscall"
	"testing"
)

func TestWindowsHasItsOwnErrorsForAClosedPipe(t *testing.T) {
	for _, number := range []syscall.Errno{109, 232} {
		err := &fs.PathError{Op: "write", Path: "stdout", Err: number}
		if !isClosedPipe(err, "windows") || isClosedPipe(err, "linux") {
			t.Errorf("error %d is misjudged", number)
		}
	}
}
