// Command bench runs the kapply and kubectl binaries in turn against one real
// control plane, and prints a Markdown table. docs/performance.md has the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/kapply/kapply/internal/testcluster"
)

type bench struct {
	cluster   *testcluster.Cluster
	dir       string
	kapply    string
	baseline  string // another kapply, which takes the place of kubectl
	manifests string
	runs      int
	tenants   int
}

func main() {
	var err error
	if len(os.Args) > 1 && os.Args[1] == launcherArgument {
		err = launch(os.Args[2:])
	} else {
		err = run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	b := &bench{}
	flag.StringVar(&b.kapply, "kapply", "bin/kapply", "the binary to measure")
	flag.StringVar(&b.baseline, "baseline", "", "another kapply binary to compare with, in place of kubectl")
	flag.StringVar(&b.manifests, "manifests", "", "a folder of real CRDs, in place of generated ones")
	flag.IntVar(&b.runs, "runs", 3, "how many runs each median is of")
	only := flag.String("only", "", "a regular expression that picks workloads by name")
	alone := flag.Bool("alone", false, "leave kubectl out")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}

	b.dir, err = os.MkdirTemp("", "kapply-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	b.cluster, err = testcluster.Start(false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.cluster.Stop()) }()

	fmt.Printf("| Workload | Input | %[1]s | kapply | Speed-up | Requests: %[1]s, kapply | Peak RSS: %[1]s, kapply |\n", b.peer())
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for _, w := range b.workloads() {
		w.alone = w.alone && b.baseline == "" || *alone
		if pattern.MatchString(w.name) {
			if err := b.compare(w); err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
		}
	}
	return nil
}

// peer names the tool that kapply is compared with.
func (b *bench) peer() string {
	if b.baseline != "" {
		return "baseline"
	}
	return "kubectl"
}

// compare measures one workload. The tools take turns, so that a drift in the
// server's speed hits both.
func (b *bench) compare(w workload) error {
	names := []string{"kapply", b.peer()}
	if w.alone {
		names = names[:1]
	}
	tools := make([]*tool, len(names))
	samples := map[string][]sample{}
	for i, name := range names {
		var err error
		tools[i], err = b.newTool(name)
		if err != nil {
			return err
		}
	}
	for round := range b.runs {
		for _, t := range tools {
			s, err := w.round(t, round)
			if err != nil {
				return err
			}
			samples[t.name] = append(samples[t.name], s)
		}
	}
	ours, theirs := median(samples["kapply"]), median(samples[b.peer()])
	if w.alone {
		fmt.Printf("| %s | %.1f MB | | %.3f s | | %d | %d MB |\n", w.name, float64(ours.input)/1e6, ours.Time.Seconds(), ours.requests, ours.RSS/1e6)
		return nil
	}
	fmt.Printf("| %s | %.1f MB | %.3f s | %.3f s | %.2f× | %d, %d | %d MB, %d MB |\n", w.name, float64(ours.input)/1e6,
		theirs.Time.Seconds(), ours.Time.Seconds(), float64(theirs.Time)/float64(ours.Time), theirs.requests, ours.requests, theirs.RSS/1e6, ours.RSS/1e6)
	return nil
}

// median returns the sample with the median time, and the highest RSS of all.
func median(samples []sample) sample {
	if samples == nil {
		return sample{}
	}
	slices.SortFunc(samples, func(a, b sample) int { return int((a.Time - b.Time) / time.Microsecond) })
	middle := samples[len(samples)/2]
	for _, s := range samples {
		middle.RSS = max(middle.RSS, s.RSS)
	}
	return middle
}
