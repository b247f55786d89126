package tokenize

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkReal(b *testing.B) {
	texts := gsm8k(b, "train")
	b.Run("learn", func(b *testing.B) {
		b.SetBytes(int64(len(strings.Join(texts, ""))))
		for b.Loop() {
			learn(b, texts, 4096, "<pad>")
		}
	})
	benchmarkFile(b, "learnt", learn(b, texts, 4096, "<pad>"), texts)
	for _, want := range readJSONLines[recording](b, "testdata/real.jsonl")[1:] {
		benchmarkFile(b, filepath.Base(want.Name), realFile(b, want.Name), texts)
	}
}

func benchmarkFile(b *testing.B, name string, data []byte, texts []string) {
	b.Run(name+"/parse", func(b *testing.B) {
		for b.Loop() {
			parse(b, data)
		}
	})
	b.Run(name+"/encode", func(b *testing.B) {
		before := liveBytes()
		tokenizer := parse(b, data)
		for i := 0; b.Loop(); i++ {
			tokenizer.Encode(texts[i%len(texts)])
		}
		b.ReportMetric((liveBytes()-before)/1e6, "MB-held")
		runtime.KeepAlive(tokenizer)
	})
	b.Run(name+"/100kB-word", func(b *testing.B) {
		tokenizer, word := parse(b, data), strings.Repeat("assessment", 10_000)
		for b.Loop() {
			tokenizer.Encode(word)
		}
	})
}
