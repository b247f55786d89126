package expr

// Precision is in bits. A span is the largest size, in bits, of any number that met an inexact one.
const (
	leastPrecision = 384
	widestSpan     = 3500
)

// Fuel is counted in operations on small numbers, of which a processor does some tens of millions a second.
const (
	baseFuel    = 1_000_000
	fuelPerByte = 10
)

// A Calculator evaluates and compares trees until its fuel runs out. It is not safe for concurrent use.
type Calculator struct {
	Fuel int
	Reading

	arena     Arena
	point     point // gives the variables their values
	bound     []binding
	precision uint
	span      int
	leftReals bool // a root or logarithm of a real number was not real
	err       error
}

// A Reading settles what notation leaves open. The zero Reading is the usual one.
type Reading struct {
	NaturalLog bool // log without a base is to base e, not 10
	BinaryLog  bool // or to base 2
	Degrees    bool // angles are in degrees, even without the sign
	Letters    bool // e and i are variables
	Positive   bool // variables are above 0
}

// A binding is the value of the variable of a series.
type binding struct {
	name  string
	value Value
}

// NewCalculator returns a calculator with fuel for a text of so many bytes.
func NewCalculator(bytes int) *Calculator { return &Calculator{Fuel: baseFuel + fuelPerByte*bytes} }

// Compute parses and evaluates. Once warm, it does not allocate for small rationals.
func (c *Calculator) Compute(tokens []Token) (Value, error) {
	n, err := c.arena.Parse(tokens)
	if err != nil {
		return Value{}, err
	}
	return c.Evaluate(n)
}

// Evaluate returns the value of a tree without variables.
func (c *Calculator) Evaluate(n *Node) (Value, error) {
	c.point = point{}
	return c.precisely(func() Value { return c.value(n) })
}

// precisely runs a computation, and again with more precision if the sizes that it met call for that.
func (c *Calculator) precisely(compute func() Value) (Value, error) {
	c.precision = leastPrecision
	for {
		c.span, c.leftReals, c.err = 0, false, nil
		v := compute()
		needed := 128 + 3*c.span
		switch {
		case c.span > widestSpan || c.Fuel < 0:
			return Value{}, ErrTooLarge
		case needed > c.trusted():
			c.precision = uint(needed*3/2 + 64)
		case c.err != nil:
			return Value{}, c.err
		default:
			return v, nil
		}
	}
}

func (c *Calculator) fail(err error) Value {
	if c.err == nil {
		c.err = err
	}
	return Value{}
}

func (c *Calculator) spend(fuel int) bool {
	if c.Fuel -= fuel; c.Fuel < 0 {
		c.fail(ErrTooLarge)
	}
	return c.err == nil
}

// burn pays for an exact operation on so many bits, whose cost grows with their square.
func (c *Calculator) burn(bits int) bool {
	switch {
	case bits == 0:
		return c.spend(1)
	case bits > 2*mostBits:
		c.fail(ErrTooLarge)
		return false
	}
	words := bits/64 + 16
	return c.spend(words * words / 16)
}

// burnFloats pays for so many products at the present precision.
func (c *Calculator) burnFloats(products int) bool {
	words := int(c.precision) / 64
	return c.spend(products * (6 + words*words/32))
}

func (c *Calculator) burnSeries(count int) bool {
	return c.burnFloats(count * 8 * seriesLength(c.precision))
}

func (c *Calculator) value(n *Node) Value {
	if !c.spend(1) {
		return Value{}
	}
	switch n.Op {
	case OpNumber:
		return exactly(n.Value)
	case OpVariable:
		return c.variable(n.Name)
	case OpConstant:
		return c.constant(n.Name)
	case OpNeg:
		return c.value(n.Args[0]).neg()
	case OpAdd:
		return c.add(c.value(n.Args[0]), c.value(n.Args[1]))
	case OpSub:
		return c.sub(c.value(n.Args[0]), c.value(n.Args[1]))
	case OpMul:
		return c.mul(c.value(n.Args[0]), c.value(n.Args[1]))
	case OpDiv:
		return c.quo(c.value(n.Args[0]), c.value(n.Args[1]))
	case OpPow:
		if base := n.Args[0]; base.Op == OpConstant && base.Name == "e" && !c.isLetter("e") {
			return c.exp(c.value(n.Args[1]))
		}
		return c.power(c.value(n.Args[0]), c.value(n.Args[1]))
	case OpFunction:
		return c.function(n)
	case OpCall:
		return c.unknownFunction(n)
	case OpSeries:
		return c.series(n)
	}
	return c.fail(ErrUndefined)
}

func (c *Calculator) boundValue(name string) (Value, bool) {
	for i := len(c.bound) - 1; i >= 0; i-- {
		if c.bound[i].name == name {
			return c.bound[i].value, true
		}
	}
	return Value{}, false
}

func (c *Calculator) variable(name string) Value {
	if v, bound := c.boundValue(name); bound {
		return v
	}
	r, known := c.point.value(name)
	if !known {
		return c.fail(ErrVariable)
	}
	return exactly(r)
}

// isLetter reports whether the name of a constant is here that of a variable.
func (c *Calculator) isLetter(name string) bool {
	_, bound := c.boundValue(name)
	return bound || c.Letters && len(name) == 1
}

func (c *Calculator) constant(name string) Value {
	switch {
	case c.isLetter(name):
		return c.variable(name)
	case name == "pi":
		return c.pi()
	case name == "e":
		return c.exp(one)
	case name == "i":
		return c.imaginaryUnit()
	case name == "inf":
		return Value{exact: Int(1), infinite: true}
	}
	return c.fail(ErrUndefined)
}

func (c *Calculator) function(n *Node) Value {
	args := make([]Value, len(n.Args))
	for i, arg := range n.Args {
		if args[i] = c.value(arg); !c.afford(args[i], Value{}) {
			return Value{}
		}
	}
	return functions[n.Name].apply(c, args)
}

// unknownFunction stands in for f with a function that is neither linear, even nor odd, and differs from name to name.
func (c *Calculator) unknownFunction(n *Node) Value {
	v := c.variable(n.Name)
	for _, arg := range n.Args {
		x := c.value(arg)
		shifted := c.add(c.mul(x, exactly(Ratio(7, 19))), v)
		v = c.add(c.mul(shifted, shifted), c.quo(v, c.add(x, exactly(Ratio(101, 43)))))
	}
	return v
}

func (c *Calculator) series(n *Node) Value {
	first, last := c.smallInt(c.value(n.Args[1])), c.smallInt(c.value(n.Args[2]))
	if last < first-1 {
		return c.fail(ErrUndefined)
	}
	total, combine := Value{}, c.add
	if n.Name == "prod" {
		total, combine = one, c.mul
	}
	for k := first; k <= last && c.err == nil; k++ {
		c.bound = append(c.bound, binding{n.Args[0].Name, exactly(Int(k))})
		total = combine(total, c.value(n.Args[3]))
		c.bound = c.bound[:len(c.bound)-1]
	}
	return total
}
