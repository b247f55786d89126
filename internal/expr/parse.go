package expr

import "errors"

// deepest bounds the nesting of brackets, signs, functions and powers.
const deepest = 64

// The reasons why a text has no tree, or a tree no value.
var (
	ErrSyntax         = errors.New("not mathematics that can be read")
	ErrTooLarge       = errors.New("too large to work out")
	ErrDivisionByZero = errors.New("division by zero")
	ErrUndefined      = errors.New("not a number")
	ErrVariable       = errors.New("a variable has no value")
)

// Parse returns the tree of a text, all of which must be mathematics.
func Parse(text string) (*Node, error) {
	var room [24]Token
	return ParseTokens(Scan(room[:0], text))
}

// ParseTokens returns the tree of some tokens, all of which must belong to it.
func ParseTokens(tokens []Token) (*Node, error) {
	return new(Arena).Parse(tokens)
}

// An Arena holds the nodes of one tree, and can be used again for the next.
type Arena struct {
	nodes []Node
	args  []*Node
}

// Parse is [ParseTokens] for a tree that is valid until the next call.
func (a *Arena) Parse(tokens []Token) (*Node, error) {
	if len(tokens) > mostTokens {
		return nil, ErrTooLarge
	}
	if size := len(tokens) + 2; cap(a.nodes) < size {
		a.nodes, a.args = make([]Node, 0, size), make([]*Node, 0, size)
	}
	p := parser{Arena: Arena{a.nodes[:0], a.args[:0]}, rest: tokens}
	p.advance()
	n := p.list()
	if p.token.Kind != End {
		p.fail(ErrSyntax)
	}
	if *a = p.Arena; p.err != nil {
		return nil, p.err
	}
	return n, nil
}

// A parser descends the grammar. After an error it sees no more tokens, and so unwinds without further checks.
type parser struct {
	Arena
	token  Token
	rest   []Token
	depth  int
	inBars bool // the next bar after an operand closes an absolute value
	err    error
}

func (p *parser) advance() Token {
	t := p.token
	p.token = p.peek(0)
	p.rest = p.rest[min(1, len(p.rest)):]
	return t
}

// peek returns a token after the current one.
func (p *parser) peek(i int) Token {
	if i >= len(p.rest) {
		return Token{}
	}
	return p.rest[i]
}

func (t Token) is(kind Kind, name string) bool { return t.Kind == kind && t.Name == name }

func (p *parser) accept(kind Kind) bool {
	if p.token.Kind != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind Kind) Token {
	if p.token.Kind != kind {
		p.fail(ErrSyntax)
	}
	return p.advance()
}

func (p *parser) fail(err error) *Node {
	if p.err == nil {
		p.err = err
	}
	p.token, p.rest = Token{}, nil
	return p.number(Rat{})
}

func (p *parser) node(op Op, name string, args ...*Node) *Node {
	start := len(p.args)
	p.args = append(p.args, args...)
	p.nodes = append(p.nodes, Node{Op: op, Name: name, Args: p.args[start:len(p.args):len(p.args)]})
	return &p.nodes[len(p.nodes)-1]
}

func (p *parser) number(v Rat) *Node {
	n := p.node(OpNumber, "")
	n.Value = v
	return n
}
