package safetensors

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit/testenv"
)

func file(header, values string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+values...)
}

func open(data []byte) (*File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

func TestRoundTrip(t *testing.T) {
	long := make([]float32, 3*10_001) // more than one chunk
	for i := range long {
		long[i] = float32(i) / 7
	}
	tensors := []Tensor{{"long", []int{3, 10_001}, long}, {"scalar", nil, []float32{-2}}, {"empty", []int{0, 4}, nil}}
	var first, second bytes.Buffer
	for _, w := range []*bytes.Buffer{&first, &second} {
		if err := Write(w, tensors, map[string]string{"format": "pt"}); err != nil {
			t.Fatal(err)
		}
		slices.Reverse(tensors)
	}
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("the bytes depend on the tensors' order")
	}
	f, err := open(first.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(f.Names(), []string{"empty", "long", "scalar"}) || f.Metadata()["format"] != "pt" {
		t.Errorf("names %v, metadata %v", f.Names(), f.Metadata())
	}
	for _, want := range tensors {
		shape, _ := f.Shape(want.Name)
		got := make([]float32, len(want.Data))
		if err := f.Read(want.Name, got); err != nil || !slices.Equal(got, want.Data) || !slices.Equal(shape, want.Shape) {
			t.Errorf("%s came back changed: shape %v, error %v", want.Name, shape, err)
		}
	}
}

func TestHalfPrecision(t *testing.T) {
	f, err := open(file(`{"h":{"dtype":"F16","shape":[5],"data_offsets":[0,10]},`+
		`"b":{"dtype":"BF16","shape":[2],"data_offsets":[10,14]}}`,
		"\x00\x3c\x00\xc1\xff\x7b\x01\x80\x00\xfc"+"\x80\x3f\x49\xc0"))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string][]float32{"h": {1, -2.5, 65504, -0x1p-24, float32(math.Inf(-1))}, "b": {1, -3.140625}} {
		got := make([]float32, len(want))
		if err := f.Read(name, got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s = %v, %v; want %v", name, got, err, want)
		}
	}
}

var damaged = map[string][]byte{
	"only 0 bytes":      nil,
	"Git LFS":           []byte("version 1\noid sha256:0\n"),
	"not a safetensors": []byte("<html>not found</html>"),
	"over the limit":    append(binary.LittleEndian.AppendUint64(nil, maxHeader+1), '{'),
	"header alone":      file(`{"a":{}}`, "")[:12],
	"damaged":           file(`{"a":`, ""),
	"no dtype":          file(`{"a":{}}`, ""),
	"ends at 8":         file(`{"a":{"dtype":"F32","shape":[2],"data_offsets":[0,8]}}`, "1234"),
	"do not hold":       file(`{"a":{"dtype":"F32","shape":[2],"data_offsets":[0,4]}}`, "1234"),
	"in I64":            file(`{"a":{"dtype":"I64","shape":[99999999],"data_offsets":[0,4]}}`, "1234"),
	"impossible shape":  file(`{"a":{"dtype":"F32","shape":[2147483647,2147483647,4],"data_offsets":[0,0]}}`, ""),
	"offsets":           file(`{"a":{"dtype":"F32","shape":[1],"data_offsets":[-4,0]}}`, ""),
}

func TestErrors(t *testing.T) {
	for want, data := range damaged {
		_, err := open(data)
		testenv.WantError(t, err, want)
	}
	f, err := open(file(`{"ids":{"dtype":"I64","shape":[1],"data_offsets":[0,8]},`+
		`"w":{"dtype":"F32","shape":[1],"data_offsets":[8,12]}}`, "123456789012"))
	if err != nil {
		t.Fatalf("a type that is never read must not matter: %v", err)
	}
	testenv.WantError(t, f.Read("ids", make([]float32, 1)), "I64 is not supported")
	testenv.WantError(t, f.Read("w", make([]float32, 2)), "not 2")
	testenv.WantError(t, f.Read("v", nil), `no tensor "v"`)
	testenv.WantError(t, Write(new(bytes.Buffer), []Tensor{{"a", []int{2}, nil}}, nil), "do not fit")
	testenv.WantError(t, Write(new(bytes.Buffer), []Tensor{{"a", []int{0}, nil}, {"a", []int{0}, nil}}, nil), "taken")
}

func FuzzOpen(f *testing.F) {
	f.Add(file(`{"a":{"dtype":"F16","shape":[2],"data_offsets":[0,4]}}`, "1234"))
	for _, data := range damaged {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		opened, err := open(data)
		if err != nil {
			return
		}
		for name, e := range opened.entries {
			count, _ := elements(e.Shape)
			if _, readable := formats[e.Type]; readable != (opened.Read(name, make([]float32, count)) == nil) {
				t.Errorf("tensor %q of type %s: Open and Read disagree", name, e.Type)
			}
		}
	})
}

func FuzzRoundTrip(f *testing.F) {
	f.Add("layer.0.weight", "pt", []byte("\x00\x00\x80\x3F\x01\x00\xC0\x7F"))
	f.Add("\"\n", "", []byte{})
	f.Fuzz(func(t *testing.T, name, note string, raw []byte) {
		name, note = strings.ToValidUTF8(name, "?"), strings.ToValidUTF8(note, "?")
		want, got := make([]float32, len(raw)/4), make([]float32, len(raw)/4)
		for i := range want {
			want[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
		var written bytes.Buffer
		if err := Write(&written, []Tensor{{name, []int{len(want)}, want}}, map[string]string{"note": note}); err != nil {
			t.Skip(err)
		}
		opened, err := open(written.Bytes())
		if err == nil {
			err = opened.Read(name, got)
		}
		sameBits := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
		if err != nil || !slices.EqualFunc(got, want, sameBits) || opened.Metadata()["note"] != note {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}
