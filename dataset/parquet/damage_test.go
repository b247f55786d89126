package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/assay/assay"
)

func footerStart(data []byte) int {
	return len(data) - 8 - int(binary.LittleEndian.Uint32(data[len(data)-8:]))
}

func assemble(pages, footer []byte) []byte {
	return slices.Concat([]byte("PAR1"), pages, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte("PAR1"))
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	data, err := thrift.Marshal(new(thrift.CompactProtocol), value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// edited returns a file with a change to its footer.
func edited(t *testing.T, name string, change func(*format.FileMetaData)) []byte {
	t.Helper()
	data := fixture(t, name)
	var m format.FileMetaData
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), data[footerStart(data):len(data)-8], &m); err != nil {
		t.Fatal(err)
	}
	change(&m)
	return assemble(data[4:footerStart(data)], encode(t, &m))
}

// Older writers give converted types alone.
func TestConvertedTypes(t *testing.T) {
	const name = "types-snappy.parquet"
	older := edited(t, name, func(m *format.FileMetaData) {
		for i, e := range m.Schema {
			if e.ConvertedType.Valid {
				m.Schema[i].LogicalType = format.LogicalType{}
			}
		}
	})
	if got := mustRewrite(t, older); got != mustRewrite(t, fixture(t, name)) {
		t.Errorf("got %.1000s", got)
	}
}

func TestRefusals(t *testing.T) {
	const name = "layout-gsm8k.parquet"
	withRows := func(file, group int64) []byte {
		return edited(t, "bad-label.parquet", func(m *format.FileMetaData) { m.NumRows, m.RowGroups[0].NumRows = file, group })
	}
	for want, data := range map[string][]byte{
		"f: the Parquet file is damaged: it should have 9 rows":                 withRows(9, 2),
		`row 1: column "question": the Parquet file is damaged: it has more v`:  withRows(4, 1),
		`row 3: column "question": the Parquet file is damaged: it has fewer v`: withRows(6, 3),
		"LZO is not supported": edited(t, name, func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.Codec = format.LZO }),
		`such as "part-0"`:     edited(t, name, func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].FilePath = "part-0" }),
		"has no columns":       edited(t, name, func(m *format.FileMetaData) { m.Schema = m.Schema[:1] }),
		"nested too deeply":    assemble(nil, bytes.Repeat([]byte{0xFC}, 8<<20)),
		"text is not UTF-8":    bytes.Replace(fixture(t, "types-delta.parquet"), []byte("plain"), []byte("pl\xE1in"), 1),
	} {
		if _, err := rewritten(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want %s", err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	const name = "layout-gsm8k.parquet"
	hugePage := encode(t, &format.PageHeader{UncompressedPageSize: maxPageBytes + 1})
	for want, data := range map[string][]byte{
		"row 1: the record is longer than 64 MiB": fixture(t, "long-row.parquet"),
		"footer is longer than the limit of 64":   assemble(nil, make([]byte, maxFooterBytes+1)),
		"take more than the limit of 1024 MiB":    slices.Concat([]byte("PAR1"), hugePage, fixture(t, name)[4:]),
		"more than 100000 columns": edited(t, name, func(m *format.FileMetaData) {
			m.Schema[0].NumChildren.V = maxColumns + 1
			m.Schema = append(m.Schema[:1], slices.Repeat(m.Schema[1:2], maxColumns+1)...)
		}),
		"nested more than 200 deep": edited(t, name, func(m *format.FileMetaData) { m.Schema = slices.Repeat(m.Schema[:1], 300) }),
	} {
		if _, err := rewritten(bytes.NewReader(data)); !errors.Is(err, assay.ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	data := fixture(t, "layout-pool.parquet")
	for length := 4; length < len(data); length++ {
		if _, err := rewritten(bytes.NewReader(data[:length])); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("%d of %d bytes: %v", length, len(data), err)
		}
	}
}

func TestChangedBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range fixtures(t, "types-*.parquet") {
		whole := fixture(t, name)
		for range 60 {
			data := slices.Clone(whole)
			data[random.IntN(len(data))] = byte(random.Uint32())
			checkAnyBytes(t, data)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range append(fixtures(f, "layout-*.parquet"), "types-delta.parquet", "types-gzip-v2.parquet", "spark.parquet") {
		f.Add(fixture(f, name))
	}
	f.Fuzz(checkAnyBytes)
}

var pythonNumbers = strings.NewReplacer("NaN", "0", "Infinity", "0")

// checkAnyBytes requires rows that are JSON or an error of our own, and memory that no stated size has swollen.
func checkAnyBytes(t *testing.T, data []byte) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	written := 0
	_, err := read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), func(row []byte) error {
		if !json.Valid([]byte(pythonNumbers.Replace(string(row)))) {
			t.Fatalf("a row is %q", row)
		}
		if written += len(row); written > 1<<20 {
			return io.EOF
		}
		return nil
	})
	if err != nil && strings.Contains(err.Error(), "runtime error") {
		t.Fatal(err)
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 256<<20 {
		t.Fatalf("%d bytes took %d of memory", len(data), after.TotalAlloc-before.TotalAlloc)
	}
}
