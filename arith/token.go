package arith

import (
	"sync"

	"github.com/assay/assay/internal/expr"
)

type kind uint8

const (
	stop     kind = iota // ends a clause
	numeral              // a number, in digits or words
	word                 // any other word
	variable             // an unknown, or a symbol that cannot be computed with
	operator
	opening
	closing
	equals
)

// Operators other than + - * / and ^.
const (
	opFloor  = '\\' // Python's //
	opModulo = '%'
	opOf     = 'o' // 20% of 80
	opOff    = 'f' // 20% off 80
	opFrom   = 'm' // subtract 5 from 12
	opColon  = ':' // a division, or only punctuation
	opRoot   = 'r'
	opArrow  = '>' // a stop that may stand for an equals sign
)

type flags uint16

const (
	approximate flags = 1 << iota // an equals sign such as ≈
	verbal                        // an equals sign such as "is", which often means something else
	lineBreak                     // a stop that an equation may run across
	joining                       // the slash of a fraction: 3/4
	signed                        // a numeral that took in its minus sign
	dashed                        // a numeral after a dash that may be a bullet or a sign
	ambiguous                     // a numeral with a second reading
	lettered                      // a numeral whose unit is one letter, which may be an unknown instead
)

// A token is a piece of the text. The fields from form on are those of a numeral.
type token struct {
	start, end int
	kind       kind
	op         byte
	class      class
	flags      flags

	form     Form
	unit     unit
	places   int16 // digits after the decimal point
	scale    int8  // the power of ten that a word such as "million" has put into value
	role     Role
	restated bool // it is part of an expression that an earlier one was rewritten into
	value    expr.Rat
	other    expr.Rat // the second reading: 1,200 as 1.2
	unitText string
}

func (t *token) is(f flags) bool { return t.flags&f != 0 }

func (t *token) isOperator(op byte) bool { return t.kind == operator && t.op == op }

// A span is a half-open range of indices.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

// A reader holds the working state for one text. Readers are pooled, since their buffers outweigh a typical step.
type reader struct {
	state
	survey     survey
	calculator expr.Calculator
	recent     [4]computation
	computed   int // how many have been put there

	translated, leftTokens, rightTokens []expr.Token // buffers
	leftTree, rightTree                 expr.Arena
}

// state is the part of a reader that starts afresh with each text.
type state struct {
	text   string
	cutOff bool
	at     int // the lexer's offset
	tokens []token
	braces []brace
	next   brace  // what the next { opens
	notes  []span // the tokens of each calculator annotation, with the stops that enclose it
	inNote bool

	setting  setting
	hasRows  bool // it has more than one line
	symbolic bool // it may hold formulas that are beyond the reader of prose

	terms   []term
	found   []finding
	pending []finding
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// read returns a reader that has cut text into tokens.
func read(text string, cutOff bool, before setting) *reader {
	r := readers.Get().(*reader)
	r.state = state{
		text: text, cutOff: cutOff, setting: before,
		tokens: r.tokens[:0], braces: r.braces[:0], notes: r.notes[:0],
		terms: r.terms[:0], found: r.found[:0], pending: r.pending[:0],
	}
	r.calculator.Fuel = baseFuel + fuelPerByte*len(text)
	r.lex()
	return r
}

func (r *reader) release() {
	if cap(r.tokens) <= 4096 {
		readers.Put(r)
	}
}

// boundary stands for what lies before the first token and after the last. It is never written to.
var boundary token

func (r *reader) token(i int) *token {
	if i < 0 || i >= len(r.tokens) {
		return &boundary
	}
	return &r.tokens[i]
}

func (r *reader) last() *token { return r.token(len(r.tokens) - 1) }

func (r *reader) source(t *token) string { return r.text[t.start:t.end] }

func (r *reader) byteAt(i int) byte { return byteAt(r.text, i) }

// emit adds a token made of the next size bytes.
func (r *reader) emit(k kind, op byte, size int) *token {
	r.tokens = append(r.tokens, token{kind: k, op: op, start: r.at, end: r.at + size})
	r.at += size
	return r.last()
}

func (r *reader) drop() { r.tokens = r.tokens[:len(r.tokens)-1] }

func (r *reader) skipDigits(i int) int { return skipDigits(r.text, i) }

func (r *reader) skipLetters(i int) int { return skipLetters(r.text, i) }

func (r *reader) skipBlanks(i int) int { return skipBlanks(r.text, i) }
