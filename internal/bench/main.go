//go:build unix

// Command bench runs protodiff and a peer in turns, and prints their median wall time and peak memory.
//
//	bench [-runs N] [-peer-runs N] OUR COMMAND... -- PEER COMMAND...
package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A contender is a command and what its runs took.
type contender struct {
	args []string
	// foundBreaks is the exit code that is a verdict, not a failure.
	foundBreaks int
	exitCode    int
	seconds     []float64
	megabytes   []float64
}

func main() {
	runs := flag.Int("runs", 5, "how often to run each command")
	peerRuns := flag.Int("peer-runs", 0, "how often to run the peer, if it is too slow for that")
	flag.Parse()
	if err := bench(*runs, cmp.Or(*peerRuns, *runs), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func bench(runs, peerRuns int, args []string) error {
	split := slices.Index(args, "--")
	if peerRuns < 1 || runs < peerRuns || split < 1 || split == len(args)-1 {
		return errors.New("usage: bench [-runs N] [-peer-runs N] OUR COMMAND... -- PEER COMMAND")
	}
	ours, peer := &contender{args: args[:split], foundBreaks: 1}, &contender{args: args[split+1:], foundBreaks: 100}
	for turn := range runs {
		if err := ours.run(); err != nil {
			return err
		}
		// The peer's runs are spread among ours, so that both meet the same load.
		if 2*(turn+1)*peerRuns >= (2*len(peer.seconds)+1)*runs && len(peer.seconds) < peerRuns {
			if err := peer.run(); err != nil {
				return err
			}
		}
	}
	for _, c := range []*contender{ours, peer} {
		fmt.Printf("%-10s %8.3f s %7.0f MB   median of %d, exit %d\n", filepath.Base(c.args[0]), median(c.seconds), median(c.megabytes), len(c.seconds), c.exitCode)
	}
	fmt.Printf("%-10s %8.1f x %7.1f x    on %d cores\n", "ratio",
		median(peer.seconds)/median(ours.seconds), median(peer.megabytes)/median(ours.megabytes), runtime.NumCPU())
	return nil
}

func (c *contender) run() error {
	var stderr bytes.Buffer
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Run()
	c.seconds = append(c.seconds, time.Since(start).Seconds())
	if c.exitCode = cmd.ProcessState.ExitCode(); err != nil && c.exitCode != c.foundBreaks {
		return fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	c.megabytes = append(c.megabytes, peak/1e6)
	return nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
