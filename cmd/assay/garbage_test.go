package main

import "testing"

func TestGarbagePercent(t *testing.T) {
	for live, want := range map[uint64]int{0: 500, 20 << 20: 100, 80 << 20: 25, 1 << 30: 15} {
		if got := garbagePercent(live); got != want {
			t.Errorf("a live heap of %d bytes gets %d%%, want %d%%", live, got, want)
		}
	}
}
