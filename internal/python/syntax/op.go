package syntax

// Op is an operator.
type Op uint8

// The operators.
const (
	Add Op = iota
	Sub
	Mul
	Div
	FloorDiv
	Mod
	Pow
	MatMul
	ShiftLeft
	ShiftRight
	BitAnd
	BitOr
	BitXor
	And
	Or
	Not
	Invert
	Less
	LessEqual
	Greater
	GreaterEqual
	Equal
	NotEqual
	In
	NotIn
	Is
	IsNot
)

var spellings = [...]string{"+", "-", "*", "/", "//", "%", "**", "@", "<<", ">>", "&", "|", "^", "and", "or", "not", "~",
	"<", "<=", ">", ">=", "==", "!=", "in", "not in", "is", "is not"}

func (o Op) String() string { return spellings[o] }

// infix returns the operator that a symbol spells and how tightly it binds, or 0 if it is not arithmetic or bitwise.
// ** is left out, since it binds to the right.
func infix(symbol string) (op Op, precedence int) {
	switch symbol {
	case "|":
		return BitOr, 1
	case "^":
		return BitXor, 2
	case "&":
		return BitAnd, 3
	case "<<":
		return ShiftLeft, 4
	case ">>":
		return ShiftRight, 4
	case "+":
		return Add, 5
	case "-":
		return Sub, 5
	case "*":
		return Mul, 6
	case "/":
		return Div, 6
	case "//":
		return FloorDiv, 6
	case "%":
		return Mod, 6
	case "@":
		return MatMul, 6
	}
	return 0, 0
}

// updating returns the operator of a symbol such as +=.
func updating(symbol string) (Op, bool) {
	if len(symbol) < 2 || symbol[len(symbol)-1] != '=' {
		return 0, false
	}
	if symbol == "**=" {
		return Pow, true
	}
	op, precedence := infix(symbol[:len(symbol)-1])
	return op, precedence > 0
}

func comparing(symbol string) (Op, bool) {
	switch symbol {
	case "<":
		return Less, true
	case "<=":
		return LessEqual, true
	case ">":
		return Greater, true
	case ">=":
		return GreaterEqual, true
	case "==":
		return Equal, true
	case "!=":
		return NotEqual, true
	case "in":
		return In, true
	case "not":
		return NotIn, true
	case "is":
		return Is, true
	}
	return 0, false
}
