// Command withcluster runs a command against a throwaway control plane, with
// KUBECONFIG set and kubectl on PATH:
//
//	go run ./internal/tools/withcluster bash
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/kapply/kapply/internal/testcluster"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "withcluster:", err)
		os.Exit(1)
	}
}

func run(args []string) (err error) {
	if len(args) == 0 {
		return errors.New("usage: withcluster COMMAND [ARG...]")
	}
	// Ctrl-C is for the command. This process stays to clean up.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)
	fmt.Fprintln(os.Stderr, "Starting a throwaway control plane…")
	cluster, err := testcluster.Start(true)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	user, err := cluster.NewUser("default", true)
	if err != nil {
		return err
	}
	if err := os.Setenv("PATH", cluster.Binaries+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		return err
	}
	command := exec.Command(args[0], args[1:]...)
	command.Env = append(os.Environ(), user.Env()...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}
