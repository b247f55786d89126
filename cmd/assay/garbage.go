package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector chooses how much garbage may gather, and does so again after each collection. A large heap is mostly weights
// and buffers that live to the end, so Go's default would double it for little gain; a small one would be collected all the time.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(garbagePercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}

// garbagePercent allows 15% of the live heap, or 20 MB if that is more.
func garbagePercent(live uint64) int {
	const leastGarbage, smallestHeap = 20 << 20, 4 << 20
	return int(max(15, 100*leastGarbage/max(live, smallestHeap)))
}
