package dataset

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/assay/assay/internal/limit"
)

const byteOrderMark = "\uFEFF"

// A workbook stores 25% as 0.25 and a date as a count of days. Only its own program writes the cells as people saw them.
const saveAsCSV = `open the sheet, choose File > Save As > "CSV UTF-8" (in Google Sheets, File > Download > .csv) and give that file`

// foreignFormats are files that people are likely to try, known by their first bytes.
var foreignFormats = []struct{ magic, advice string }{
	{"PK\x03\x04", "this is an Excel workbook (.xlsx) or another zip archive: " + saveAsCSV + "; unzip an archive first"},
	{"\xD0\xCF\x11\xE0", "this is an old or encrypted Excel workbook (.xls): " + saveAsCSV},
	{"ARROW1", "this is an Arrow file: convert it to JSON Lines"},
	{"\xFF\xFF\xFF\xFF", `this is an Arrow stream: convert it to JSON Lines, as with Dataset.to_json("data.jsonl")`},
	{"\x28\xB5\x2F\xFD", "this file is compressed with Zstandard: unpack it with zstd -d"},
	{"\xFD7zXZ", "this file is compressed with xz: unpack it with xz -d"},
	{"BZh91AY", "this file is compressed with bzip2: unpack it with bzip2 -d"},
	{"SQLite f", "this is an SQLite database: export the table as CSV"},
	{"version https://git-lfs", "this is a Git LFS pointer, not the data: fetch it with git lfs pull"},
}

// unpack undoes gzip.
func unpack(r io.Reader) (*bufio.Reader, error) {
	const maxLayers = 2 // a browser or a server sometimes compresses a .gz again
	buffered := bufio.NewReader(&stickyReader{r: r})
	for layer := 0; startsWith(buffered, "\x1F\x8B"); layer++ {
		if layer == maxLayers {
			return nil, limit.Errorf("the file is compressed more than %d times over: unpack it with gzip -d", maxLayers)
		}
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, damaged(err)
		}
		buffered = bufio.NewReader(gzipReader{unzipped})
	}
	return buffered, nil
}

// A stickyReader repeats its error, which bufio reports only once, and which a look at the first bytes would then swallow.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

// textOf undoes UTF-16 and UTF-32, and refuses what is not text. It leaves 8-bit encodings to decodeText.
func textOf(buffered *bufio.Reader) (io.Reader, error) {
	head, err := buffered.Peek(4)
	if err != nil {
		if !errors.Is(err, io.EOF) {
			return nil, err
		}
		return widen(bytes.NewReader(head), string(head)), nil
	}
	start := string(head)
	for _, format := range foreignFormats {
		if startsWith(buffered, format.magic) {
			return nil, errors.New(format.advice)
		}
	}
	return widen(buffered, start), nil
}

// startsWith looks no further than the first difference, so that it does not wait on a slow pipe.
func startsWith(r *bufio.Reader, magic string) bool {
	for n := 1; n <= len(magic); n++ {
		if head, _ := r.Peek(n); string(head) != magic[:n] {
			return false
		}
	}
	return true
}

// widen decodes UTF-16 and UTF-32, known by a byte-order mark or by the zero byte of a first, ASCII character.
func widen(r io.Reader, head string) io.Reader {
	switch {
	case head == "\xFF\xFE\x00\x00" || head == "\x00\x00\xFE\xFF":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder().Reader(r)
	case len(head) < 2:
		return r
	case head[:2] == "\xFF\xFE" || head[0] != 0 && head[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(r)
	case head[:2] == "\xFE\xFF" || head[0] == 0 && head[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(r)
	}
	return r
}

// A gzipReader explains gzip's errors.
type gzipReader struct{ io.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error { return fmt.Errorf("the gzip data is damaged or cut short: %w", err) }

var errEncoding = errors.New("the text is not UTF-8, UTF-16 or Windows-1252: save the file as UTF-8")

// decodeText reads one string or cell as UTF-8 if it is that, and else as Windows-1252. Deciding for each string needs no
// look-ahead, and suits files that were joined from parts.
func decodeText(raw []byte) (string, error) {
	if utf8.Valid(raw) {
		return string(raw), nil
	}
	mixed := hasLongRune(raw)
	if !mixed && hasForeignRun(raw) {
		return "", errEncoding
	}
	var text strings.Builder
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if !mixed || size == 1 {
			r, size = charmap.Windows1252.DecodeByte(raw[0]), 1
		}
		text.WriteRune(r)
		raw = raw[size:]
	}
	return text.String(), nil
}

// hasLongRune reports UTF-8 punctuation, symbols or emoji, which Windows-1252 does not spell by chance as it does "×½".
func hasLongRune(raw []byte) bool {
	for i, c := range raw {
		if c == 0xE2 || c == 0xF0 {
			if _, size := utf8.DecodeRune(raw[i:]); size > 1 {
				return true
			}
		}
	}
	return false
}

// hasForeignRun reports a whole word of bytes above ASCII, which means Shift JIS, GBK, Windows-1251 or the like.
func hasForeignRun(raw []byte) bool {
	const wordLength = 6
	run := 0
	for i, c := range raw {
		if c < utf8.RuneSelf {
			run = 0
		} else if i == 0 || c != raw[i-1] {
			run++
		}
		if run == wordLength {
			return true
		}
	}
	return false
}
