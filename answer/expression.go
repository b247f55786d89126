package answer

import (
	"math/big"
	"strings"
)

// mostOperands bounds the work on one expression.
const mostOperands = 200

// cutExpression removes the longest leading run of arithmetic that has a value, and works it out exactly.
func cutExpression(s string) (v value, rest string) {
	e := expression{rest: s}
	number := e.sum(0)
	if number == nil {
		return value{}, s
	}
	return value{number: number, decimal: e.decimal}, e.rest
}

// An expression is a recursive-descent reader. Its methods return nil for what has no value or is too large.
type expression struct {
	rest     string
	decimal  bool
	operands int
}

func (e *expression) sum(depth int) *big.Rat     { return e.chain("+-", e.product, depth) }
func (e *expression) product(depth int) *big.Rat { return e.chain("*/x", e.signed, depth) }

// chain reads operands joined by operators, and stops before an operator that it cannot apply.
func (e *expression) chain(operators string, operand func(depth int) *big.Rat, depth int) *big.Rat {
	x := operand(depth)
	for x != nil {
		before := e.rest
		operator := e.accept(operators)
		if operator == 0 {
			break
		}
		var z *big.Rat
		if operator != 'x' || isDigit(at(strings.TrimLeft(e.rest, " "), 0)) { // "2x - 1" is algebra
			z = apply(operator, x, operand(depth))
		}
		if z == nil {
			e.rest = before
			break
		}
		x = z
	}
	return x
}

// accept consumes the next sign if it is one of signs, and returns it, or else 0.
func (e *expression) accept(signs string) byte {
	s := strings.TrimLeft(e.rest, " ")
	if s == "" || strings.IndexByte(signs, s[0]) < 0 {
		return 0
	}
	e.rest = s[1:]
	return s[0]
}

func (e *expression) signed(depth int) *big.Rat {
	if e.operands++; depth > deepest || e.operands > mostOperands {
		return nil
	}
	sign := e.accept("+-")
	x := e.operand(depth)
	if x != nil && e.accept("^") != 0 {
		x = power(x, e.signed(depth+1))
	}
	if x != nil && sign == '-' {
		x.Neg(x)
	}
	return x
}

func (e *expression) operand(depth int) *big.Rat {
	if e.accept("(") != 0 {
		if x := e.sum(depth + 1); e.accept(")") != 0 {
			return x
		}
		return nil
	}
	v, rest := cutLiteral(strings.TrimLeft(e.rest, " "))
	if v.empty() {
		return nil
	}
	e.rest, e.decimal = rest, e.decimal || v.decimal
	if part, after := cutProperFraction(rest); part != nil && !v.decimal {
		_, ends := part.FloatPrec()
		e.rest, e.decimal = after, e.decimal || ends
		v.number.Add(v.number, part)
	}
	return v.number
}

// cutProperFraction removes the " 1/2" or " and 1/2" of a mixed number.
func cutProperFraction(s string) (part *big.Rat, rest string) {
	s, spaced := strings.CutPrefix(strings.TrimPrefix(s, " and"), " ")
	if !spaced || at(s, countDigits(s)) != '/' {
		return nil, s
	}
	top, rest := cutLiteral(s)
	bottom, rest := cutLiteral(strings.TrimPrefix(rest, "/"))
	if top.empty() || bottom.empty() || top.number.Cmp(bottom.number) >= 0 {
		return nil, s
	}
	return top.number.Quo(top.number, bottom.number), rest
}

func apply(operator byte, x, y *big.Rat) *big.Rat {
	switch {
	case y == nil || bits(x)+bits(y) > 2*mostBits || operator == '/' && y.Sign() == 0:
		return nil
	case operator == '+':
		return x.Add(x, y)
	case operator == '-':
		return x.Sub(x, y)
	case operator == '/':
		return x.Quo(x, y)
	}
	return x.Mul(x, y)
}

// power returns x to a whole power y. It judges the result's size before working it out.
func power(x, y *big.Rat) *big.Rat {
	if y == nil || !y.IsInt() || y.Num().BitLen() > 16 || x.Sign() == 0 && y.Sign() <= 0 {
		return nil
	}
	n := new(big.Int).Abs(y.Num())
	if int64(bits(x))*n.Int64() > mostBits {
		return nil
	}
	z := new(big.Rat).SetFrac(new(big.Int).Exp(x.Num(), n, nil), new(big.Int).Exp(x.Denom(), n, nil))
	if y.Sign() < 0 {
		z.Inv(z)
	}
	return z
}

func bits(x *big.Rat) int { return max(x.Num().BitLen(), x.Denom().BitLen()) }
