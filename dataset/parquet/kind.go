package parquet

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"
)

// A kind is the type of a column's values.
type kind struct {
	physical format.Type
	logical  format.LogicalTypeValue // what they stand for, or nil
	width    int                     // in bytes, or 0 if it varies
}

// maxDecimalDigits is far above the 76 of the widest decimal type.
const maxDecimalDigits = 1000

func kindOf(e *format.SchemaElement) (kind, error) {
	k := kind{physical: e.Type.V, logical: logicalType(e)}
	switch k.physical {
	case format.Boolean:
		k.width = 1
	case format.Int32, format.Float:
		k.width = 4
	case format.Int64, format.Double:
		k.width = 8
	case format.Int96:
		k.width = 12
	case format.FixedLenByteArray:
		k.width = int(e.TypeLength.V)
	}
	if !e.Type.Valid || k.width <= 0 && k.physical != format.ByteArray {
		return k, damaged("it has no type")
	}
	if d, ok := k.logical.(*format.DecimalType); ok && (d.Scale < 0 || d.Scale > maxDecimalDigits) {
		return k, damaged("it has decimals with %d places", d.Scale)
	}
	return k, nil
}

// appendJSON appends a value, given as [values] holds it.
func (k kind) appendJSON(out, value []byte) ([]byte, error) {
	le := binary.LittleEndian
	switch k.physical {
	case format.Boolean:
		return strconv.AppendBool(out, value[0] != 0), nil
	case format.Int32:
		return k.appendInteger(out, int64(int32(le.Uint32(value)))), nil
	case format.Int64:
		return k.appendInteger(out, int64(le.Uint64(value))), nil
	case format.Int96: // Spark's timestamp: nanoseconds, then the Julian day
		const julianEpoch = 2_440_588
		days := int64(le.Uint32(value[8:])) - julianEpoch
		return appendTime(out, time.Unix(days*secondsPerDay, int64(le.Uint64(value))), dateAndTime), nil
	case format.Float:
		return appendFloat(out, float64(math.Float32frombits(le.Uint32(value))), 32), nil
	case format.Double:
		return appendFloat(out, math.Float64frombits(le.Uint64(value)), 64), nil
	}
	return k.appendBytes(out, value)
}

const (
	secondsPerDay = 24 * 60 * 60
	timeOfDay     = "15:04:05.999999999"
	dateAndTime   = time.DateOnly + "T" + timeOfDay
)

func (k kind) appendInteger(out []byte, x int64) []byte {
	switch t := k.logical.(type) {
	case *format.DecimalType:
		return appendDecimal(out, big.NewInt(x), int(t.Scale))
	case *format.DateType:
		return appendTime(out, time.Unix(x*secondsPerDay, 0), time.DateOnly)
	case *format.TimeType:
		return appendTime(out, sinceEpoch(x, t.Unit), timeOfDay)
	case *format.TimestampType:
		if t.IsAdjustedToUTC {
			return appendTime(out, sinceEpoch(x, t.Unit), time.RFC3339Nano)
		}
		return appendTime(out, sinceEpoch(x, t.Unit), dateAndTime)
	case *format.IntType:
		if !t.IsSigned {
			return strconv.AppendUint(out, uint64(x)&(1<<(8*k.width)-1), 10)
		}
	}
	return strconv.AppendInt(out, x, 10)
}

func (k kind) appendBytes(out, value []byte) ([]byte, error) {
	switch t := k.logical.(type) {
	case *format.DecimalType: // big-endian, in two's complement
		if 2*len(value) > maxDecimalDigits {
			return out, damaged("it has a decimal of %d bytes", len(value))
		}
		x := new(big.Int).SetBytes(value)
		if len(value) > 0 && value[0] >= 0x80 {
			x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
		}
		return appendDecimal(out, x, int(t.Scale)), nil
	case *format.Float16Type:
		if len(value) == 2 {
			return appendFloat(out, half(binary.LittleEndian.Uint16(value)), 64), nil
		}
	case *format.UUIDType:
		if len(value) == 16 {
			return fmt.Appendf(out, `"%x-%x-%x-%x-%x"`, value[:4], value[4:6], value[6:8], value[8:10], value[10:]), nil
		}
	case *format.JsonType:
		if json.Valid(value) && utf8.Valid(value) {
			return append(out, value...), nil
		}
	case *format.StringType:
		if !utf8.Valid(value) {
			return out, errors.New("its text is not UTF-8")
		}
		return appendString(out, value), nil
	}
	if utf8.Valid(value) { // some writers do not mark their text as such
		return appendString(out, value), nil
	}
	return append(base64.StdEncoding.AppendEncode(append(out, '"'), value), '"'), nil
}

func sinceEpoch(x int64, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(x)
	case *format.MicroSeconds:
		return time.UnixMicro(x)
	}
	return time.Unix(0, x)
}

func appendTime(out []byte, t time.Time, layout string) []byte {
	return append(t.UTC().AppendFormat(append(out, '"'), layout), '"')
}

func appendDecimal(out []byte, x *big.Int, places int) []byte {
	digits, negative := strings.CutPrefix(x.String(), "-")
	if negative {
		out = append(out, '-')
	}
	if places > 0 {
		digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
		digits = digits[:len(digits)-places] + "." + digits[len(digits)-places:]
	}
	return append(out, digits...)
}

// appendFloat writes the fewest digits that give x back, and spells what JSON lacks as Python does.
func appendFloat(out []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case math.IsInf(x, 1):
		return append(out, "Infinity"...)
	case math.IsInf(x, -1):
		return append(out, "-Infinity"...)
	case size >= 1e21 || size < 1e-6 && size > 0:
		return strconv.AppendFloat(out, x, 'e', -1, bits)
	}
	return strconv.AppendFloat(out, x, 'f', -1, bits)
}

// half reads a 16-bit float.
func half(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

func appendString(out, text []byte) []byte {
	out = append(out, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, `\n`...)
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}
