package parquet

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"
)

// A page is some of a column's entries.
type page struct {
	repetitions, definitions []uint8
	next                     int // entry

	values  values
	indices []uint32 // into values, if those are the dictionary
	taken   int      // values
}

func (p *page) nextValue() []byte {
	i := p.taken
	if p.taken++; p.indices != nil {
		i = int(p.indices[i])
	}
	return p.values.at(i)
}

func (c *column) readDictionary(h *format.DictionaryPageHeader, packed []byte, size int) error {
	if h.NumValues < 0 || int(h.NumValues) > size {
		return damaged("a dictionary of %d bytes cannot have %d values", size, h.NumValues)
	}
	if err := c.hold(int64(h.NumValues) * bytesPerEntry); err != nil {
		return err
	}
	data, err := c.reader.unpacker.unpack(c.chunk.Codec, packed, size)
	if err == nil {
		c.dictionary, err = c.decodeValues(format.Plain, data, int(h.NumValues))
	}
	c.held = 0 // it stays for the whole row group
	return err
}

// readV1 reads a page that is compressed whole, and in which each kind of level comes after its length.
func (c *column) readV1(h *format.DataPageHeader, packed []byte, size int) error {
	data, err := c.reader.unpacker.unpack(c.chunk.Codec, packed, size)
	if err != nil {
		return err
	}
	cut := func(deepest uint8, encoding format.Encoding) (runs []byte) {
		switch {
		case deepest == 0 || err != nil:
		case encoding != format.RLE:
			err = fmt.Errorf("levels encoded as %v are not supported: write the file again with a recent library", encoding)
		default:
			runs, data, err = cutPrefixed(data)
		}
		return runs
	}
	repetitions := cut(c.deepest.repetition, h.RepetitionLevelEncoding)
	definitions := cut(c.deepest.definition, h.DefinitionLevelEncoding)
	if err != nil {
		return err
	}
	return c.decodePage(int(h.NumValues), repetitions, definitions, h.Encoding, data)
}

// readV2 reads a page whose levels are not compressed, and have their lengths in the header.
func (c *column) readV2(h *format.DataPageHeaderV2, page []byte, size int) (err error) {
	middle := int(h.RepetitionLevelsByteLength)
	end := middle + int(h.DefinitionLevelsByteLength)
	if middle < 0 || end < middle || end > min(len(page), size) {
		return errShortPage
	}
	data := page[end:]
	if len(data) > 0 && (!h.IsCompressed.Valid || h.IsCompressed.V) {
		if data, err = c.reader.unpacker.unpack(c.chunk.Codec, data, size-end); err != nil {
			return err
		}
	}
	return c.decodePage(int(h.NumValues), page[:middle], page[middle:end], h.Encoding, data)
}

func (c *column) decodePage(entries int, repetitions, definitions []byte, encoding format.Encoding, data []byte) (err error) {
	var p page
	if p.repetitions, err = decodeRuns[uint8](repetitions, bits.Len8(c.deepest.repetition), entries); err != nil {
		return err
	}
	if p.definitions, err = decodeRuns[uint8](definitions, bits.Len8(c.deepest.definition), entries); err != nil {
		return err
	}
	count := 0
	for _, level := range p.definitions {
		if level == c.deepest.definition {
			count++
		}
	}
	switch {
	case count == 0:
	case encoding == format.RLEDictionary || encoding == format.PlainDictionary: //nolint:staticcheck // older writers use it
		p.values = c.dictionary
		p.indices, err = decodeIndices(data, count, c.dictionary.count)
	default:
		p.values, err = c.decodeValues(encoding, data, count)
	}
	c.page = p
	return err
}

func decodeIndices(data []byte, count, choices int) ([]uint32, error) {
	if len(data) == 0 || data[0] > 32 {
		return nil, errShortPage
	}
	indices, err := decodeRuns[uint32](data[1:], int(data[0]), count)
	for _, i := range indices {
		if int64(i) >= int64(choices) {
			return nil, damaged("a page asks for entry %d of a dictionary of %d", i, choices)
		}
	}
	return indices, err
}

var errShortPage = damaged("a page does not hold the values that it should")

// cutPrefixed cuts off a part that comes after its length.
func cutPrefixed(data []byte) (part, rest []byte, err error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, nil, errShortPage
	}
	end := 4 + binary.LittleEndian.Uint32(data)
	return data[4:end], data[end:], nil
}

// decodeRuns reads count numbers of so many bits, from runs that each repeat one number or pack groups of eight.
// However long a run claims to be, no more than count are made.
func decodeRuns[T uint8 | uint32](data []byte, width, count int) ([]T, error) {
	numbers := make([]T, count)
	for rest := numbers; len(rest) > 0 && width > 0; {
		header, n := binary.Uvarint(data)
		if n <= 0 || header>>32 > 0 {
			return nil, errShortPage
		}
		data = data[n:]
		length, stride, size := header>>1, 0, uint64(width+7)/8
		if header&1 == 1 {
			length, stride, size = 8*length, width, length*uint64(width)
		}
		run := rest[:min(length, uint64(len(rest)))]
		if (len(run)-1)*stride+width > 8*len(data) {
			return nil, errShortPage
		}
		for i := range run {
			var window [8]byte
			copy(window[:], data[i*stride/8:])
			run[i] = T(binary.LittleEndian.Uint64(window[:]) >> (i * stride % 8) & (1<<width - 1))
		}
		rest, data = rest[len(run):], data[min(size, uint64(len(data))):]
	}
	return numbers, nil
}
