package parquet

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/assay/assay/internal/limit"
)

// A column is a leaf of the schema, read a page at a time. It is a run of entries, each a value or the lack of one.
type column struct {
	name    string
	kind    kind
	deepest levels // those of a value that repeats in the innermost list

	reader     *reader
	chunk      chunk
	pages      *bufio.Reader
	left       int64 // entries in the chunk
	dictionary values
	page       page
	held       int64 // bytes of the page
}

// start moves to the column's chunk of the next row group.
func (c *column) start(r *reader, chunk chunk) {
	*c = column{name: c.name, kind: c.kind, deepest: c.deepest, reader: r, chunk: chunk, left: chunk.Entries}
	start := chunk.Data
	if chunk.Dictionary > 0 && (chunk.Dictionary < start || start == 0) {
		start = chunk.Dictionary
	}
	c.pages = buffered(r.file, start, max(0, chunk.Packed))
}

func (c *column) fault(err error) error { return fmt.Errorf("column %.40q: %w", c.name, err) }

// peek returns the levels of the next entry.
func (c *column) peek() (levels, error) {
	for c.page.next == len(c.page.definitions) {
		if err := c.readPage(); err != nil {
			return levels{}, c.fault(err)
		}
	}
	return levels{c.page.repetitions[c.page.next], c.page.definitions[c.page.next]}, nil
}

// take passes the next entry, which must have the given levels.
func (c *column) take(want levels) error {
	got, err := c.peek()
	if err == nil && got != want {
		return c.fault(damaged("its values do not line up with the row"))
	}
	c.page.next++
	c.left--
	return err
}

// appendNext takes an entry that is a value, and appends it as JSON.
func (c *column) appendNext(out []byte, repetition uint8) ([]byte, error) {
	if err := c.take(levels{repetition, c.deepest.definition}); err != nil {
		return out, err
	}
	value := c.page.nextValue()
	if len(value) > limit.RecordBytes {
		return out, errLongRow
	}
	out, err := c.kind.appendJSON(out, value)
	if err != nil {
		return out, c.fault(err)
	}
	return out, nil
}

// bytesPerEntry covers an entry's levels and its index, offset or decoded number.
const bytesPerEntry = 16

func (c *column) readPage() error {
	if c.left <= 0 {
		return damaged("it has fewer values than rows")
	}
	var h format.PageHeader
	if err := decodeThrift(c.pages, &h); err != nil {
		return damaged("a page's header cannot be read: %w", err)
	}
	packed, size := int64(h.CompressedPageSize), int64(h.UncompressedPageSize)
	entries := int64(h.DataPageHeader.V.NumValues) + int64(h.DataPageHeaderV2.V.NumValues)
	if packed < 0 || packed > min(c.chunk.Packed, c.reader.file.Size()) || size < 0 || entries < 0 || entries > c.left {
		return damaged("a page of %d bytes and %d values does not fit in its column", packed, entries)
	}
	c.reader.held -= c.held
	c.page, c.held = page{}, 0
	if err := c.hold(max(packed, size) + entries*bytesPerEntry); err != nil {
		return err
	}
	data := make([]byte, packed)
	if _, err := io.ReadFull(c.pages, data); err != nil {
		return damaged("a page cannot be read: %w", err)
	}
	if h.CRC != 0 && uint32(h.CRC) != crc32.ChecksumIEEE(data) {
		return damaged("a page's checksum is wrong")
	}
	switch {
	case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
		return c.readDictionary(&h.DictionaryPageHeader.V, data, int(size))
	case h.Type == format.DataPage && h.DataPageHeader.Valid && !h.DataPageHeaderV2.Valid:
		return c.readV1(&h.DataPageHeader.V, data, int(size))
	case h.Type == format.DataPageV2 && h.DataPageHeaderV2.Valid && !h.DataPageHeader.Valid:
		return c.readV2(&h.DataPageHeaderV2.V, data, int(size))
	}
	return damaged("a page is of the unknown type %d", h.Type)
}

// hold accounts for memory that is let go with the page.
func (c *column) hold(size int64) error {
	c.held += size
	return c.reader.hold(size)
}
