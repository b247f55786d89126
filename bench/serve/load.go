package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A load is what the clients saw.
type load struct {
	mu          sync.Mutex
	waits       []time.Duration // for each right reply
	solutions   int             // in the right replies
	wrong, lost int
	firstFault  error

	elapsed  time.Duration
	resident []float64 // the server's memory, in MB
}

// serve starts a server, loads it, and expects it to exit cleanly on SIGTERM.
func (b *benchmark) serve(ctx context.Context) (*load, error) {
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	server := exec.CommandContext(ctx, b.assay, "serve", "--addr", "127.0.0.1:0", "--model", b.model)
	server.Env = append(os.Environ(), "ASSAY_TOKEN=")
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return nil, err
	}
	line, _ := bufio.NewReader(log).ReadString('\n')
	url, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !ok {
		return nil, fmt.Errorf("the server did not start: %s", line)
	}
	go func() { _, _ = io.Copy(os.Stderr, log) }()

	l := b.load(ctx, url+"/v1/score", server.Process.Pid)
	if err := cmp.Or(server.Process.Signal(syscall.SIGTERM), server.Wait()); err != nil {
		return nil, fmt.Errorf("stopping the server: %w", err)
	}
	return l, nil
}

func (b *benchmark) load(ctx context.Context, url string, pid int) *load {
	var l load
	var turn atomic.Int64
	var clients sync.WaitGroup
	start := time.Now()
	for range b.clients {
		clients.Go(func() {
			client := &http.Client{Transport: &http.Transport{}, Timeout: 3 * time.Minute}
			defer client.CloseIdleConnections()
			for time.Since(start) < b.duration && ctx.Err() == nil {
				c, sent := b.cases[int(turn.Add(1))%len(b.cases)], time.Now()
				reply, err := post(client, url, c.request)
				l.add(c, reply, err, time.Since(sent))
			}
		})
	}
	for tenth := time.Duration(1); tenth <= 10 && ctx.Err() == nil; tenth++ {
		time.Sleep(b.duration*tenth/10 - time.Since(start))
		if megabytes, ok := resident(pid); ok {
			l.resident = append(l.resident, megabytes)
		}
	}
	clients.Wait()
	l.elapsed = time.Since(start)
	return &l
}

func post(client *http.Client, url string, body []byte) ([]byte, error) {
	response, err := client.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, reply)
	}
	return reply, err
}

func (l *load) add(c testCase, reply []byte, err error, wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err != nil:
		l.lost++
	case !bytes.Equal(reply, c.want):
		l.wrong++
		err = fmt.Errorf("serve gave\n%s\nwhere score gave\n%s", reply, c.want)
	default:
		l.waits, l.solutions = append(l.waits, wait), l.solutions+c.solutions
	}
	l.firstFault = cmp.Or(l.firstFault, err)
}

func resident(pid int) (megabytes float64, ok bool) {
	sizes, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var total, pages int
	if err == nil {
		_, err = fmt.Sscan(string(sizes), &total, &pages)
	}
	return float64(pages*os.Getpagesize()) / 1e6, err == nil
}
