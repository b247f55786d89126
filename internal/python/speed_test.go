package python_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/internal/python"
)

var peer = flag.String("python", "", "a CPython 3.11 with dateutil, for BenchmarkRealPrograms to time too")

// BenchmarkRealPrograms reports the median time to parse and run a program that has a result.
func BenchmarkRealPrograms(b *testing.B) {
	var programs []string
	for _, c := range realPrograms(b) {
		if c.Error == "" {
			programs = append(programs, c.Program)
		}
	}
	var times []time.Duration
	for b.Loop() {
		for _, program := range programs {
			start := time.Now()
			if _, err := python.Run(b.Context(), program, python.Options{}); err == nil {
				times = append(times, time.Since(start))
			}
		}
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2])/float64(time.Microsecond), "median-µs")
	if *peer != "" {
		b.ReportMetric(peerMedian(b, programs), "CPython-median-µs")
	}
}

func peerMedian(b *testing.B, programs []string) (microseconds float64) {
	input, _ := json.Marshal(programs)
	command := exec.CommandContext(b.Context(), *peer, "../../bench/python/time_programs.py")
	command.Stdin = bytes.NewReader(input)
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &microseconds)
	}
	if err != nil {
		b.Fatalf("timing CPython: %v", err)
	}
	return microseconds
}
