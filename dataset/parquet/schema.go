package parquet

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/assay/assay/internal/limit"
)

// A shape is what a node of the schema becomes in JSON.
type shape uint8

const (
	scalar  shape = iota
	object        // its children by name
	wrapper       // its only child: the levels that Parquet puts round a list's items
	pair          // its two children, as a member of an object: an entry of a map
)

// A node is a field of the schema.
type node struct {
	name     string
	shape    shape
	optional bool
	repeated bool
	levels   // of an entry in which this field is present, and repeats
	children []*node
	columns  []*column // the leaves under it
}

// levels place an entry of a column in its row, as in the Dremel paper.
type levels struct {
	repetition uint8 // which list gets a new item, counted from the outside; 0 starts a row
	definition uint8 // how many of the optional and repeated fields above it are present
}

type schemaParser struct {
	rest    []format.SchemaElement // depth first
	columns []*column
}

func parseSchema(elements []format.SchemaElement) (*node, error) {
	if len(elements) < 2 {
		return nil, errors.New("the Parquet file has no columns")
	}
	p := schemaParser{rest: elements}
	root, err := p.parse(levels{}, "", 0)
	switch {
	case err != nil:
		return nil, err
	case len(p.rest) > 0 || root.shape == scalar:
		return nil, damaged("its schema has fields outside the row")
	}
	root.shape = object
	return root, nil
}

// parse takes the next field with all that is under it. Errors call a leaf by the name of its top-level field.
func (p *schemaParser) parse(above levels, top string, depth int) (*node, error) {
	switch {
	case len(p.rest) == 0:
		return nil, damaged("its schema ends early")
	case depth > limit.Depth:
		return nil, limit.Errorf("column %.40q is nested more than %d deep", top, limit.Depth)
	}
	e, first := &p.rest[0], len(p.columns)
	p.rest = p.rest[1:]
	n := &node{name: e.Name, levels: above}
	if depth == 1 {
		top = e.Name
	}
	if depth > 0 {
		n.optional, n.repeated = e.RepetitionType.V == format.Optional, e.RepetitionType.V == format.Repeated
	}
	if n.optional || n.repeated {
		n.definition++
	}
	if n.repeated {
		n.repetition++
	}
	for range e.NumChildren.V {
		child, err := p.parse(n.levels, top, depth+1)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	if len(n.children) > 0 {
		n.shapeGroup(e)
	} else if err := p.addColumn(e, top, n.levels); err != nil {
		return nil, err
	}
	n.columns = p.columns[first:]
	return n, nil
}

func (p *schemaParser) addColumn(e *format.SchemaElement, name string, deepest levels) error {
	if len(p.columns) == maxColumns {
		return limit.Errorf("the Parquet file has more than %d columns", maxColumns)
	}
	kind, err := kindOf(e)
	if err != nil {
		return fmt.Errorf("column %.40q: %w", name, err)
	}
	p.columns = append(p.columns, &column{name: name, kind: kind, deepest: deepest})
	return nil
}

// shapeGroup follows the specification's rules for lists and maps, those for older writers included.
func (n *node) shapeGroup(e *format.SchemaElement) {
	n.shape = object
	inner := n.children[0]
	if len(n.children) > 1 || !inner.repeated {
		return
	}
	switch logicalType(e).(type) {
	case *format.ListType:
		n.shape = wrapper
		if len(inner.children) == 1 && !inner.children[0].repeated && inner.name != "array" && inner.name != n.name+"_tuple" {
			inner.shape = wrapper
		}
	case *format.MapType:
		n.shape = wrapper
		if len(inner.children) == 2 && inner.children[0].shape == scalar {
			inner.shape = pair
		}
	}
}

// logicalType returns a field's annotation, which older writers give only as a converted type.
func logicalType(e *format.SchemaElement) format.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	milli, micro := format.TimeUnit{Value: new(format.MilliSeconds)}, format.TimeUnit{Value: new(format.MicroSeconds)}
	switch e.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum:
		return new(format.StringType)
	case deprecated.Json:
		return new(format.JsonType)
	case deprecated.List:
		return new(format.ListType)
	case deprecated.Map, deprecated.MapKeyValue:
		return new(format.MapType)
	case deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale.V}
	case deprecated.Date:
		return new(format.DateType)
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: milli}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micro}
	case deprecated.TimestampMillis:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: milli}
	case deprecated.TimestampMicros:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: micro}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{IsSigned: false}
	}
	return nil
}
